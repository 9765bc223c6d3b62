// Runs the provider suite on each real harness, and records what it showed for the table in docs/harnesses.md.
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { withSuite } from '../packages/cli/src/conformance-subject.ts';
import { HARNESSES, type Harness } from '../packages/cli/src/harnesses.ts';
import { formatResult, runSuite } from '../packages/conformance/src/index.ts';
import { faultsOf, KNOWN_GAPS } from './harness-gaps.ts';
import { isRunnable, RESULTS_FILE, type Result, readResults } from './harness-table.ts';

/** The slowest harness takes most of a minute to start, and a case may start it three times. */
const CASE_TIMEOUT_MS = 300_000;

const { positionals: ids, values } = parseArgs({
  allowPositionals: true,
  options: { jobs: { type: 'string' } },
});
const jobs = Number(values.jobs ?? Math.min(availableParallelism(), 4));
const runnable = HARNESSES.filter(isRunnable);
const waiting =
  ids.length > 0 ? ids.flatMap((id) => runnable.find((each) => each.id === id) ?? []) : runnable;
if (waiting.length < ids.length || !(jobs >= 1)) {
  console.error(`Usage: pnpm harness-matrix [--jobs N] [${runnable.map(({ id }) => id).join('] [')}]`);
  process.exit(2);
}

async function check(harness: Harness): Promise<void> {
  const { id, release } = harness;
  const { report, cases } = await withSuite(
    { provider: id },
    new AbortController().signal,
    async (suite) => ({
      cases: suite.cases,
      report: await runSuite(suite, {
        timeoutMs: CASE_TIMEOUT_MS,
        onResult: (result) => result.status === 'failed' && console.log(`${id}: ${formatResult(result)}`),
      }),
    }),
  );
  const { capabilities } = harness.create().manifest;
  const faults = faultsOf(report.results, cases, capabilities, KNOWN_GAPS[id]);
  const { passed, failed, skipped, durationMs } = report;
  console.log(
    `${id}: ${passed} passed, ${failed} failed, ${skipped} skipped in ${Math.round(durationMs / 1000)} s`,
  );
  if (faults.length > 0) throw new Error(faults.join('; '));
  const gaps = report.results.filter(({ status }) => status === 'failed').map(({ name }) => name);
  record(id, { version: release?.version, capabilities, passed, gaps });
}

/** Without a result, the harness's earlier one is withdrawn. */
function record(id: string, result?: Result): void {
  const results = { ...readResults(), [id]: result };
  const ordered = Object.fromEntries(runnable.map((harness) => [harness.id, results[harness.id]]));
  writeFileSync(RESULTS_FILE, `${JSON.stringify(ordered, null, 2)}\n`);
}

let hasFailed = false;
async function work(): Promise<void> {
  for (let harness = waiting.shift(); harness; harness = waiting.shift()) {
    const { id } = harness;
    await check(harness).catch((error: Error) => {
      console.error(`${id} FAILED: ${error.message}`);
      record(id);
      hasFailed = true;
    });
  }
}

await Promise.all(Array.from({ length: jobs }, work));
// The table cannot be written while another harness still lacks a run.
if (!hasFailed) await import('./generate.ts').catch((error: Error) => console.error(error.message));
process.exit(hasFailed ? 1 : 0);
