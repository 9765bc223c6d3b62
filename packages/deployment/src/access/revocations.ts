/** Tells requests that are already past authentication that their key is gone. New requests learn it from the store. */
export class Revocations {
  readonly #revoked = new Set<string>();
  readonly #watchers = new Map<string, Set<() => void>>();

  has(keyId: string): boolean {
    return this.#revoked.has(keyId);
  }

  announce(keyId: string): void {
    this.#revoked.add(keyId);
    for (const end of this.#watchers.get(keyId) ?? []) end();
  }

  /** Calls `end` when the key is revoked, or at once if it has been. Gives a way to stop watching. */
  watch(keyId: string, end: () => void): () => void {
    if (this.has(keyId)) end();
    const watchers = this.#watchers.get(keyId) ?? new Set();
    this.#watchers.set(keyId, watchers.add(end));
    return () => {
      if (watchers.delete(end) && watchers.size === 0) this.#watchers.delete(keyId);
    };
  }
}
