import { ProtocolError } from '@harness-runtime/protocol';
import type { Database, Transaction } from './database.ts';

/** It refuses, with a `ProtocolError`, only before it has changed anything, so the others of its commit stand. */
export type Write<Result> = (
  transaction: Transaction,
  afterCommit: (effect: () => void) => void,
) => Promise<Result>;

interface Queued {
  write: Write<unknown>;
  resolve(result: never): void;
  reject(error: unknown): void;
}

/** Runs writes in the order of the calls, with one commit for all that arrive in a tick. */
export class GroupCommit {
  readonly #database: Database;
  readonly #onRollback: () => void;
  #queue: Queued[] = [];
  #flushing: Promise<void> | undefined;
  #closed = false;

  constructor(database: Database, onRollback: () => void) {
    this.#database = database;
    this.#onRollback = onRollback;
  }

  add<Result>(write: Write<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new ProtocolError('STORE_UNAVAILABLE', 'The store is closed.');
      this.#queue.push({ write, resolve, reject });
      this.#flushing ??= this.#flush();
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#flushing;
  }

  async #flush(): Promise<void> {
    while (this.#queue.length > 0) {
      await new Promise((resolve) => setImmediate(resolve));
      await this.#commit(this.#queue.splice(0));
    }
    this.#flushing = undefined;
  }

  async #commit(batch: Queued[]): Promise<void> {
    const effects: (() => void)[] = [];
    const afterCommit = (effect: () => void): void => void effects.push(effect);
    try {
      await this.#database.transaction(async (transaction) => {
        for (const { write, resolve, reject } of batch) {
          try {
            const result = await write(transaction, afterCommit);
            afterCommit(() => resolve(result as never));
          } catch (error) {
            if (!(error instanceof ProtocolError) || error.code === 'STORE_UNAVAILABLE') throw error;
            afterCommit(() => reject(error));
          }
        }
      });
    } catch (error) {
      this.#onRollback();
      // One write that is too large for the disk, or faulty, must not fail those that merely shared its commit.
      if (batch.length > 1) for (const queued of batch) await this.#commit([queued]);
      else batch[0]?.reject(error);
      return;
    }
    for (const effect of effects) effect();
  }
}
