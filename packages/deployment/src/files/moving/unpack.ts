import { chmod, lutimes, mkdir, open, symlink } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Bytes } from '../../blobs/blob-store.ts';
import { CHUNK_BYTES, type Header, HeaderSchema } from './pack.ts';

/**
 * `root` is a new, empty folder that nothing else writes to. Each entry is created exclusively, in a folder that was
 * made here, so nothing is written through a link.
 */
export async function unpack(content: Bytes, root: string): Promise<void> {
  const frames = framesIn(content);
  const folders: { path: Buffer; header: Header }[] = [];

  /** A folder gets its mode and time last, since it may be read-only. One at the top must stay movable. */
  async function leaveFolders(depth: number): Promise<void> {
    for (const { path, header } of folders.splice(depth).reverse()) {
      await chmod(path, header.depth === 0 ? header.mode | 0o700 : header.mode);
      await setTime(path, header);
    }
  }

  async function writeContent(path: Buffer, { mode }: Header): Promise<void> {
    const handle = await open(path, 'wx', 0o600);
    try {
      for (;;) {
        const { done, value } = await frames.next();
        if (done) throw damaged();
        if (value.length === 0) break;
        await handle.appendFile(value);
      }
      await handle.chmod(mode);
    } finally {
      await handle.close();
    }
  }

  for await (const frame of frames) {
    const header = HeaderSchema.parse(JSON.parse(frame.toString()));
    if (header.depth > folders.length) throw damaged();
    await leaveFolders(header.depth);
    const parent = folders.at(-1)?.path ?? Buffer.from(root);
    const path = Buffer.concat([parent, Buffer.from(`/${header.name}`, 'latin1')]);
    if (header.kind === 'folder') {
      await mkdir(path, 0o700);
      folders.push({ path, header });
      continue;
    }
    if (header.kind === 'file') await writeContent(path, header);
    else await symlink(Buffer.from(header.target ?? '', 'latin1'), path);
    await setTime(path, header);
  }
  await leaveFolders(0);
}

async function setTime(path: Buffer, { modifiedMs }: Header): Promise<void> {
  // An agent can set a time that no Date holds.
  const time = new Date(Math.min(Math.max(modifiedMs, 0), 8e15));
  await lutimes(path, time, time);
}

async function* framesIn(content: Bytes): AsyncGenerator<Buffer> {
  let held = Buffer.alloc(0);
  for await (const chunk of pipeline(content, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})) {
    held = Buffer.concat([held, chunk]);
    while (held.length >= 4) {
      const length = held.readUInt32BE();
      if (length > CHUNK_BYTES) throw damaged();
      if (held.length < 4 + length) break;
      yield held.subarray(4, 4 + length);
      held = held.subarray(4 + length);
    }
  }
  if (held.length > 0) throw damaged();
}

function damaged(): Error {
  return new Error('The saved files are damaged.');
}
