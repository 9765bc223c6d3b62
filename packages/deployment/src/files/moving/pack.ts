import { readlink } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { constants, createGzip } from 'node:zlib';
import { type Entry, openEntry, passOver, type Selection, walk } from '@harness-runtime/host/internal';
import { z } from 'zod';
import type { Bytes } from '../../blobs/blob-store.ts';

export const CHUNK_BYTES = 256 * 1024;

/**
 * A pack is a gzipped row of frames, each a 32-bit length and that many bytes. A frame with this header as JSON stands
 * for each entry. A file's bytes follow in frames, up to an empty one. Unlike in tar, a name is any bytes, a file may
 * change its size while it is read, and an entry can lie only in the folder before it, so that none leads outside.
 */
export const HeaderSchema = z.object({
  kind: z.enum(['file', 'folder', 'link']),
  name: z.string().regex(/^(?!\.\.?$)[^/\0\u0100-\uffff]+$/),
  depth: z.int().min(0),
  mode: z.int().min(0).max(0o777),
  modifiedMs: z.number(),
  target: z.string().optional(),
});
export type Header = z.infer<typeof HeaderSchema>;

export async function* pack(root: string, selection: Selection): Bytes {
  const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: CHUNK_BYTES });
  yield* pipeline(batched(framesOf(root, selection)), gzip, () => {});
}

async function* framesOf(root: string, selection: Selection): Bytes {
  for await (const entry of walk(root, selection)) {
    if (entry.stats.isDirectory()) yield headerOf(entry, 'folder');
    else if (entry.stats.isFile()) yield* framesOfFile(entry, selection);
    else {
      const target = await readlink(entry.location, 'latin1').catch(passOver(entry.path, selection));
      if (target !== undefined) yield headerOf(entry, 'link', target);
    }
  }
}

async function* framesOfFile(entry: Entry, selection: Selection): Bytes {
  const handle = await openEntry(entry, selection);
  if (!handle) return;
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) return;
    yield headerOf(entry, 'file');
    // No further than its size now, or a file that keeps growing would never end.
    for (let left = stats.size; left > 0; ) {
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES)));
      if (bytesRead === 0) break;
      left -= bytesRead;
      yield frameOf(buffer.subarray(0, bytesRead));
    }
    yield frameOf(Buffer.alloc(0));
  } finally {
    await handle.close();
  }
}

function headerOf({ name, depth, stats }: Entry, kind: Header['kind'], target?: string): Buffer {
  const [mode, modifiedMs] = [Number(stats.mode) & 0o777, Number(stats.mtimeMs)];
  return frameOf(
    Buffer.from(JSON.stringify({ kind, name, depth, mode, modifiedMs, target } satisfies Header)),
  );
}

function frameOf(bytes: Buffer): Buffer {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
}

/** Each write to gzip is a trip to another thread. */
async function* batched(frames: Bytes): Bytes {
  const batch: Uint8Array[] = [];
  let bytes = 0;
  for await (const frame of frames) {
    batch.push(frame);
    bytes += frame.length;
    if (bytes < CHUNK_BYTES) continue;
    yield Buffer.concat(batch.splice(0));
    bytes = 0;
  }
  yield Buffer.concat(batch);
}
