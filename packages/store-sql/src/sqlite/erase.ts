import { ProtocolError } from '@harness-runtime/protocol';
import type { Connection } from './connection.ts';

/** What the file's `user_version` says of its unused space. 0.1.0 overwrote nothing, and a new file begins so too. */
const SPACE = { neverErased: 0, clean: 1, mayHoldCopies: 2 };

/**
 * Has SQLite overwrite what it deletes, and give the room back to the disk. Call it with no transaction open. Says
 * whether an earlier process may have left stray copies of rows in the file.
 */
export function beginErasing(writer: Connection): boolean {
  writer.exec('pragma secure_delete = on');
  const space = writer.exec('pragma user_version');
  unlessUnavailable(() => {
    if (space === SPACE.neverErased) {
      writer.exec('pragma auto_vacuum = incremental');
      writer.exec('vacuum');
    }
    if (space !== SPACE.mayHoldCopies) writer.exec(`pragma user_version = ${SPACE.mayHoldCopies}`);
  });
  // The last process may have died between a deletion and this.
  unlessUnavailable(() => writer.exec('pragma wal_checkpoint(truncate)'));
  return space !== SPACE.clean && writer.exec('select count(*) from sqlite_schema') !== 0;
}

/** Spares the next start a scan of the whole file. */
export function noteClean(writer: Connection): void {
  unlessUnavailable(() => {
    if (writer.exec('pragma user_version') === SPACE.mayHoldCopies)
      writer.exec(`pragma user_version = ${SPACE.clean}`);
  });
}

/** A full disk must fail neither a start nor a stop. The next start tries again. */
function unlessUnavailable(work: () => unknown): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
  }
}
