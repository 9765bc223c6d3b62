import type { Logger } from '@harness-runtime/core';
import { pino } from 'pino';

const MAX_UNWRITTEN_BYTES = 8 * 2 ** 20;

/** JSON lines on standard error. When nobody reads them, lines are dropped so that the server is not held up. */
export function createLogger(level = 'info'): Logger {
  const write = (line: string): void => {
    if (process.stderr.writableLength < MAX_UNWRITTEN_BYTES) process.stderr.write(line);
  };
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters }, { write });
}
