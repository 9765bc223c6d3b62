import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  fchmodSync,
  futimesSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { onDisk, type RawPath } from '../snapshots/raw-paths.ts';
import { isBytecode, pathLengthsOf, relocation } from './absolute-paths.ts';
import { discard } from './discard.ts';
import {
  type Folders,
  type Item,
  isInGit,
  locationOf,
  MANIFEST,
  type Manifest,
  parentOf,
  SMALL_FILE_BYTES,
  SMALL_FILES,
} from './format.ts';
import { entriesOf } from './listing.ts';

interface RestoreJob {
  /** The folder of a result. */
  from: string;
  folders: Folders;
  /** An empty folder on the same file system, which the caller removes. */
  scratch: string;
  /** With `dependencies`, nothing that is there is replaced. */
  part: 'all' | 'dependencies';
}

/** Copies beside the folders first, so that a damaged result or a full disk leaves them alone. False if there was nothing to copy. */
export function restore(job: RestoreJob, throwIfStopped: () => void): boolean {
  const { from, folders, scratch, part } = job;
  const manifest: Manifest = JSON.parse(readFileSync(join(from, MANIFEST), 'utf8'));
  const writer = openWriter(job, manifest);
  /** By folder, where it is meanwhile. */
  const staged = new Map<RawPath, RawPath>();
  const tops: { path: RawPath; name: string }[] = [];
  const folderItems: Item[] = [];
  const isWanted = ({ path, isDependency }: Item): boolean =>
    isDependency === true &&
    (staged.has(parentOf(path)) || (hasWayTo(folders, path) && !exists(locationOf(folders, path))));
  try {
    for (const [index, item] of manifest.items.entries()) {
      throwIfStopped();
      if (part === 'dependencies' && !isWanted(item)) continue;
      if (item.kind === 'mode' || item.kind === 'folder') folderItems.push(item);
      if (item.kind === 'mode') continue;
      const parent = staged.get(parentOf(item.path));
      const name = parent ? parent + item.path.slice(item.path.lastIndexOf('/')) : String(index);
      if (item.kind === 'folder') staged.set(item.path, name);
      if (writer.write(item, index, onDisk(scratch, name)) && !parent) tops.push({ path: item.path, name });
    }
  } finally {
    writer.close();
  }

  for (const path of part === 'all' ? manifest.removed : [])
    if (hasWayTo(folders, path)) discard(locationOf(folders, path), scratch);
  for (const { path, name } of tops) {
    if (!hasWayTo(folders, path)) throw new Error('A folder of the clone is missing.');
    if (path.startsWith('home/'))
      mkdirSync(locationOf(folders, parentOf(path)), { recursive: true, mode: 0o700 });
    discard(locationOf(folders, path), scratch);
    renameSync(onDisk(scratch, name), locationOf(folders, path));
  }
  // Last and from within, since a folder may be read-only.
  for (const item of folderItems.reverse()) {
    if (item.kind === 'mode' && !hasWayTo(folders, `${item.path}/`)) continue;
    const location = locationOf(folders, item.path);
    lutimesSync(location, timeOf(item), timeOf(item));
    chmodSync(location, item.mode);
  }
  return tops.length > 0;
}

/** Whether only real folders lead to it. Those of the home may be missing. */
function hasWayTo(folders: Folders, path: RawPath): boolean {
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
    const stats = lstatSync(locationOf(folders, path.slice(0, end)), { throwIfNoEntry: false });
    if (!stats) return path.startsWith('home/');
    if (!stats.isDirectory()) return false;
  }
  return true;
}

function exists(location: Buffer): boolean {
  return lstatSync(location, { throwIfNoEntry: false }) !== undefined;
}

/** In seconds. Never in the future, where a file would seem newer than the agent's edit of its source. */
function timeOf({ modifiedMs }: Pick<Item, 'modifiedMs'>): number {
  return Math.max(0, Math.min(modifiedMs, Date.now())) / 1000;
}

/** Makes the clone as old as the one in which setup ran, or `make` would take all that was built for stale. */
export async function backdate(
  { workspace, modifiedMs }: { workspace: string; modifiedMs: number },
  throwIfStopped: () => void,
): Promise<void> {
  const time = timeOf({ modifiedMs });
  for await (const { path, location } of entriesOf({ workspace }, throwIfStopped))
    if (!isInGit(path)) lutimesSync(location, time, time);
}

interface Writer {
  /** False if the item is better left out. */
  write(item: Item, index: number, to: Buffer): boolean;
  close(): void;
}

function openWriter({ from, folders }: RestoreJob, manifest: Manifest): Writer {
  const relocate = relocation(manifest.folders, folders);
  const isSameLength = pathLengthsOf(manifest.folders) === pathLengthsOf(folders);
  const smallFiles = openSync(join(from, SMALL_FILES), 'r');
  const buffer = Buffer.allocUnsafe(SMALL_FILE_BYTES);

  function writeFile(item: Item, index: number, to: Buffer): void {
    const { size, offset, mode, holdsPath } = item;
    const own = offset === undefined ? join(from, String(index)) : undefined;
    const found = own ? statSync(own).size : readSync(smallFiles, buffer, 0, size, offset ?? 0);
    if (found !== size) throw new Error('The cached files are damaged.');
    const time = timeOf(item);
    if (own && !holdsPath) {
      copyFileSync(own, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
      chmodSync(to, mode);
      lutimesSync(to, time, time);
      return;
    }
    const content = own ? readFileSync(own) : buffer.subarray(0, size);
    const descriptor = openSync(to, 'wx', 0o600);
    try {
      writeFileSync(
        descriptor,
        holdsPath ? Buffer.from(relocate(content.toString('latin1')), 'latin1') : content,
      );
      fchmodSync(descriptor, mode);
      futimesSync(descriptor, time, time);
    } finally {
      closeSync(descriptor);
    }
  }

  return {
    write(item, index, to) {
      if (item.holdsPath && !isSameLength && isBytecode(item.path)) return false;
      if (item.kind === 'folder') mkdirSync(to, 0o700);
      else if (item.kind === 'file') writeFile(item, index, to);
      else {
        symlinkSync(Buffer.from(relocate(item.target ?? ''), 'latin1'), to);
        lutimesSync(to, timeOf(item), timeOf(item));
      }
      return true;
    },
    close: () => closeSync(smallFiles),
  };
}
