import { messageOf } from '@harness-runtime/util/internal';
import { CommanderError } from 'commander';
import { EXIT, UsageError } from './exit.ts';
import { createProgram } from './program.ts';
import { remedyFor } from './remedies.ts';
import { printable, style } from './terminal/text.ts';

// A reader that has left, as `head` does, must not crash a command before it has cleaned up.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = report(error);
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.success : EXIT.usage;
  if (error instanceof Error && error.name === 'AbortError') {
    console.error('Cancelled.');
    return EXIT.cancelled;
  }
  const message = process.env.HARNESS_DEBUG && error instanceof Error ? error.stack : undefined;
  console.error(`${style('red', 'error:')} ${printable(message ?? messageOf(error))}`);
  const remedy = remedyFor(error);
  if (remedy) console.error(remedy);
  return error instanceof UsageError ? EXIT.usage : EXIT.failure;
}
