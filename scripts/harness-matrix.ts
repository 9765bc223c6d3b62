// Runs the provider suite on each real harness, and records what it showed for the tables in docs/harnesses.md.
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { withSuite } from '../packages/cli/src/conformance-subject.ts';
import { formatResult, runSuite } from '../packages/conformance/src/index.ts';
import { faultsOf, KNOWN_GAPS, type Result, shownClaims, stillPassed } from './harness-gaps.ts';
import { claimsOf, RESULTS_FILE, RUNS, type Run, readResults } from './harness-record.ts';

/** The slowest harness takes most of a minute to start, and a case may start it three times. */
const CASE_TIMEOUT_MS = 300_000;

const { positionals: ids, values } = parseArgs({
  allowPositionals: true,
  options: { jobs: { type: 'string' }, missing: { type: 'boolean' } },
});
const jobs = Number(values.jobs ?? Math.min(availableParallelism(), 4));
const waiting = ids.length > 0 ? ids.flatMap((id) => RUNS.find(({ name }) => name === id) ?? []) : [...RUNS];
if (waiting.length < ids.length || !(jobs >= 1)) {
  console.error(
    `Usage: pnpm harness-matrix [--missing] [--jobs N] [${RUNS.map(({ name }) => name).join('] [')}]`,
  );
  process.exit(2);
}

async function check({ name: id, harness, api }: Run): Promise<void> {
  const { release } = harness;
  const claims = claimsOf(harness);
  const earlier = values.missing ? readResults()[id] : undefined;
  const isSameVersion = earlier && earlier.version === release?.version;
  const faults = await withSuite(
    { provider: harness.id, api },
    new AbortController().signal,
    async (suite) => {
      const { cases } = suite;
      const kept = isSameVersion ? stillPassed(earlier, cases, claims) : [];
      const report = await runSuite(
        { ...suite, cases: cases.filter(({ name }) => !kept.includes(name)) },
        {
          timeoutMs: CASE_TIMEOUT_MS,
          onResult: (result) => result.status === 'failed' && console.log(`${id}: ${formatResult(result)}`),
        },
      );
      const seconds = Math.round(report.durationMs / 1000);
      console.log(
        `${id}: ${report.passed} passed, ${report.failed} failed, ${report.skipped} skipped in ${seconds} s`,
      );
      const having = (status: string): string[] =>
        report.results.filter((result) => result.status === status).map(({ name }) => name);
      const passing = new Set([...kept, ...having('passed')]);
      const passed = cases.map(({ name }) => name).filter((name) => passing.has(name));
      const capabilities = shownClaims(passed, cases, claims);
      const result = { version: release?.version, capabilities, passed, failed: having('failed') };
      record(id, result);
      return faultsOf(result, cases, claims, KNOWN_GAPS[harness.id]);
    },
  );
  if (faults.length > 0) throw new Error(faults.join('; '));
}

function record(id: string, result: Result): void {
  const results = { ...readResults(), [id]: result };
  const ordered = Object.fromEntries(RUNS.map(({ name }) => [name, results[name]]));
  writeFileSync(RESULTS_FILE, `${JSON.stringify(ordered, null, 2)}\n`);
}

let hasFailed = false;
async function work(): Promise<void> {
  for (let run = waiting.shift(); run; run = waiting.shift()) {
    const { name } = run;
    await check(run).catch((error: Error) => {
      console.error(`${name} FAILED: ${error.message}`);
      hasFailed = true;
    });
  }
}

await Promise.all(Array.from({ length: jobs }, work));
await import('./generate.ts');
process.exit(hasFailed ? 1 : 0);
