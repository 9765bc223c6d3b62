import { access, constants, realpath, writeFile } from 'node:fs/promises';
import { dirname, join, parse, resolve } from 'node:path';
import type { Client } from '@harness-runtime/sdk';
import { digest } from '@harness-runtime/util/internal';
import { connect, print, type ServerOptions } from '../connect.ts';
import { defaultStateDir } from '../defaults.ts';
import { evaluate } from '../eval/evaluate.ts';
import { Journal } from '../eval/journal.ts';
import { withOwnRuntime } from '../eval/local.ts';
import { planTrials } from '../eval/plan.ts';
import { csvOf, type Report, reportOf } from '../eval/report.ts';
import { readSuite } from '../eval/suite.ts';
import { EXIT, interruption, UsageError } from '../exit.ts';
import type { CredentialOptions } from '../git-credentials.ts';
import { reportText } from '../terminal/eval-report.ts';
import { exactName, printable } from '../terminal/text.ts';

export interface EvalOptions extends ServerOptions, CredentialOptions {
  concurrency: number;
  results?: string;
  csv?: string;
  restart?: boolean;
  dryRun?: boolean;
  keep?: boolean;
  config?: string;
}

export async function runEvaluation(path: string, options: EvalOptions): Promise<void> {
  const { csv, keep = false } = options;
  const onServer = Boolean(options.url ?? options.dataDir);
  if (keep && !onServer) throw new UsageError('--keep needs a server. Name one with --url or --data-dir.');
  if (csv === '-' && options.json)
    throw new UsageError('--json takes standard output, so give --csv a file.');
  if (csv && csv !== '-') await requireWritable(csv);
  const suite = await readSuite(path, options);
  const journal = new Journal(resolve(options.results ?? (await defaultResultsOf(path))));
  const signal = interruption();

  async function run(client: Client): Promise<void> {
    if (options.restart) journal.restart();
    const trials = await planTrials(client, suite, journal);
    await evaluate({ client, suite, journal, signal, keep }, trials, options).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    const report = reportOf(suite, trials, journal);
    if (csv === '-') process.stdout.write(process.stdout.isTTY ? printable(csvOf(report)) : csvOf(report));
    else print(options, report, reportText(report));
    if (csv && csv !== '-') await writeFile(csv, csvOf(report));
    console.error(exactName(closingLine(report, journal)));
    if (signal.aborted) {
      if (onServer) console.error('The trials that had begun go on at the server.');
      process.exitCode = EXIT.cancelled;
    } else if (!options.dryRun && report.total.passed < report.total.trials) process.exitCode = EXIT.failure;
  }

  try {
    await (onServer ? run(await connect(options)) : withOwnRuntime(suite, journal, options.config, run));
  } finally {
    journal.close();
  }
}

/** Outside the checkout that the file may lie in. */
async function defaultResultsOf(path: string): Promise<string> {
  const real = await realpath(path);
  return join(defaultStateDir(), 'evaluations', `${parse(real).name}-${digest(real).slice(0, 10)}`);
}

function requireWritable(file: string): Promise<void> {
  return access(dirname(file), constants.W_OK).catch(() => {
    throw new UsageError(`Cannot write ${file}: its directory does not exist, or is not yours to write in.`);
  });
}

function closingLine({ total: { trials, faults, pending } }: Report, { directory }: Journal): string {
  const left = faults + pending;
  const next =
    left > 0
      ? `Trials with no verdict yet: ${left} of ${trials}. The same command runs them.`
      : 'To run all again, at the newest commits, pass --restart.';
  return `Results and patches are in ${directory}. ${next}`;
}
