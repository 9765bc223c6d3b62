import type { Logger, Store } from '@harness-runtime/core';
import { COLLECTIONS } from '../collections.ts';
import { follow } from '../follow.ts';

/** Tells requests that are already past authentication that their key or sign-in is gone. New ones learn it from the store. */
export class Revocations {
  readonly #revoked = new Set<string>();
  readonly #watchers = new Map<string, Set<() => void>>();

  has(id: string): boolean {
    return this.#revoked.has(id);
  }

  watched(): string[] {
    return [...this.#watchers.keys()];
  }

  announce(id: string): void {
    this.#revoked.add(id);
    for (const end of this.#watchers.get(id) ?? []) end();
  }

  /** Calls `end` when the key or sign-in is revoked, or at once if it has been. Gives a way to stop watching. */
  watch(id: string, end: () => void): () => void {
    if (this.has(id)) end();
    const watchers = this.#watchers.get(id) ?? new Set();
    this.#watchers.set(id, watchers.add(end));
    return () => {
      if (watchers.delete(end) && watchers.size === 0) this.#watchers.delete(id);
    };
  }
}

/** Announces the keys that are revoked and the sign-ins that end on any node, until the returned function is called. */
export function followRevocations(
  revocations: Revocations,
  store: Store,
  logger: Logger | undefined,
): () => Promise<unknown> {
  const isKeyId = (id: string): boolean => id.startsWith('key_');
  const keys = follow({
    store,
    logger,
    collection: COLLECTIONS.keys,
    known: () => revocations.watched().filter(isKeyId),
    apply: (id, saved) => saved?.key.revokedAt && revocations.announce(id),
  });
  const signIns = follow({
    store,
    logger,
    collection: COLLECTIONS.signIns,
    known: () => revocations.watched().filter((id) => !isKeyId(id)),
    apply: (id, saved) => saved || revocations.announce(id),
  });
  return () => Promise.all([keys.stop(), signIns.stop()]);
}
