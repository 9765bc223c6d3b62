import { randomUUID } from 'node:crypto';
import { open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unlessMissing } from '@harness-runtime/host/internal';
import { makeDirectory } from '../disk.ts';
import type { BlobStore } from './blob-store.ts';

/** Whether a listed key is a blob that is being written, or was when its writer was killed. */
export function isDraft(key: string): boolean {
  return /\.[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(key);
}

/** Several nodes may share it, as on a network file system. */
export function openDirectoryBlobs(directory: string): BlobStore {
  async function list(folder: string): Promise<string[]> {
    // Folder by folder, since a recursive read fails as a whole when one of them is removed meanwhile.
    const entries = await readdir(join(directory, folder), { withFileTypes: true }).catch(unlessMissing);
    const keys: string[][] = [];
    for (const entry of entries ?? []) {
      const key = `${folder}/${entry.name}`;
      if (entry.isDirectory()) keys.push(await list(key));
      else if (entry.isFile()) keys.push([key]);
    }
    return keys.flat();
  }

  return {
    async put(key, content) {
      const path = join(directory, key);
      // Beside the blob, so that what a killed node left is listed and removed with its neighbours.
      const draft = `${path}.${randomUUID()}`;
      await makeDirectory(dirname(path));
      try {
        await writeFile(draft, content, { flag: 'wx', mode: 0o600, flush: true });
        await rename(draft, path);
      } finally {
        await rm(draft, { force: true });
      }
      const folder = await open(dirname(path));
      await folder.sync().finally(() => folder.close());
    },
    get: async (key) => (await open(join(directory, key)).catch(unlessMissing))?.createReadStream(),
    list,
    async sizeOf(folder) {
      let bytes = 0;
      for (const key of await list(folder))
        bytes += (await stat(join(directory, key)).catch(unlessMissing))?.size ?? 0;
      return bytes;
    },
    remove: (key) => rm(join(directory, key), { force: true }),
    removeFolder: (folder) => rm(join(directory, folder), { recursive: true, force: true, maxRetries: 3 }),
  };
}
