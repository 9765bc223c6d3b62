import type { Stats } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { covers, onDisk, type RawPath, rawOf, readable } from './raw-paths.ts';
import type { Site } from './site.ts';
import type { Snapshot } from './take.ts';
import { type Difference, extendTree, readDifferences } from './trees.ts';

/** The snapshot before an execution, and when it was begun, in milliseconds since 1970. */
export interface Opening extends Snapshot {
  at: number;
}

export interface Baseline {
  /** The snapshot from which the closing one differs by the execution's work alone. */
  id: string;
  /** The paths that changed in a way that the two cannot show. */
  omitted: string[];
}

/**
 * A file can enter the snapshots without being new, as when it stops being ignored. Such a file is put in the opening
 * snapshot too, so that no patch gives it as the agent's work.
 */
export async function settleBaseline(site: Site, opening: Opening, closing: Snapshot): Promise<Baseline> {
  const statsOf = (path: RawPath): Promise<Stats | undefined> =>
    lstat(onDisk(site.workspace, path)).catch(() => undefined);
  const omitted = new Set<string>();

  const [wasSkipped, isSkipped] = [new Set(opening.skipped), new Set(closing.skipped)];
  for (const path of new Set([...wasSkipped, ...isSkipped])) {
    const stats = wasSkipped.has(path) ? await statsOf(rawOf(path)) : undefined;
    const hasChanged = stats ? stats.ctimeMs >= opening.at : !isSkipped.has(path);
    if (isSkipped.has(path) ? hasChanged || !wasSkipped.has(path) : !stats) omitted.add(path);
  }

  const differences =
    opening.unheld.length > 0 ? await readDifferences(site.directory, opening.id, closing.id) : [];
  const moved = new Set(differences.filter(({ status }) => status === 'deleted').map(({ object }) => object));
  const [wasUnheld, named] = [covers(opening.unheld), new Set(opening.unheld)];
  const old: Difference[] = [];
  for (const difference of differences) {
    const { path, status, object } = difference;
    if (status !== 'added' || !wasUnheld(path)) continue;
    const stats = await statsOf(path);
    if (!stats) continue;
    // Of an ignored folder only the name is known, so a file in it may be new.
    const isNew = (stats.birthtimeMs || stats.ctimeMs) >= opening.at || moved.has(object);
    if (isNew && !named.has(path)) continue;
    old.push(difference);
    if (stats.ctimeMs >= opening.at) omitted.add(readable(path));
  }
  return { id: await extendTree(site.directory, opening.id, old), omitted: [...omitted].sort() };
}
