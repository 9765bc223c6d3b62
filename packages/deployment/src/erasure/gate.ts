import { setMaxListeners } from 'node:events';
import type { Store } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { OPERATOR_TENANT } from '../access/grants.ts';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';

interface Activity {
  ending: AbortController;
  work: Set<Promise<unknown>>;
  streams: Set<() => void>;
}

/** Keeps a tenant from doing anything while it is erased, and knows what it still has under way on this node. */
export class TenantGate {
  readonly #store: Store;
  readonly #erasing = new Set<string>();
  readonly #active = new Map<string, Activity>();
  /** By tenant, the value of `#closings` when it was last closed. */
  readonly #closedAt = new Map<string, number>();
  #closings = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Ends the tenant's streams, aborts its work, and refuses its requests that were admitted before now. */
  close(tenant: string): void {
    this.#erasing.add(tenant);
    this.#closedAt.set(tenant, ++this.#closings);
    const activity = this.#active.get(tenant);
    activity?.ending.abort(beingErased(tenant));
    for (const end of activity?.streams ?? []) end();
  }

  open(tenant: string): void {
    this.#erasing.delete(tenant);
  }

  /** Where nodes share the store it is asked each time, since this node may not have heard yet. */
  async isClosed(tenant: string): Promise<boolean> {
    if (tenant === OPERATOR_TENANT || !(this.#store.cluster || this.#erasing.has(tenant))) return false;
    return (await recordsOf(this.#store, COLLECTIONS.erasing).get(tenant)) !== undefined;
  }

  /** As far as this node has heard, which costs the store nothing for any other tenant. */
  async isKnownClosed(tenant: string): Promise<boolean> {
    return this.#erasing.has(tenant) && this.isClosed(tenant);
  }

  /** Tells later whether a tenant has been closed since this call, even if it is open again by then. */
  fromNow(): (tenant: string) => boolean {
    const now = this.#closings;
    return (tenant) => (this.#closedAt.get(tenant) ?? 0) > now;
  }

  /** Runs work that may write for the tenant. An erasure aborts the signal, and waits for the work. */
  async during<Result>(tenant: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const activity = this.#activityOf(tenant);
    const { promise: over, resolve } = Promise.withResolvers<void>();
    activity.work.add(over);
    try {
      return await work(activity.ending.signal);
    } finally {
      activity.work.delete(over);
      resolve();
      this.#forgetIfIdle(tenant, activity);
    }
  }

  /** Calls `end` when the tenant is closed. Gives a way to stop watching. */
  watch(tenant: string, end: () => void): () => void {
    const activity = this.#activityOf(tenant);
    activity.streams.add(end);
    return () => {
      activity.streams.delete(end);
      this.#forgetIfIdle(tenant, activity);
    };
  }

  /** For a closed tenant. Resolves once none of its work is left here. */
  async drained(tenant: string): Promise<void> {
    const activity = this.#active.get(tenant);
    while (activity?.work.size) await Promise.all(activity.work);
    // Whoever gets the id next must not get its aborted signal.
    if (this.#active.get(tenant) === activity) this.#active.delete(tenant);
  }

  #activityOf(tenant: string): Activity {
    const known = this.#active.get(tenant);
    if (known) return known;
    const activity: Activity = { ending: new AbortController(), work: new Set(), streams: new Set() };
    setMaxListeners(0, activity.ending.signal);
    this.#active.set(tenant, activity);
    return activity;
  }

  #forgetIfIdle(tenant: string, activity: Activity): void {
    if (activity.work.size + activity.streams.size === 0 && this.#active.get(tenant) === activity)
      this.#active.delete(tenant);
  }
}

export function beingErased(tenant: string): ProtocolError {
  return new ProtocolError(
    'UNAUTHENTICATED',
    `The operator has erased the tenant ${tenant}, or is erasing it.`,
  );
}
