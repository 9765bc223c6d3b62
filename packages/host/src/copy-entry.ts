import type { Stats } from 'node:fs';
import { constants, copyFile, mkdir, readlink, symlink } from 'node:fs/promises';
import { pathThrough } from './real-directory.ts';
import { type Entry, openEntry, passOver, type Selection } from './walk.ts';

const MAX_HOLE_BYTES = 1024 ** 3;

/** Copies one entry of a walk, and makes a folder empty. False when it has gone or was left out. */
export async function copyEntry(entry: Entry, to: Buffer, selection: Selection): Promise<boolean> {
  if (entry.stats.isFile()) return copyRegularFile(entry, to, selection);
  if (entry.stats.isDirectory()) {
    await mkdir(to, (Number(entry.stats.mode) & 0o777) | 0o700);
    return true;
  }
  const target = await readlink(entry.location, 'buffer').catch(passOver(entry.path, selection));
  if (target) await symlink(target, to);
  return target !== undefined;
}

/** It may have become a link or a FIFO since it was listed, so only what was opened is judged and read. */
export async function copyRegularFile(
  file: Pick<Entry, 'location' | 'path'>,
  to: Buffer | string,
  selection: Selection,
): Promise<boolean> {
  const handle = await openEntry(file, selection);
  if (!handle) return false;
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) return false;
    if (isHollow(stats)) {
      selection.onOmitted(file.path);
      return false;
    }
    await copyFile(pathThrough(handle.fd, file.location), to, constants.COPYFILE_FICLONE);
    return true;
  } finally {
    await handle.close();
  }
}

/** `truncate -s 1T` takes no room, and its copy would fill the disk. */
function isHollow({ size, blocks }: Stats): boolean {
  return size > MAX_HOLE_BYTES + blocks * 512 * 100;
}
