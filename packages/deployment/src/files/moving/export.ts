import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from '@harness-runtime/core';
import { type OpenBlobsOptions, openBlobs } from '../../blobs/open.ts';
import { namesIn } from '../../disk.ts';
import { sealSecrets } from '../../sealed-store.ts';
import { Shelf } from '../shelf.ts';
import type { BlobShelf } from './blob-shelf.ts';
import { COPY_MARK, Copy } from './copy.ts';
import { createSaves } from './saves.ts';
import { shelvesOf, uploadsIn } from './shared-inputs.ts';

/**
 * Puts the conversations and uploads of a single machine's data directory in the blob store of `store`, and changes
 * none of them. It can be repeated, and then leaves alone each conversation that a node has saved since. `logger` is
 * told of paths that could not be read.
 */
export async function exportFiles(
  options: OpenBlobsOptions & { logger?: Logger | undefined },
): Promise<{ conversations: number; uploads: number }> {
  // Refuses a key that is not the store's, under which no node could read the files.
  await sealSecrets(options.store, options.encryptionKey);
  const blobs = await openBlobs(options);
  const saves = createSaves(options.store, blobs);
  const dataDir = await realpath(options.dataDir);
  const counts = { conversations: 0, uploads: 0 };

  for (const tenant of await namesIn(join(dataDir, 'uploads')))
    counts.uploads += await exportShelf(join(dataDir, 'uploads', tenant), uploadsIn(blobs, tenant));

  for (const id of await namesIn(join(dataDir, 'conversations'))) {
    const directory = join(dataDir, 'conversations', id);
    if ((await namesIn(directory)).includes(COPY_MARK) || (await saves.isRemoved(id))) continue;
    counts.conversations++;
    const pointer = await saves.pointerOf(id);
    if (pointer && !pointer.isExported) continue;
    const { inline, attached } = shelvesOf(blobs, id);
    await exportShelf(join(directory, 'inline'), inline);
    for (const execution of await namesIn(join(directory, 'executions')))
      await exportShelf(join(directory, 'executions', execution, 'input'), attached, inline);
    const copy = new Copy(id, directory, { saves, blobs, logger: options.logger });
    await copy.save({ isLast: true, isExported: true });
  }
  return counts;
}

async function exportShelf(directory: string, target: BlobShelf, except?: BlobShelf): Promise<number> {
  const shelf = new Shelf(directory);
  let count = 0;
  for (const name of await namesIn(directory)) {
    const file = await shelf.find(name);
    if (!file || (await except?.find(name))) continue;
    if (!(await target.find(name))) await target.keepFrom(shelf, file);
    count++;
  }
  return count;
}
