import { ProtocolError } from '@harness-runtime/protocol';

/** An execution that ends writes its last message twice more, which for 32 of them can come to some 100 MiB. */
const MAX_FLOOR_BYTES = 256 * 2 ** 20;

export interface DiskRoom {
  size: number;
  free: number;
  /** With less free than this, the disk counts as full. */
  floor: number;
}

/** From a call of `statfs`. A file system that does not tell its size is taken to have room. */
export function diskRoom(
  statfs: () => Record<'bavail' | 'blocks' | 'bsize' | 'ffree' | 'files', number>,
): DiskRoom {
  try {
    const { bavail, blocks, bsize, ffree, files } = statfs();
    const free = files > 0 && ffree === 0 ? 0 : bavail * bsize;
    const size = blocks * bsize;
    if (size > 0) return { size, free, floor: Math.min(MAX_FLOOR_BYTES, size / 8) };
  } catch {
    // A write will say what is wrong with it.
  }
  return { size: Number.POSITIVE_INFINITY, free: Number.POSITIVE_INFINITY, floor: MAX_FLOOR_BYTES };
}

export function diskFull(cause?: unknown): ProtocolError {
  return new ProtocolError(
    'STORE_UNAVAILABLE',
    "The server's disk is full, so it takes no new work. Reading, cancelling and deleting still work. Delete conversations, or ask the operator to make room.",
    { details: { reason: 'disk_full' }, cause },
  );
}
