import { DatabaseSync } from 'node:sqlite';
import { resultCodeOf } from './connection.ts';

const BUSY = 5;

export class DatabaseInUseError extends Error {}

/**
 * Keeps a second runtime off the database, since its recovery would end the executions of the first. The lock is the
 * operating system's, on an empty file beside it, so it ends with the process however that ends.
 */
export function lockDatabase(path: string): () => void {
  const lock = new DatabaseSync(`${path}-lock`);
  try {
    lock.exec('pragma journal_mode = memory; begin exclusive');
  } catch (cause) {
    lock.close();
    if (resultCodeOf(cause) !== BUSY) throw cause;
    throw new DatabaseInUseError(
      `${path} is in use by another server. Stop that one, or use another data directory.`,
      {
        cause,
      },
    );
  }
  return () => void (lock.isOpen && lock.close());
}
