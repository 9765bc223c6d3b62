import { constants, type Stats } from 'node:fs';
import { type FileHandle, open, readlink, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { hasSystemCode, isWithin } from '../disk.ts';

const NOT_A_READABLE_FILE = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'EACCES', 'ENXIO', 'EOPNOTSUPP'];

export interface OpenFile {
  handle: FileHandle;
  bytes: number;
  /** With every link followed. */
  path: string;
}

/** Opens a regular file that really lies in the workspace, whose path is real. Anything else is `undefined`. */
export async function openInside(workspace: string, name: string): Promise<OpenFile | undefined> {
  if (name.includes('\0') || name.split('/').includes('..')) return undefined;
  let handle: FileHandle | undefined;
  try {
    const path = await realpath(join(workspace, name));
    if (!isWithin(workspace, path)) return undefined;
    // Without O_NONBLOCK, opening a FIFO waits for a writer.
    handle = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = await handle.stat();
    if (stats.isFile() && (await wasOpenedAt(path, handle, stats)))
      return { handle, bytes: stats.size, path };
  } catch (error) {
    if (!hasSystemCode(error, ...NOT_A_READABLE_FILE)) {
      await handle?.close();
      throw error;
    }
  }
  await handle?.close();
  return undefined;
}

/** A folder on the way may have become a link since the path was judged. Only Linux can say so for certain. */
async function wasOpenedAt(path: string, handle: FileHandle, opened: Stats): Promise<boolean> {
  const actual = await readlink(`/proc/self/fd/${handle.fd}`).catch(() => undefined);
  if (actual !== undefined) return actual === path || actual === `${path} (deleted)`;
  const now = await stat(path);
  return now.dev === opened.dev && now.ino === opened.ino && (await realpath(path)) === path;
}
