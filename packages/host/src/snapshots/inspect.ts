import { access, constants, lstat } from 'node:fs/promises';
import { onDisk, type RawPath } from './raw-paths.ts';

export const MAX_FILE_BYTES = 100 * 1024 * 1024;
const BATCH = 64;

/**
 * Git compares times in whole seconds, and makes up for it by rereading a file whose mtime is recent. A
 * `backdated` file changed just now but has an older mtime, so a second such change could pass unseen.
 */
type Finding = 'storable' | 'backdated' | 'folder' | 'gone' | 'skipped';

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
  };
  // In batches, so that the server's other file work does not queue behind a whole workspace.
  for (let start = 0; start < paths.length; start += BATCH) {
    const batch = paths.slice(start, start + BATCH);
    await Promise.all(batch.map(async (path) => found[await inspectOne(onDisk(workspace, path))].push(path)));
  }
  return found;
}

async function inspectOne(path: Buffer): Promise<Finding> {
  try {
    const stats = await lstat(path);
    if (stats.isDirectory()) return 'folder';
    if (!stats.isSymbolicLink()) {
      if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return 'skipped';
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
