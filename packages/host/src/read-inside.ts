import { constants, type FileHandle, open } from 'node:fs/promises';
import type { SessionHost } from '@harness-runtime/core';
import { entryAt } from './look-ups.ts';
import { inRealDirectory } from './real-directory.ts';

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK } = constants;

/** Reads the end of a regular file, given by its path under `root` with no link in it. It never waits on a FIFO. */
export async function readInside(
  root: string,
  name: string,
  maxBytes: number,
): ReturnType<SessionHost['readFile']> {
  // Most files that are asked for are not there.
  if (!(await entryAt(`${root}/${name}`))) return undefined;
  const file = await openWithoutLinks(root, name).catch(() => undefined);
  if (!file) return undefined;
  try {
    const info = await file.stat();
    if (!info.isFile()) return undefined;
    const length = Math.min(info.size, maxBytes);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, info.size - length);
    return { text: buffer.toString('utf8', 0, bytesRead), size: info.size };
  } finally {
    await file.close();
  }
}

/** Each step starts from the descriptor of the last, so a folder that becomes a link meanwhile leads nowhere. */
async function openWithoutLinks(root: string, name: string): Promise<FileHandle> {
  const flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK;
  if (process.platform !== 'linux') return open(`${root}/${name}`, flags);
  let handle = await inRealDirectory(root, (held) => open(held, O_RDONLY | O_DIRECTORY));
  for (const step of name.split('/')) {
    const folder = handle;
    handle = await open(`/proc/self/fd/${folder.fd}/${step}`, flags).finally(() => folder.close());
  }
  return handle;
}
