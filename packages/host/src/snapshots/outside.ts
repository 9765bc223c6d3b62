import { lstat } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { gitDirectoryOf } from '../git/repository.ts';
import { nameWithin } from '../paths.ts';
import { createStore } from './object-store.ts';
import { covers, onDisk, type RawPath, rawOf, readable } from './raw-paths.ts';
import { EXCLUDES } from './scan.ts';
import type { Site } from './site.ts';
import { listRepository } from './tracked.ts';

const BATCH = 64;

/**
 * An agent in a subfolder can change all of its repository, and no snapshot holds the rest. This names the files there
 * that have changed since a time in milliseconds, by their paths from the workspace.
 */
export async function changedOutside(site: Site, since: number): Promise<string[]> {
  const outer = await site.repository?.();
  const folder = outer && nameWithin(outer.root, site.workspace);
  if (!outer || !folder || folder === '.') return [];
  const { root, gitDirectory } = outer;
  const own = await gitDirectoryOf(root);
  if (!own || nameWithin(gitDirectory, own) === undefined) return [];

  async function hasChanged(path: RawPath): Promise<boolean> {
    const stats = await lstat(onDisk(root, path)).catch(() => undefined);
    return stats ? stats.ctimeMs >= since : path !== '.' && hasChanged(dirname(path));
  }
  // A change that has been staged or committed no longer differs from the index.
  const index = await lstat(join(own, 'index')).catch(() => undefined);
  const tracked = index && index.ctimeMs >= since ? '--cached' : '--modified';
  await createStore(site.directory);
  const listed = await listRepository({ ...site, workspace: root }, own, [tracked, '--others', ...EXCLUDES]);
  const isInside = covers([`${rawOf(folder)}/`]);
  const changed: RawPath[] = [];
  for (const left = listed.filter((path) => !isInside(path)); left.length > 0; ) {
    site.signal?.throwIfAborted();
    const batch = left.splice(-BATCH);
    const verdicts = await Promise.all(batch.map(hasChanged));
    changed.push(...batch.filter((_, at) => verdicts[at]));
  }
  return [...new Set(changed)].map((path) => relative(site.workspace, join(root, readable(path)))).sort();
}
