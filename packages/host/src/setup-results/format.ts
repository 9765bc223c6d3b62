import { onDisk, type RawPath } from '../snapshots/raw-paths.ts';

/** The real paths of the folders that setup writes to. */
export interface Folders {
  workspace: string;
  home?: string | undefined;
}

/** One thing that setup made or changed. */
export interface Item {
  /** Begins with `workspace/` or `home/`. */
  path: RawPath;
  /** `mode` is a folder that was there, and got another mode. */
  kind: 'file' | 'folder' | 'link' | 'mode';
  mode: number;
  modifiedMs: number;
  size: number;
  target?: RawPath;
  /** Where its bytes begin in `SMALL_FILES`. Without it, they are in a file that is named by the item's index. */
  offset?: number;
  /** Set if its bytes have the path of one of the folders. */
  holdsPath?: 'text' | 'binary';
  /** It may be used at another commit that has the same lock files. */
  isDependency?: true;
}

/** A result is a flat folder with this, `SMALL_FILES` and the large files. So no name, mode or link of setup's is in it. */
export interface Manifest {
  folders: Folders;
  /** Each folder comes before what it holds. */
  items: Item[];
  removed: RawPath[];
}

export const MANIFEST = 'manifest.json';
export const SMALL_FILES = 'small-files';
/** A larger file is copied by the kernel, which shares its blocks where the file system can. */
export const SMALL_FILE_BYTES = 128 * 1024;
/** A file whose paths are replaced is held in memory. */
export const MAX_REWRITTEN_BYTES = 256 * 2 ** 20;
export const MAX_ITEMS = 500_000;

/** Its message says why to the user, and ends the sentence "The result of setup is not cached, since". */
export class NotCacheable extends Error {
  override name = 'NotCacheable';
}

export function parentOf(path: RawPath): RawPath {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function locationOf(folders: Folders, path: RawPath): Buffer {
  const [name = ''] = path.split('/', 1);
  const folder = folders[name as keyof Folders];
  if (folder === undefined) throw new Error(`There is no folder ${name}.`);
  return onDisk(folder, path.slice(name.length + 1));
}

export function isInGit(path: RawPath): boolean {
  return path.startsWith('workspace/.git/');
}
