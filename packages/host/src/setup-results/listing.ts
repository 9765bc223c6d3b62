import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { type RawPath, readable } from '../snapshots/raw-paths.ts';
import { type Entry, walk } from '../walk.ts';
import { type Folders, MAX_ITEMS, NotCacheable } from './format.ts';

/** By path, a text that differs after any change. That of a folder is `folder` and its mode. */
export type Listing = Map<RawPath, string>;

/** Walks the folders, with paths as an item has them. It throws rather than leave anything out. */
export async function* entriesOf(folders: Folders, throwIfStopped: () => void): AsyncGenerator<Entry> {
  let count = 0;
  for (const [name, folder] of Object.entries(folders)) {
    if (folder === undefined) continue;
    const onOmitted = (path: RawPath): never => {
      throw new NotCacheable(
        `${JSON.stringify(readable(path).slice(0, 200))} is unreadable or lies too deep`,
      );
    };
    for await (const entry of walk(folder, { includes: () => true, onOmitted })) {
      throwIfStopped();
      if (++count > MAX_ITEMS)
        throw new NotCacheable(`there are more than ${MAX_ITEMS.toLocaleString('en-US')} files`);
      yield { ...entry, path: `${name}/${entry.path}` };
    }
  }
}

export function versionOf({ stats }: Entry): string {
  if (stats.isDirectory()) return `folder ${stats.mode}`;
  return [stats.mode, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
}

export function isFolder(version: string | undefined): boolean {
  return version?.startsWith('folder') ?? false;
}

/** It follows no link, and waits for no FIFO. */
export function withFile<Result>(entry: Entry, use: (descriptor: number) => Result): Result {
  const name = JSON.stringify(readable(entry.path).slice(0, 200));
  let descriptor: number;
  try {
    descriptor = openSync(entry.location, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'EACCES'
      ? new NotCacheable(`${name} is unreadable`)
      : error;
  }
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile() || stats.size !== Number(entry.stats.size))
      throw new NotCacheable(`${name} changed while it was read`);
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function contentOf(entry: Entry): Buffer {
  return withFile(entry, (descriptor) => readFileSync(descriptor));
}
