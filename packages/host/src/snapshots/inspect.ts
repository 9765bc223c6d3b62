import { access, constants, lstat, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { onDisk, type RawPath } from './raw-paths.ts';

const MAX_FILE_BYTES = 100 * 1024 * 1024;
const BATCH = 64;

/**
 * Git compares times in whole seconds, and makes up for it by rereading a file whose mtime is recent. A
 * `backdated` file changed just now but has an older mtime, so a second such change could pass unseen.
 * A `skipped` file is there and cannot be stored, while a `special` one is a FIFO, a socket or a device.
 */
type Finding = 'storable' | 'backdated' | 'folder' | 'gone' | 'skipped' | 'special';

/** Sorts out the paths on which git would give up. */
export async function inspect(
  workspace: string,
  paths: readonly RawPath[],
): Promise<Record<Finding, RawPath[]>> {
  const found: Record<Finding, RawPath[]> = {
    storable: [],
    backdated: [],
    folder: [],
    gone: [],
    skipped: [],
    special: [],
  };
  // In batches, so that the server's other file work does not queue behind a whole workspace.
  for (let start = 0; start < paths.length; start += BATCH) {
    const batch = paths.slice(start, start + BATCH);
    await Promise.all(batch.map(async (path) => found[await inspectOne(onDisk(workspace, path))].push(path)));
  }
  return found;
}

/** A repository's index can name a path through a link, and to report it would tell what exists there. */
export async function notBehindLinks(workspace: string, paths: readonly RawPath[]): Promise<RawPath[]> {
  const realOf = (folder: RawPath): Promise<RawPath | undefined> =>
    realpath(onDisk(workspace, folder), 'latin1').catch(() => undefined);
  const plain = new Set<RawPath>();
  for (const folder of new Set(paths.map(dirname))) {
    const [root = '', real] = await Promise.all([realOf('.'), realOf(folder)]);
    if (real === undefined || real === join(root, folder)) plain.add(folder);
  }
  return paths.filter((path) => plain.has(dirname(path)));
}

async function inspectOne(path: Buffer): Promise<Finding> {
  try {
    const stats = await lstat(path);
    if (stats.isDirectory()) return 'folder';
    if (!stats.isSymbolicLink()) {
      if (!stats.isFile()) return 'special';
      if (stats.size > MAX_FILE_BYTES) return 'skipped';
      await access(path, constants.R_OK);
    }
    const changed = Math.floor(stats.ctimeMs / 1000);
    const recent = Date.now() - stats.ctimeMs < 1100;
    return recent && Math.floor(stats.mtimeMs / 1000) < changed ? 'backdated' : 'storable';
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' || code === 'ENOTDIR' ? 'gone' : 'skipped';
  }
}
