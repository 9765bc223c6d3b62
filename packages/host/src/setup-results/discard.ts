import { randomUUID } from 'node:crypto';
import { chmodSync, lstatSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { RawPath } from '../snapshots/raw-paths.ts';
import { type Folders, isInGit, locationOf, parentOf } from './format.ts';
import { entriesOf, type Listing, versionOf } from './listing.ts';
import type { Survey } from './survey.ts';

/** Moves whatever is there into `scratch`, which the caller removes. */
export function discard(location: Buffer, scratch: string): void {
  const stats = lstatSync(location, { throwIfNoEntry: false });
  // A folder must be writable to be moved.
  if (stats?.isDirectory()) chmodSync(location, 0o700);
  if (stats) renameSync(location, join(scratch, randomUUID()));
}

/** Removes what was added since the survey, but not from `.git`. True if the folders are then as they were. */
export async function discardAdded(
  { folders, before, scratch }: { folders: Folders; before: Survey; scratch: string },
  throwIfStopped: () => void,
): Promise<boolean> {
  const unseen: Listing = new Map(JSON.parse(before.listing));
  const added = new Set<RawPath>();
  let isChanged = false;
  for await (const entry of entriesOf(folders, throwIfStopped)) {
    const { path } = entry;
    if (!unseen.has(path) && !isInGit(path)) added.add(path);
    else isChanged ||= unseen.get(path) !== versionOf(entry);
    unseen.delete(path);
  }
  for (const path of added) if (!added.has(parentOf(path))) discard(locationOf(folders, path), scratch);
  return !isChanged && unseen.size === 0;
}
