import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  fsyncSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { pathThrough } from '../real-directory.ts';
import type { RawPath } from '../snapshots/raw-paths.ts';
import type { Entry } from '../walk.ts';
import { isBytecode, pathLengthsOf, spellingsOf } from './absolute-paths.ts';
import { isCopyOfSource, isNamedAfterWorkspace, markDependencies } from './ecosystems.ts';
import {
  type Folders,
  type Item,
  isInGit,
  MANIFEST,
  MAX_REWRITTEN_BYTES,
  type Manifest,
  NotCacheable,
  parentOf,
  SMALL_FILE_BYTES,
  SMALL_FILES,
} from './format.ts';
import { contentOf, entriesOf, isFolder, type Listing, versionOf, withFile } from './listing.ts';
import type { Survey } from './survey.ts';

const CHUNK_BYTES = 2 ** 20;
/** What setup changes here depends on no branch of the clone. */
const APART_FROM_REFS = /^workspace\/\.git\/(index|config|hooks|info|lfs|modules)(\/|$)/;

interface CaptureJob {
  folders: Folders;
  before: Survey;
  /** An empty folder. */
  to: string;
  maxBytes: number;
}

export interface Captured {
  bytes: number;
  hasDependencies: boolean;
  /** The part of the survey's `git` that another clone must share, since setup changed what rests on it. */
  git: Record<string, string>;
  /** Present if it can only be restored to folders for which `pathLengthsOf` gives this. */
  pathLengths?: string | undefined;
}

/** Copies what has changed in the folders since the survey, and flushes the copy. */
export async function capture(job: CaptureJob, throwIfStopped: () => void): Promise<Captured> {
  const { folders, before, to, maxBytes } = job;
  const unseen: Listing = new Map(JSON.parse(before.listing));
  const spellings = [...new Set(spellingsOf(folders))].map((each) => Buffer.from(each, 'latin1'));
  const holdsPath = (bytes: Buffer): boolean => spellings.some((each) => bytes.includes(each));
  const items: Item[] = [];
  const copiedSource: RawPath[] = [];
  const standing = new Set<RawPath>(Object.keys(folders));
  const smallFiles = openSync(join(to, SMALL_FILES), 'wx', 0o600);
  let [bytes, offset] = [0, 0];

  function keepSmall(entry: Entry, item: Item): void {
    const content = contentOf(entry);
    writeFileSync(smallFiles, content);
    item.offset = offset;
    offset += content.length;
    if (holdsPath(content)) item.holdsPath = content.includes(0) ? 'binary' : 'text';
    if (isCopyOfSource(item.path, content)) copiedSource.push(item.path);
  }

  function keepLarge(entry: Entry, item: Item): void {
    const copy = join(to, String(items.length));
    withFile(entry, (descriptor) => {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      let [isFound, isBinary] = [false, false];
      // The chunks overlap, since a path may lie across two.
      for (let at = 0; at < item.size; at += CHUNK_BYTES - 16_384) {
        throwIfStopped();
        const read = chunk.subarray(0, readSync(descriptor, chunk, 0, CHUNK_BYTES, at));
        isFound ||= holdsPath(read);
        isBinary ||= read.includes(0);
      }
      if (isFound && item.size > MAX_REWRITTEN_BYTES)
        throw new NotCacheable("a file of more than 256 MiB holds the workspace's path");
      if (isFound) item.holdsPath = isBinary ? 'binary' : 'text';
      copyFileSync(pathThrough(descriptor, entry.location), copy, constants.COPYFILE_FICLONE);
    });
    chmodSync(copy, 0o600);
  }

  try {
    for await (const entry of entriesOf(folders, throwIfStopped)) {
      const { path, stats } = entry;
      const earlier = unseen.get(path);
      unseen.delete(path);
      if (stats.isDirectory()) standing.add(path);
      if (earlier === versionOf(entry)) continue;
      if (isNamedAfterWorkspace(path))
        throw new NotCacheable(
          "a virtual environment is named after the workspace's path. Set POETRY_VIRTUALENVS_IN_PROJECT or PIPENV_VENV_IN_PROJECT to 1 in the environment",
        );
      const item = itemOf(entry, isFolder(earlier));
      bytes += item.size;
      if (bytes > maxBytes)
        throw new NotCacheable(
          `it is larger than the ${Math.floor(maxBytes / 2 ** 20)} MiB that there is room for`,
        );
      if (item.kind === 'file') (item.size > SMALL_FILE_BYTES ? keepLarge : keepSmall)(entry, item);
      items.push(item);
    }
  } finally {
    closeSync(smallFiles);
  }

  markDependencies(
    items.filter(({ path }) => !isInGit(path)),
    copiedSource,
  );
  const removed = [...unseen.keys()].filter((path) => standing.has(parentOf(path)));
  const manifest = JSON.stringify({ folders, items, removed } satisfies Manifest);
  writeFileSync(join(to, MANIFEST), manifest, { mode: 0o600 });
  for (const name of [...readdirSync(to), '.']) flush(join(to, name));
  const isRigid = items.some((item) => item.holdsPath === 'binary' && !isBytecode(item.path));
  return {
    bytes: bytes + manifest.length,
    hasDependencies: items.some((item) => item.isDependency),
    git: gitStateUnder([...items.map(({ path }) => path), ...removed].filter(isInGit), before.git),
    pathLengths: isRigid ? pathLengthsOf(folders) : undefined,
  };
}

function itemOf({ path, stats, location }: Entry, wasFolder: boolean): Item {
  const common = { path, mode: Number(stats.mode) & 0o777, modifiedMs: Number(stats.mtimeNs / 1000n) / 1000 };
  if (stats.isFile()) return { ...common, kind: 'file', size: Number(stats.size) };
  if (stats.isDirectory()) return { ...common, kind: wasFolder ? 'mode' : 'folder', size: 0 };
  return { ...common, kind: 'link', size: 0, target: readlinkSync(location, 'latin1') };
}

function gitStateUnder(changed: readonly RawPath[], state: Survey['git']): Captured['git'] {
  if (!changed.every((path) => APART_FROM_REFS.test(path))) return state;
  return changed.includes('workspace/.git/config') ? { config: state.config ?? '' } : {};
}

function flush(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
