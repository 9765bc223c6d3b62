import { appendFile, writeFile } from 'node:fs/promises';
import { formatReport, type Report, type ReportFormat, runSuite } from '@harness-runtime/conformance';
import { messageOf } from '@harness-runtime/util/internal';
import { type Subject, withSuite } from '../conformance-subject.ts';
import { EXIT, interruption, UsageError } from '../exit.ts';
import { printable } from '../terminal/text.ts';
import { write } from '../terminal/transcript.ts';

const PROGRESS_MARKS = { passed: '.', failed: 'F', skipped: 's' };

export interface ConformanceOptions extends Subject {
  only?: string[];
  timeout?: number;
  format: ReportFormat;
  json?: boolean;
  output?: string;
}

export async function conformance(options: ConformanceOptions): Promise<void> {
  const { output } = options;
  const format = options.json ? 'json' : options.format;
  try {
    const report = await check(options);
    const text = formatReport(report, format);
    if (output) await writeFile(output, text);
    else await write(process.stdout, text);
    if (output || format !== 'text') {
      console.error(`${report.passed} passed, ${report.failed} failed, ${report.skipped} skipped.`);
    }
    if (!report.ok) process.exitCode = EXIT.failure;
  } finally {
    // The code under test may have left a timer or a socket open.
    setTimeout(() => process.exit(), 1000).unref();
  }
}

function check(options: ConformanceOptions): Promise<Report> {
  const { only, output } = options;
  const signal = interruption();
  signal.addEventListener('abort', () => process.stderr.write(' Stopping after this case.'));
  return withSuite(options, signal, async (suite) => {
    if (output) await assertWritable(output);
    process.stderr.write(`Checking ${printable(suite.name)} `);
    return runSuite(suite, {
      only,
      timeoutMs: options.timeout && options.timeout * 1000,
      onResult({ status }) {
        signal.throwIfAborted();
        process.stderr.write(PROGRESS_MARKS[status]);
      },
    }).finally(() => process.stderr.write('\n'));
  });
}

async function assertWritable(path: string): Promise<void> {
  await appendFile(path, '').catch((error) => {
    throw new UsageError(`Cannot write the report to ${path}: ${messageOf(error)}`);
  });
}
