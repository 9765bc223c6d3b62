// An agent chooses these names, and not every name is UTF-8. So paths and texts here have one character for each byte.

import { createHash } from 'node:crypto';
import { chmod, constants, lstat, open, readlink, realpath, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';

const { O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = constants;
/** Linux opens a folder with this whatever its mode. Node has no name for it. */
const O_PATH = 0o10000000;
const MAX_TEXT_BYTES = 1024 * 1024;

export interface Entry {
  /** Differs after any change. */
  version: string;
  /** Of a regular file that is not too large. */
  text?: string;
  isFolder?: boolean;
}

export const bytesOf = (raw: string): Buffer => Buffer.from(raw, 'latin1');
export const toRaw = (text: string): string => Buffer.from(text).toString('latin1');
export const fromRaw = (raw: string): string => bytesOf(raw).toString();

/** Gives `work` a path that keeps leading to this folder. Does nothing if it is gone, or lies behind a link. */
export async function inFolder(path: string, work: (held: string) => Promise<void>): Promise<void> {
  const handle = await open(bytesOf(path), O_PATH | O_DIRECTORY).catch(unlessOutOfReach);
  if (!handle) return;
  try {
    const held = `/proc/self/fd/${handle.fd}`;
    if ((await readlink(held, 'latin1')) === path) await work(held);
  } finally {
    await handle.close();
  }
}

/** Never follows a link, and never waits on a FIFO. */
export async function readEntry(held: string, name: string): Promise<Entry | undefined> {
  const path = bytesOf(`${held}/${name}`);
  const stats = await lstat(path).catch(unlessOutOfReach);
  if (!stats) return undefined;
  if (stats.isSymbolicLink())
    return { version: `link ${await readlink(path, 'latin1').catch(unlessOutOfReach)}` };
  const unread = { version: `inode ${stats.ino} ${stats.ctimeMs}`, isFolder: stats.isDirectory() };
  if (!stats.isFile() || stats.size > MAX_TEXT_BYTES) return unread;
  const file = await open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK).catch(unlessOutOfReach);
  if (!file) return unread;
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(stats.size + 1), 0, stats.size + 1, 0);
    const content = buffer.subarray(0, bytesRead);
    const version = `file ${stats.mode & 0o111} ${createHash('sha256').update(content).digest('hex')}`;
    return { version, text: content.toString('latin1') };
  } finally {
    await file.close();
  }
}

/** Where `path` really leads from `folder`. It is not tidied first, since `..` leaves a link's target. */
export function destinationOf(folder: string, path: string): Promise<string | undefined> {
  return realpath(bytesOf(isAbsolute(path) ? path : `${folder}/${path}`), 'latin1').catch(() => undefined);
}

/** An agent has the server's user, so it can take away that user's rights to a folder, and the server can restore them. */
export async function unlock(held: string): Promise<void> {
  const { mode } = await stat(held);
  if ((mode & 0o700) !== 0o700) await chmod(held, mode | 0o700);
}

export function unlessOutOfReach(error: NodeJS.ErrnoException): undefined {
  if (!['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG', 'EINVAL'].includes(error.code ?? ''))
    throw error;
}
