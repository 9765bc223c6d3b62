import { setTimeout as sleep } from 'node:timers/promises';
import type { Store, UsageEntry } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';

const FIRST_RETRY_MS = 25;
const LAST_RETRY_MS = 1000;

/** Holds each entry until the store has taken it. */
export class EntryWriter {
  readonly #store: Store;
  readonly #firstTries = new Set<Promise<unknown>>();
  /** By tenant and id, the newest form of each entry that is not committed. */
  readonly #owed = new Map<string, UsageEntry>();
  readonly #failures = new Map<UsageEntry, unknown>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Resolves once it is committed, however long the store is down. */
  async save(tenant: string, entry: UsageEntry): Promise<void> {
    const key = JSON.stringify([tenant, entry.id]);
    this.#owed.set(key, entry);
    const attempt = async (): Promise<void> => {
      // A late retry must not put an older form back.
      const newest = this.#owed.get(key);
      try {
        if (newest) await this.#store.saveUsage(tenant, newest);
        if (this.#owed.get(key) === newest) this.#owed.delete(key);
        this.#failures.delete(entry);
      } catch (error) {
        this.#failures.set(entry, error);
      }
    };
    const firstTry = attempt();
    this.#firstTries.add(firstTry);
    await firstTry;
    this.#firstTries.delete(firstTry);
    for (let wait = FIRST_RETRY_MS; this.#failures.has(entry); wait = Math.min(2 * wait, LAST_RETRY_MS)) {
      await sleep(wait, undefined, { ref: false });
      await attempt();
    }
  }

  /** Resolves once the store holds all that was saved before this call. Rejects while the store is refusing any of it. */
  async caughtUp(): Promise<void> {
    await Promise.all(this.#firstTries);
    for (const cause of this.#failures.values()) {
      throw new ProtocolError(
        'STORE_UNAVAILABLE',
        "The ledger cannot be written, so no model call can start. Check the server's database, then try again.",
        { cause },
      );
    }
  }
}
