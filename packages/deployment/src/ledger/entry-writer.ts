import { setTimeout as sleep } from 'node:timers/promises';
import type { Store, UsageEntry } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';

const FIRST_RETRY_MS = 25;
const LAST_RETRY_MS = 1000;

/** Holds each entry until the store has taken it. */
export class EntryWriter {
  readonly #store: Store;
  readonly #saves = new Set<Promise<void>>();
  /** By id, the newest form of each entry that is not committed. */
  readonly #owed = new Map<string, UsageEntry>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Resolves once it is committed, however long the store is unavailable. */
  save(tenant: string, entry: UsageEntry): Promise<void> {
    this.#owed.set(entry.id, entry);
    const saving = this.#saveNewest(tenant, entry.id).finally(() => this.#saves.delete(saving));
    this.#saves.add(saving);
    return saving;
  }

  /** Waits for every save that was called before it. */
  async caughtUp(): Promise<void> {
    await Promise.allSettled(this.#saves);
  }

  /** Each try takes the newest form, so that a late one cannot put an older form back. */
  #saveNewest(tenant: string, id: string): Promise<void> {
    return untilStored(async () => {
      const newest = this.#owed.get(id);
      if (newest) await this.#store.saveUsage(tenant, newest);
      if (this.#owed.get(id) === newest) this.#owed.delete(id);
    });
  }
}

/** Repeats a write for as long as the store is unavailable. The first try begins before this returns. */
export async function untilStored(write: () => Promise<unknown>): Promise<void> {
  for (let wait = FIRST_RETRY_MS; ; wait = Math.min(2 * wait, LAST_RETRY_MS)) {
    try {
      await write();
      return;
    } catch (error) {
      if (!(error instanceof ProtocolError) || error.code !== 'STORE_UNAVAILABLE') throw error;
    }
    await sleep(wait, undefined, { ref: false });
  }
}
