export interface CheckpointSetup {
  path: string;
  /** The database, open for writing. Closing it would end the locks that SQLite holds on it, so its owner does that last. */
  file: number;
  /** Whether an earlier process may have left stray copies anywhere in the file. */
  mustScan: boolean;
}

/** `erase` is sent only while nothing is written. */
export type CheckpointRequest = 'copy' | 'erase' | 'close';

export interface CheckpointResult {
  /** The length of the log, in pages. */
  log: number;
  /** Whether all of it was copied, and for `erase` also emptied. */
  isDone: boolean;
  /** How many pages are known to hold stray copies. */
  strays: number;
  isScanned: boolean;
}

/**
 * The thread that copies the write-ahead log into the database, and erases what `secure_delete` misses.
 *
 * When SQLite moves rows between pages, it leaves their old bytes in the unused middle of a page, where the deletion of
 * a row never reaches. Every changed page passes through the log, so this notes those with such bytes, and later
 * overwrites that middle in the file. SQLite never reads it: https://sqlite.org/fileformat2.html#b_tree_pages
 *
 * It is sent to its thread as text, so that it survives bundling, and may use nothing from outside itself.
 */
export function checkpointThread(): void {
  /** How long emptying the log waits for a reader. A longer read, such as a backup, puts it off. */
  const READER_WAIT_MS = 100;
  /** Bounds how long writes are held. */
  const PAGES_AT_ONCE = 2048;
  const SCAN_BYTES = 64 * 2 ** 20;
  const PAGES_PER_READ = 256;
  const LOG_HEADER_BYTES = 32;
  const FRAME_HEADER_BYTES = 24;
  /** The first byte of a leaf of an index or a table. Other pages hold no row, or no unused space. */
  const LEAVES = [0x0a, 0x0d];
  /** An overflow page begins with a page's number, which from here on could be taken for that byte. */
  const MAX_PAGES = 0x0a000000;

  const fs = process.getBuiltinModule('node:fs');
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite');
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  const { path, file, mustScan } = workerData as CheckpointSetup;
  const database = new DatabaseSync(path, { timeout: READER_WAIT_MS });
  const snapshot = new DatabaseSync(path, { readOnly: true, timeout: READER_WAIT_MS });
  const pageBytes = Number(database.prepare('pragma page_size').get()?.page_size);
  const zeros = Buffer.alloc(pageBytes);
  const strays = new Set<number>();
  let scannedPages = mustScan ? 0 : undefined;
  let copied = { salt: '', frames: 0 };

  /** Where the unused middle of a page lies, if anything is written there. */
  function strayIn(page: Buffer): { start: number; end: number } | undefined {
    if (!LEAVES.includes(page.readUInt8(0))) return undefined;
    const [start, end] = [8 + 2 * page.readUInt16BE(3), page.readUInt16BE(5) || pageBytes];
    const isStray = start < end && end <= pageBytes && page.compare(zeros, start, end, start, end) !== 0;
    return isStray ? { start, end } : undefined;
  }

  function* recordsIn(source: number, position: number, recordBytes: number): Generator<Buffer> {
    const buffer = Buffer.allocUnsafe(PAGES_PER_READ * recordBytes);
    for (let at = position, read = buffer.length; read === buffer.length; at += read) {
      read = fs.readSync(source, buffer, 0, buffer.length, at);
      for (let end = recordBytes; end <= read; end += recordBytes)
        yield buffer.subarray(end - recordBytes, end);
    }
  }

  function scanFile(): void {
    if (scannedPages === undefined) return;
    const until = scannedPages + SCAN_BYTES / pageBytes;
    for (const page of recordsIn(file, scannedPages * pageBytes, pageBytes)) {
      scannedPages++;
      if (strayIn(page)) strays.add(scannedPages);
      if (scannedPages === until) return;
    }
    scannedPages = undefined;
  }

  /** Gives the log's salt, which changes whenever it starts over. */
  function scanLog(): string {
    const log = fs.openSync(`${path}-wal`, 'r');
    try {
      const header = Buffer.alloc(LOG_HEADER_BYTES);
      fs.readSync(log, header, 0, header.length, 0);
      const salt = header.toString('hex', 16, 24);
      const frameBytes = FRAME_HEADER_BYTES + pageBytes;
      const first = salt === copied.salt ? copied.frames : 0;
      for (const frame of recordsIn(log, LOG_HEADER_BYTES + first * frameBytes, frameBytes)) {
        if (frame.toString('hex', 8, 16) !== salt) break;
        if (strayIn(frame.subarray(FRAME_HEADER_BYTES))) strays.add(frame.readUInt32BE(0));
      }
      return salt;
    } finally {
      fs.closeSync(log);
    }
  }

  function copy(): Pick<CheckpointResult, 'log' | 'isDone'> {
    scanFile();
    try {
      // No checkpoint passes a reader, so none copies a page that was written after the scan began.
      snapshot.exec('begin; select count(*) from sqlite_schema');
      const salt = scanLog();
      const { busy, log, checkpointed } = database.prepare('pragma wal_checkpoint(passive)').get() ?? {};
      copied = { salt, frames: Math.max(0, Number(checkpointed)) };
      return { log: Number(log), isDone: !busy && log === checkpointed };
    } finally {
      if (snapshot.isTransaction) snapshot.exec('rollback');
    }
  }

  /** The truncation also makes every connection drop the pages that it has cached. */
  function erase(): Pick<CheckpointResult, 'log' | 'isDone'> {
    const { log } = copy();
    if (database.prepare('pragma wal_checkpoint(truncate)').get()?.busy) return { log, isDone: false };
    // With this lock and an empty log, no process can write to the file.
    database.exec('begin immediate');
    try {
      if (fs.statSync(`${path}-wal`).size > 0) return { log, isDone: false };
      if (fs.fstatSync(file).size / pageBytes >= MAX_PAGES) strays.clear();
      const numbers = [...strays].slice(0, PAGES_AT_ONCE);
      const page = Buffer.alloc(pageBytes);
      for (const number of numbers) {
        const position = (number - 1) * pageBytes;
        const stray = fs.readSync(file, page, 0, pageBytes, position) === pageBytes && strayIn(page);
        if (stray) fs.writeSync(file, zeros, 0, stray.end - stray.start, position + stray.start);
      }
      if (numbers.length > 0) fs.fdatasyncSync(file);
      for (const number of numbers) strays.delete(number);
      return { log: 0, isDone: true };
    } finally {
      database.exec('rollback');
    }
  }

  parentPort?.on('message', (request: CheckpointRequest) => {
    if (request === 'close') {
      snapshot.close();
      database.close();
      return parentPort.close();
    }
    let result = { log: 0, isDone: false };
    try {
      result = request === 'erase' ? erase() : copy();
    } catch {
      // As on a full disk. It is asked again.
    }
    parentPort.postMessage({ ...result, strays: strays.size, isScanned: scannedPages === undefined });
  });
}
