import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { type CheckpointResult, type CheckpointSetup, checkpointThread } from './checkpoint-thread.ts';

/** A checkpoint delays the commits around it, so one is made only after this long, or once this much is written. */
const INTERVAL_MS = 5000;
const DUE_AT_BYTES = { concurrent: 32 * 2 ** 20, held: 4 * 2 ** 20 };
/** The least that a commit adds to the log. */
const PAGE_BYTES = 4096;
/** Stray copies are erased once this many pages have them, so that no deletion finds more to do. */
const MAX_STRAYS = 2048;
const FAILED: CheckpointResult = { log: 0, isDone: false, strays: 0, isScanned: false };

/** Before these releases, a checkpoint that races a commit on another connection can corrupt the database. */
export function canCheckpointConcurrently(sqliteVersion: string): boolean {
  const [major = 0, minor = 0, patch = 0] = sqliteVersion.split('.').map(Number);
  const firstFixed: Record<number, number> = { 44: 6, 50: 7, 51: 3 };
  return major > 3 || minor > 51 || patch >= (firstFixed[minor] ?? Number.POSITIVE_INFINITY);
}

interface CheckpointerOptions extends Omit<CheckpointSetup, 'file'> {
  isConcurrent: boolean;
  /** Called if the thread dies, after which SQLite must make checkpoints itself. */
  onFailure(): void;
}

/**
 * Copies the write-ahead log into the database on another thread. On the main one, each copy and its two flushes to
 * disk would stall every stream for some milliseconds.
 */
export class Checkpointer {
  /** While set, nothing may be written. */
  pause: Promise<unknown> | undefined;
  /** Roughly how much of the log is not copied yet, and so by how much the database may still grow. */
  backlog = 0;
  readonly #file: number;
  readonly #worker: Worker;
  readonly #exited: Promise<unknown>;
  readonly #isConcurrent: boolean;
  readonly #dueAtBytes: number;
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #transaction: Promise<void> | undefined;
  #written = 0;
  #mustErase = false;
  #isStopped = false;
  #hasFailed = false;

  constructor({ isConcurrent, onFailure, ...setup }: CheckpointerOptions) {
    this.#isConcurrent = isConcurrent;
    this.#dueAtBytes = DUE_AT_BYTES[isConcurrent ? 'concurrent' : 'held'];
    this.#file = openSync(setup.path, 'r+');
    const workerData: CheckpointSetup = { ...setup, file: this.#file };
    this.#worker = new Worker(`(${checkpointThread})()`, {
      eval: true,
      workerData,
      execArgv: ['--no-warnings'],
    });
    this.#exited = new Promise((resolve) => this.#worker.once('exit', resolve));
    this.#worker.unref();
    this.#worker.on('error', () => {
      this.#hasFailed = true;
      this.backlog = 0;
      onFailure();
    });
  }

  /** Call what it gives once the transaction has ended. Whatever holds writes back waits for that. */
  noteBegin(): () => void {
    let resolve: () => void;
    this.#transaction = new Promise((given) => {
      resolve = given;
    });
    return () => {
      this.#transaction = undefined;
      resolve();
    };
  }

  noteCommit(bytes: number): void {
    if (this.#hasFailed) return;
    this.#written += PAGE_BYTES + bytes;
    this.backlog += PAGE_BYTES + bytes;
    this.#schedule();
  }

  /** Calls that overlap share one checkpoint. */
  async copy(): Promise<void> {
    await this.#running;
    if (!this.#running && !this.#isStopped) this.#start();
    await this.#running;
  }

  /** Also empties the log, which holds earlier forms of each page, and erases stray copies of rows. */
  async erase(): Promise<void> {
    await this.#running;
    this.#mustErase = true;
    await this.copy();
  }

  /** Whether an erasure is left for later. */
  get mustErase(): boolean {
    return this.#mustErase;
  }

  /** Call it once nothing more is written. Says whether the file is left with no stray copy. */
  async stop(): Promise<boolean> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    await this.#running;
    return isErased(await this.#withWritesHeld('erase'));
  }

  /** After every other connection has closed. */
  async close(): Promise<void> {
    this.#worker.ref();
    this.#worker.postMessage('close');
    await this.#exited;
    closeSync(this.#file);
  }

  #schedule(): void {
    if (this.#running || this.#isStopped || this.#hasFailed) return;
    if (this.#written >= this.#dueAtBytes) this.#start();
    else this.#timer ??= setTimeout(() => this.#start(), INTERVAL_MS).unref();
  }

  #start(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#written = 0;
    this.#running = this.#run().then((isDone) => {
      this.#running = undefined;
      if (isDone) this.backlog = this.#written;
      if (!isDone || this.#written > 0 || this.#mustErase) this.#schedule();
    });
  }

  async #run(): Promise<boolean> {
    const { log, isDone, strays } = await this.#copy();
    if (this.#mustErase || (isDone && strays >= MAX_STRAYS)) return this.#erase();
    if (log * PAGE_BYTES < this.#dueAtBytes || (isDone && this.#written === 0)) return isDone;
    // The log starts over only when a write finds all of it copied, which a steady stream of writes never allows.
    // Each pass has less to copy, so that the last, which holds writes back, is short.
    await this.#copy();
    const last = await this.#withWritesHeld('copy');
    return last.isDone && (last.strays < MAX_STRAYS || this.#erase());
  }

  async #erase(): Promise<boolean> {
    while (!this.#isStopped) {
      const result = await this.#withWritesHeld('erase');
      if (!result.isDone) return false;
      if (isErased(result)) {
        this.#mustErase = false;
        return true;
      }
      await this.#copy();
    }
    return false;
  }

  #copy(): Promise<CheckpointResult> {
    return this.#isConcurrent ? this.#ask('copy') : this.#withWritesHeld('copy');
  }

  async #withWritesHeld(request: 'copy' | 'erase'): Promise<CheckpointResult> {
    // The writes that waited for the last pause go first.
    await nextTurn();
    while (this.#transaction) await this.#transaction;
    const result = this.#ask(request);
    this.pause = result;
    await result;
    this.pause = undefined;
    return result;
  }

  async #ask(request: 'copy' | 'erase'): Promise<CheckpointResult> {
    if (this.#hasFailed) return FAILED;
    this.#worker.ref();
    this.#worker.postMessage(request);
    const [result] = await once(this.#worker, 'message').catch(() => [FAILED]);
    this.#worker.unref();
    return result;
  }
}

function isErased({ isDone, strays, isScanned }: CheckpointResult): boolean {
  return isDone && isScanned && strays === 0;
}
