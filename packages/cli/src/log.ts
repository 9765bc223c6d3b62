import type { Writable } from 'node:stream';
import type { Logger } from '@harness-runtime/core';
import { pino } from 'pino';

const MAX_UNWRITTEN_BYTES = 8 * 2 ** 20;

/** JSON lines on standard error. When nobody reads them, lines are dropped so that the server is not held up. */
export function createLogger(level = 'info', output: Writable = process.stderr): Logger {
  let dropped = 0;
  const write = (line: string): void => {
    if (output.writableLength < MAX_UNWRITTEN_BYTES) output.write(line);
    else if (dropped++ === 0) output.once('drain', reportDropped);
  };
  const reportDropped = (): void => {
    const lines = dropped;
    dropped = 0;
    logger.error({ lines }, 'dropped lines of the log, since nobody read them');
  };
  const formatters = { level: (label: string) => ({ level: label }) };
  const logger: Logger = pino(
    { level, base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters },
    { write },
  );
  return logger;
}
