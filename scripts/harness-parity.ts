// Runs each real harness alone and through the runtime, and fails on a difference that its page does not explain.
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { HARNESSES, type Harness } from '../packages/cli/src/harnesses.ts';
import { testedProgram } from '../packages/cli/src/scripted-harness.ts';
import { withTemporaryDirectory } from '../packages/cli/src/wiring.ts';
import { differencesOf, lostFiles } from './parity/differences.ts';
import { checkReasons } from './parity/reasons.ts';
import { runAlone, runThroughRuntime } from './parity/runs.ts';
import { writeSampleRepository } from './parity/sample-repository.ts';

const { positionals: ids, values } = parseArgs({
  allowPositionals: true,
  options: { save: { type: 'string' } },
});
const installable = HARNESSES.filter(({ release }) => release);
const chosen = installable.filter(({ id }) => ids.length === 0 || ids.includes(id));
if (chosen.length < ids.length) {
  console.error(
    `Usage: pnpm harness-parity [--save <folder>] [${installable.map(({ id }) => id).join('] [')}]`,
  );
  process.exit(2);
}

/** Gives the faults, as lines to print. */
async function compare(harness: Harness, scratch: string): Promise<string[]> {
  const { id } = harness;
  const program = (await testedProgram(harness, new AbortController().signal)) as string;
  const { workspace, files } = writeSampleRepository(join(scratch, 'repository'));
  const subject = { harness, program, workspace, scratch };
  const untrusted = await runThroughRuntime(subject, false);
  const takesTrust = 'workspace.trust' in harness.create().manifest.capabilities;
  const trusted = takesTrust ? await runThroughRuntime(subject, true) : untrusted;
  const alone = await runAlone(subject, trusted.model);
  if (values.save) {
    mkdirSync(values.save, { recursive: true });
    for (const [name, request] of Object.entries({ alone, trusted, untrusted }))
      writeFileSync(join(values.save, `${id}-${name}.json`), JSON.stringify(request, null, 2));
  }

  const harmless = files.filter(({ needsTrust }) => !needsTrust);
  const differences = new Map([
    ...differencesOf(alone, trusted, files),
    ...lostFiles(trusted, untrusted, harmless, 'untrusted file'),
  ]);
  const page = `docs/harnesses/${id}.md`;
  const { unexplained, outdated } = checkReasons(readFileSync(`${import.meta.dirname}/../${page}`, 'utf8'), [
    ...differences.keys(),
  ]);
  console.log(`${id}: ${differences.size} differences, ${unexplained.length} of them new`);
  return [
    ...unexplained.map((name) => `\`${name}\`: ${differences.get(name)}`),
    ...outdated.map((name) => `\`${name}\` is no longer a difference. Remove it from ${page}`),
    ...(unexplained.length > 0 ? [`Mend these, or give the reason for each in ${page}.`] : []),
  ];
}

for (const harness of chosen) {
  const faults = await withTemporaryDirectory((scratch) => compare(harness, realpathSync(scratch))).catch(
    (error: Error) => [`${harness.id} could not be compared: ${error.message}`],
  );
  for (const fault of faults) console.error(`  ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}
