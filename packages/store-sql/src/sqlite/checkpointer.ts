import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { MAX_REBUILD_BYTES, SIZE_QUERY } from './erase.ts';

/** A checkpoint delays the commits around it, so one is made only after this long, or once this much is written. */
const INTERVAL_MS = 5000;
const DUE_AT_BYTES = 32 * 2 ** 20;
/** The least that a commit adds to the log. */
const PAGE_BYTES = 4096;
/** How long emptying the log waits for a reader. A longer read, such as a backup, puts it off to a later checkpoint. */
const READER_WAIT_MS = 100;

type Mode = 'passive' | 'truncate';

// Text and not a file, so that it survives bundling. It answers with the length of the log, or -1 if some of it is left.
const WORKER = `
const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(workerData, { timeout: ${READER_WAIT_MS} });
function rebuildIfSmall() {
  try {
    if (database.prepare('${SIZE_QUERY}').get().bytes <= ${MAX_REBUILD_BYTES.whileServing}) database.exec('vacuum');
  } catch {
    // The next start rebuilds it.
  }
}
parentPort.on('message', (wanted) => {
  if (wanted === 'close') return database.close(), parentPort.close();
  if (wanted === 'truncate') rebuildIfSmall();
  try {
    const { busy, log, checkpointed } = database.prepare('pragma wal_checkpoint(' + wanted + ')').get();
    parentPort.postMessage(!busy && log === checkpointed ? log : -1);
  } catch {
    parentPort.postMessage(-1);
  }
});`;

/** Before these releases, a checkpoint that races a commit on another connection can corrupt the database. */
export function canCheckpointConcurrently(sqliteVersion: string): boolean {
  const [major = 0, minor = 0, patch = 0] = sqliteVersion.split('.').map(Number);
  const firstFixed: Record<number, number> = { 44: 6, 50: 7, 51: 3 };
  return major > 3 || minor > 51 || patch >= (firstFixed[minor] ?? Number.POSITIVE_INFINITY);
}

/**
 * Copies the write-ahead log into the database on another thread. On the main one, each copy and its two flushes to
 * disk would stall every stream for some milliseconds.
 */
export class Checkpointer {
  /** While set, nothing may be written. */
  pause: Promise<unknown> | undefined;
  readonly #worker: Worker;
  readonly #exited: Promise<unknown>;
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #written = 0;
  #mustEmpty = false;
  #closed = false;

  /** `onFailure` is called if the thread dies, after which SQLite must make checkpoints itself. */
  constructor(path: string, onFailure: () => void) {
    this.#worker = new Worker(WORKER, { eval: true, workerData: path, execArgv: ['--no-warnings'] });
    this.#exited = new Promise((resolve) => this.#worker.once('exit', resolve));
    this.#worker.unref();
    this.#worker.on('error', () => {
      this.#closed = true;
      onFailure();
    });
  }

  noteCommit(bytes: number): void {
    this.#written += PAGE_BYTES + bytes;
    if (this.#running || this.#closed) return;
    if (this.#written >= DUE_AT_BYTES) this.#start();
    else this.#timer ??= setTimeout(() => this.#start(), INTERVAL_MS).unref();
  }

  /**
   * Empties the log, which holds earlier forms of each page, and rebuilds a small file.
   * Calls that overlap share one checkpoint.
   */
  async emptyLog(): Promise<void> {
    this.#mustEmpty = true;
    await this.#running;
    if (this.#mustEmpty && !this.#running && !this.#closed) this.#start();
    await this.#running;
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#running;
    this.#worker.ref();
    this.#worker.postMessage('close');
    await this.#exited;
  }

  #start(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#written = 0;
    this.#running = this.#run().then((isAllCopied) => {
      this.#running = undefined;
      if (!isAllCopied || this.#written > 0) this.noteCommit(0);
    });
  }

  async #run(): Promise<boolean> {
    const mustEmpty = this.#mustEmpty;
    this.#mustEmpty = false;
    const pages = await this.#checkpoint();
    if (mustEmpty) {
      const isEmpty = (await this.#withWritesHeld('truncate')) >= 0;
      this.#mustEmpty ||= !isEmpty;
      return isEmpty;
    }
    // The log starts over only when a write finds all of it copied, which a steady stream of writes never allows.
    if (pages * PAGE_BYTES >= DUE_AT_BYTES && this.#written > 0) {
      // Each pass has less to copy, so that the last, which holds writes back, is short.
      await this.#checkpoint();
      await this.#withWritesHeld('passive');
    }
    return pages >= 0;
  }

  async #withWritesHeld(mode: Mode): Promise<number> {
    const pages = this.#checkpoint(mode);
    this.pause = pages;
    await pages;
    this.pause = undefined;
    return pages;
  }

  async #checkpoint(mode: Mode = 'passive'): Promise<number> {
    if (this.#closed) return -1;
    this.#worker.postMessage(mode);
    const [pages] = await once(this.#worker, 'message').catch(() => [-1]);
    return pages;
  }
}
