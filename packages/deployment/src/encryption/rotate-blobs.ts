import { dirname } from 'node:path/posix';
import type { Store } from '@harness-runtime/core';
import { BLOB_FOLDERS } from '../blobs/blob-store.ts';
import { DamagedBlobError } from '../blobs/cipher.ts';
import { isDraft } from '../blobs/directory.ts';
import type { EncryptedBlobs } from '../blobs/encrypted.ts';
import { retrying } from '../blobs/retrying.ts';
import { createRewrites } from '../blobs/rewrites.ts';
import { FOLDER as SETUP_CACHE } from '../environments/cache/result-files.ts';
import type { Key } from './keyring.ts';
import type { Progress, Tally } from './tally.ts';

/** Each holds up to five parts of an upload to S3 in memory. */
const AT_ONCE = 4;
/** A node that saves or deletes a conversation may take the draft of a blob with it. */
const RETRY_DELAYS_MS = [100, 1000];

/** Writes each blob again under its own name, as a stream. Those of the setup cache are removed instead. */
export async function rotateBlobs(
  store: Store,
  blobs: EncryptedBlobs,
  to: Key,
  onProgress: (progress: Progress) => void,
): Promise<Tally> {
  const tally: Tally = { rewritten: 0, damaged: [] };
  const rewrites = createRewrites(store);

  for (const name of await rewrites.unfinished()) {
    for (const other of await blobs.list(dirname(name)))
      if (isDraft(other) && other.startsWith(`${name}.`)) await blobs.remove(other);
    await rewrites.end(name, blobs);
  }

  async function rotate(name: string): Promise<void> {
    if (!(await blobs.isUnderOtherKey(name, to))) return;
    if (name.startsWith(`${SETUP_CACHE}/`)) return blobs.remove(name);
    await rewrites.begin(name);
    try {
      const mayPass = (error: unknown): boolean => !(error instanceof DamagedBlobError);
      if (await retrying(() => blobs.rewrite(name), RETRY_DELAYS_MS, mayPass)) tally.rewritten++;
    } catch (error) {
      if (!(error instanceof DamagedBlobError)) throw error;
      tally.damaged.push(name);
    }
    await rewrites.end(name, blobs);
  }

  const listed = await Promise.all(BLOB_FOLDERS.map((folder) => blobs.list(folder)));
  const left = listed.flat().filter((name) => !isDraft(name));
  const total = left.length;
  let done = 0;
  async function work(): Promise<void> {
    for (let name = left.pop(); name !== undefined; name = left.pop()) {
      await rotate(name).catch((error) => {
        left.length = 0;
        throw error;
      });
      onProgress({ done: ++done, total });
    }
  }
  for (const result of await Promise.allSettled(Array.from({ length: AT_ONCE }, work)))
    if (result.status === 'rejected') throw result.reason;
  // A directory that has lost its mount seems to have nothing left to do.
  if ((await blobs.list('markers')).length === 0)
    throw new Error('The blob store has lost its marker. Check that it is mounted and whole.');
  return tally;
}
