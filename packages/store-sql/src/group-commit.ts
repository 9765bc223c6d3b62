import type { WriteOptions } from '@harness-runtime/core';
import { leaseLost } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { Database, Transaction } from './database.ts';
import type { Heads } from './heads.ts';
import type { Locks, SharedTransaction } from './sharing.ts';
import type { Tally } from './storage-counts.ts';

/** Bounds how long a node holds its locks, and how many. */
const MAX_SHARED_WRITES = 512;
const MAX_ATTEMPTS = 10;

export type AfterCommit = (effect: () => void) => void;

/**
 * It refuses, with a `ProtocolError`, only before it has changed anything, so the others of its commit stand. It is
 * run again if its commit fails through no fault of its own.
 */
type Write<Result> = (transaction: Transaction, afterCommit: AfterCommit) => Promise<Result>;

/** What a write must hold where other nodes write too. It is not asked elsewhere. */
type Needs = () => Locks & WriteOptions;

interface Queued {
  needs: Needs;
  write: Write<unknown>;
  resolve(result: never): void;
  reject(error: unknown): void;
}

/** Runs writes in the order of the calls, with one commit for all that arrive in a tick. */
export class GroupCommit {
  readonly #database: Database;
  readonly #heads: Heads;
  readonly #tally: Tally;
  #queue: Queued[] = [];
  #flushing: Promise<void> | undefined;
  #closed = false;

  constructor(database: Database, heads: Heads, tally: Tally) {
    this.#database = database;
    this.#heads = heads;
    this.#tally = tally;
  }

  add<Result>(needs: Needs, write: Write<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new ProtocolError('STORE_UNAVAILABLE', 'The store is closed.');
      this.#queue.push({ needs, write, resolve, reject });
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
      await this.#commit(
        this.#queue.splice(0, this.#database.sharing ? MAX_SHARED_WRITES : this.#queue.length),
      );
    }
    this.#flushing = undefined;
  }

  async #commit(batch: Queued[], attempt = 1): Promise<void> {
    const effects: (() => void)[] = [];
    const afterCommit: AfterCommit = (effect) => void effects.push(effect);
    try {
      await this.#database.transaction(async (transaction) => {
        const lapsed = transaction.shared && (await this.#acquire(transaction.shared, batch));
        for (const queued of batch) {
          try {
            if (lapsed?.has(queued)) throw leaseLost();
            const result = await queued.write(transaction, afterCommit);
            afterCommit(() => queued.resolve(result as never));
          } catch (error) {
            if (!(error instanceof ProtocolError) || error.code === 'STORE_UNAVAILABLE') throw error;
            afterCommit(() => queued.reject(error));
          }
        }
        await this.#tally.write(transaction);
      }, this.#refuseWaiting);
    } catch (error) {
      this.#heads.clear();
      this.#tally.clear();
      const blamed = this.#database.blame(error);
      if (blamed === 'race' && attempt < MAX_ATTEMPTS) return this.#commit(batch, attempt + 1);
      // One write that is too large for the disk, or faulty, must not fail those that merely shared its commit.
      if (blamed === 'write' && batch.length > 1) for (const queued of batch) await this.#commit([queued]);
      else for (const { reject } of batch) reject(error);
      return;
    }
    for (const effect of effects) effect();
  }

  /** Locks for the whole batch at once, and gives the writes whose lease has lapsed. */
  async #acquire(shared: SharedTransaction, batch: Queued[]): Promise<Set<Queued>> {
    const needs = batch.map((queued) => queued.needs());
    const leases = [...new Set(needs.flatMap(({ lease }) => lease ?? []))];
    shared.lock(needs);
    const [held] = await Promise.all([
      leases.length > 0 ? shared.heldLeases(leases) : undefined,
      this.#heads.refresh(
        shared,
        needs.flatMap(({ execution }) => execution ?? []),
      ),
    ]);
    const hasLapsed = (lease: string | undefined): boolean => lease !== undefined && !held?.has(lease);
    return new Set(batch.filter((_, at) => hasLapsed(needs[at]?.lease)));
  }

  readonly #refuseWaiting = (error: unknown): void => {
    for (const { reject } of this.#queue.splice(0)) reject(error);
  };
}
