import { ProtocolError } from '@harness-runtime/protocol';
import type { Connection } from './connection.ts';

// `secure_delete` overwrites a row, but not the copies that SQLite can leave in a page's unused space when it moves rows
// between pages. Only a rebuild removes those, and it holds up every write, so its size is bounded.
export const MAX_REBUILD_BYTES = { whileServing: 2 * 2 ** 20, atStart: 256 * 2 ** 20 };
export const SIZE_QUERY = 'select page_count * page_size as bytes from pragma_page_count, pragma_page_size';

/** What the file's `user_version` says of its unused space. 0.1.0 overwrote nothing. */
const SPACE = { neverErased: 0, clean: 1, mayHoldCopies: 2 };

/** Has SQLite overwrite what it deletes, and erases what earlier processes left. Call it with no transaction open. */
export function beginErasing(writer: Connection): void {
  writer.exec('pragma secure_delete = on');
  unlessUnavailable(() => {
    const space = writer.exec('pragma user_version');
    if (space === SPACE.clean) return;
    if (space === SPACE.mayHoldCopies && Number(writer.exec(SIZE_QUERY)) > MAX_REBUILD_BYTES.atStart) return;
    if (writer.exec(`select 1 from sqlite_schema where name = 'usage_labels'`)) {
      // The ledger of 0.1.0 holds titles, which are the start of a prompt.
      writer.exec(
        `delete from usage_labels where name = 'title' and execution_id not in (select id from executions)`,
      );
      writer.exec('vacuum');
    }
    writer.exec(`pragma user_version = ${SPACE.clean}`);
  });
  // The last process may have died between a deletion and this.
  emptyLog(writer);
}

/** Asks the next start for a rebuild. */
export function noteDeletion(writer: Connection): void {
  unlessUnavailable(() => {
    if (writer.exec('pragma user_version') === SPACE.clean)
      writer.exec(`pragma user_version = ${SPACE.mayHoldCopies}`);
  });
}

/** On the calling thread. */
export function emptyLog(writer: Connection): void {
  unlessUnavailable(() => writer.exec('pragma wal_checkpoint(truncate)'));
}

/** A full disk must fail neither a deletion nor a start. The next one tries again. */
function unlessUnavailable(work: () => unknown): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
  }
}
