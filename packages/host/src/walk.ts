import { type BigIntStats, constants } from 'node:fs';
import { type FileHandle, lstat, open, readdir } from 'node:fs/promises';

const { O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = constants;
/** Leaves room for the directory of a copy, within the 4,096 bytes that Linux allows a path and the 1,024 of macOS. */
const MAX_PATH_BYTES = process.platform === 'linux' ? 3072 : 768;
const STATS_AT_ONCE = 64;

/** Names and paths have one character for each byte, since a file name need not be text. */
export interface Entry {
  name: string;
  /** From the root. */
  path: string;
  depth: number;
  stats: BigIntStats;
  /** Opens it with no link on the way, until the next entry is asked for. */
  location: Buffer;
}

export interface Selection {
  includes(path: string): boolean;
  /** Called for what cannot be read, or lies too deep. */
  onOmitted(path: string): void;
}

/** Gives files, links and folders, each folder before what it holds. It follows no link, even while an agent works. */
export async function* walk(root: string, selection: Selection): AsyncGenerator<Entry> {
  async function* inside(location: Buffer, parent: string, depth: number): AsyncGenerator<Entry> {
    const handle = await openEntry({ location, path: parent }, selection, O_DIRECTORY);
    if (!handle) return;
    try {
      const held = process.platform === 'linux' ? Buffer.from(`/proc/self/fd/${handle.fd}`) : location;
      const describe = async (name: string): Promise<Entry | undefined> => {
        const path = parent ? `${parent}/${name}` : name;
        if (!selection.includes(path)) return undefined;
        if (path.length > MAX_PATH_BYTES) return void selection.onOmitted(path);
        const location = Buffer.concat([held, Buffer.from(`/${name}`, 'latin1')]);
        const stats = await lstat(location, { bigint: true }).catch(passOver(path, selection));
        const isKept = stats && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink());
        return isKept ? { name, path, depth, stats, location } : undefined;
      };
      const names = ((await readdir(held, 'latin1').catch(passOver(parent, selection))) ?? []).sort();
      while (names.length > 0) {
        for (const entry of await Promise.all(names.splice(0, STATS_AT_ONCE).map(describe))) {
          if (entry) yield entry;
          if (entry?.stats.isDirectory()) yield* inside(entry.location, entry.path, depth + 1);
        }
      }
    } finally {
      await handle.close();
    }
  }
  yield* inside(Buffer.from(root), '', 0);
}

/** It may have become a link or a FIFO since it was listed, so this follows none and waits for none. */
export function openEntry(
  { location, path }: Pick<Entry, 'location' | 'path'>,
  selection: Selection,
  flags = 0,
): Promise<FileHandle | undefined> {
  return open(location, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | flags).catch(passOver(path, selection));
}

/** For an entry that is unreadable, or that has gone or changed its kind. */
export function passOver(path: string, selection: Selection): (error: unknown) => undefined {
  return (error) => {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (code === 'EACCES' || code === 'ENAMETOOLONG') selection.onOmitted(path);
    else if (!['ENOENT', 'ENOTDIR', 'ELOOP', 'ENXIO', 'EOPNOTSUPP', 'EINVAL'].includes(code)) throw error;
  };
}
