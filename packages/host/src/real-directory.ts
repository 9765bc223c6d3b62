import { closeSync, constants, openSync, readlinkSync, realpathSync } from 'node:fs';
import { ProtocolError } from '@harness-runtime/protocol';

const HAS_PROC = process.platform === 'linux';

/** A path that leads to what `descriptor` has open, whatever happens to its `name`. Only Linux has one. */
export function pathThrough<Name extends string | Buffer>(descriptor: number, name: Name): string | Name {
  return HAS_PROC ? `/proc/self/fd/${descriptor}` : name;
}

/**
 * Gives `work` a path that keeps leading to the directory whose real path is `path`. An agent that works above it can
 * swap any folder on the way for a link at any moment, so a path that was checked proves nothing a moment later.
 */
export async function inRealDirectory<Result>(
  path: string,
  work: (held: string) => Promise<Result>,
): Promise<Result> {
  const descriptor = openRealDirectory(path);
  try {
    return await work(pathThrough(descriptor, path));
  } finally {
    closeSync(descriptor);
  }
}

function openRealDirectory(path: string): number {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_DIRECTORY);
  let actual: string | undefined;
  try {
    actual = HAS_PROC ? readlinkSync(pathThrough(descriptor, path)) : realpathSync.native(path);
  } finally {
    if (actual !== path) closeSync(descriptor);
  }
  if (actual !== path) throw redirected(path);
  return descriptor;
}

export function redirected(path: string): ProtocolError {
  const message = `The directory ${path} now leads elsewhere through a link. Put the directory back.`;
  return new ProtocolError('PROVIDER_UNAVAILABLE', message);
}
