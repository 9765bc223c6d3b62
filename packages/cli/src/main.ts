import { messageOf } from '@harness-runtime/util/internal';
import { CommanderError } from 'commander';
import { EXIT, systemCodeOf, UsageError } from './exit.ts';
import { createProgram } from './program.ts';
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
  if (systemCodeOf(error) === 'UNAUTHENTICATED')
    console.error("Give the server's key in HARNESS_API_KEY, or with --key.");
  if (systemCodeOf(error) === 'CONNECTION_FAILED')
    console.error('Check that the server runs (`harness serve`), and that --url or --data-dir names it.');
  return error instanceof UsageError ? EXIT.usage : EXIT.failure;
}
