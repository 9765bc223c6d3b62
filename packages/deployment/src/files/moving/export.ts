import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from '@harness-runtime/core';
import { type OpenBlobsOptions, openBlobs } from '../../blobs/open.ts';
import { namesIn } from '../../disk.ts';
import { sealSecrets } from '../../sealed-store.ts';
import { UploadStore } from '../upload-store.ts';
import type { BlobUploadStore } from './blob-upload-store.ts';
import { COPY_MARK, Copy } from './copy.ts';
import { createSaves } from './saves.ts';
import { uploadStoresOf, uploadsIn } from './shared-inputs.ts';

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
    counts.uploads += await exportUploads(join(dataDir, 'uploads', tenant), uploadsIn(blobs, tenant));

  for (const id of await namesIn(join(dataDir, 'conversations'))) {
    const directory = join(dataDir, 'conversations', id);
    if ((await namesIn(directory)).includes(COPY_MARK) || (await saves.isRemoved(id))) continue;
    counts.conversations++;
    const pointer = await saves.pointerOf(id);
    if (pointer && !pointer.isExported) continue;
    const { inline, attached } = uploadStoresOf(blobs, id);
    await exportUploads(join(directory, 'inline'), inline);
    for (const execution of await namesIn(join(directory, 'executions')))
      await exportUploads(join(directory, 'executions', execution, 'input'), attached, inline);
    const copy = new Copy(id, directory, { saves, blobs, logger: options.logger });
    await copy.save({ isLast: true, isExported: true });
  }
  return counts;
}

async function exportUploads(
  directory: string,
  target: BlobUploadStore,
  except?: BlobUploadStore,
): Promise<number> {
  const uploadStore = new UploadStore(directory);
  let count = 0;
  for (const name of await namesIn(directory)) {
    const file = await uploadStore.find(name);
    if (!file || (await except?.find(name))) continue;
    if (!(await target.find(name))) await target.keepFrom(uploadStore, file);
    count++;
  }
  return count;
}
