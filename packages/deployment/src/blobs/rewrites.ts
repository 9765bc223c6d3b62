import type { Store } from '@harness-runtime/core';
import { digest } from '@harness-runtime/util/internal';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';
import type { BlobStore } from './blob-store.ts';

/**
 * The blobs that a rotation is writing again. No blob store can write only if a blob is still there, so one that a
 * node removed meanwhile would come back. That node therefore notes its removal here, and then repeats it.
 */
export interface Rewrites {
  /** Before the blob is read. */
  begin(name: string): Promise<void>;
  /** After it was written. Removes it if a node has meanwhile. */
  end(name: string, blobs: BlobStore): Promise<void>;
  /** Those that a rotation left when it was cut off. */
  unfinished(): Promise<string[]>;
  /** Of a blob, or of a folder. */
  noteRemoval(path: string): Promise<void>;
}

export function createRewrites(store: Store): Rewrites {
  const records = recordsOf(store, COLLECTIONS.blobRewrites);
  const unfinished = (): Promise<string[]> => Array.fromAsync(records.all(), ({ name }) => name);
  return {
    unfinished,
    begin: (name) => records.save(digest(name), { name, isRemoved: false }),
    async end(name, blobs) {
      if ((await records.get(digest(name)))?.isRemoved) await blobs.remove(name);
      await records.remove(digest(name));
    },
    async noteRemoval(path) {
      for (const name of await unfinished())
        if (`${name}/`.startsWith(`${path}/`))
          await records.update(digest(name), (current) => current && { name, isRemoved: true });
    },
  };
}
