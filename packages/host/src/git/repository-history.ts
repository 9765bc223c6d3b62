import { createHash, randomUUID } from 'node:crypto';
import { link, mkdir, readdir, readFile, realpath, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { copyRegularFile } from '../copy-entry.ts';
import { ensurePrivateDirectory, writePrivateFile } from '../directories.ts';
import { onDisk, type RawPath } from '../snapshots/raw-paths.ts';
import type { Entry } from '../walk.ts';
import {
  ALL_THAT_IS_READABLE,
  detachRepository,
  hasRepository,
  visitRepository,
} from './repository-state.ts';
import { GIT_STALL_MS, GitError, type GitSandbox, runGit } from './run.ts';

/** Git names these by their content, and they are nearly all of a repository's size. */
const OBJECT = /(^|\/)objects\/([0-9a-f]{2}\/[0-9a-f]{38,62}|pack\/pack-[0-9a-f]{40,64}\.\w+)$/;
/** For one record. Files past it are kept as objects are. */
const MAX_COPIED_BYTES = 256 * 1024 * 1024;

/** Where the earlier states of one workspace's `.git` are kept. No agent can write there. */
export interface RepositoryHistory {
  /** Holds the list of each state's files, and a copy of each version of HEAD, the refs, the index and the like. */
  records: string;
  /** Holds hard links to the objects, which take no room and outlast `git gc`. It may lack any of them. */
  objects: string;
}

/** A path in `.git`, and for a file the name under which that version of it is kept. */
type Listed = [path: RawPath, kept?: string];

const digest = (text: string): string => createHash('sha1').update(text).digest('hex');

/** Keeps `workspace/.git` as it is now, and gives the id of that state, or `null` where there is no such directory. */
export async function recordRepository(
  history: RepositoryHistory,
  workspace: string,
  signal?: AbortSignal,
): Promise<string | null> {
  if (!(await hasRepository(workspace))) return null;
  const records = await ensurePrivateDirectory(history.records);
  const objects = await ensurePrivateDirectory(history.objects);
  const known = new Set([...(await readdir(records)), ...(await readdir(objects))]);
  const listing: Listed[] = [];
  let room = MAX_COPIED_BYTES;
  let canLink = true;

  /** Most objects need no look, since an earlier record has them. */
  function needsVisit(path: RawPath): boolean {
    signal?.throwIfAborted();
    if (!OBJECT.test(path)) return true;
    const kept = digest(path);
    if (canLink && !known.has(kept)) return true;
    listing.push([path, kept]);
    return false;
  }

  async function keep(entry: Entry): Promise<unknown> {
    const { path, stats, location } = entry;
    if (stats.isDirectory()) return listing.push([path]);
    const isObject = OBJECT.test(path);
    const isLinked = isObject || stats.size > room;
    // A new link changes the ctime.
    const version = [path, stats.ino, stats.size, stats.mtimeNs, isLinked || stats.ctimeNs].join();
    const kept = digest(isObject ? path : version);
    if (!isLinked) room -= Number(stats.size);
    if (known.has(kept)) return listing.push([path, kept]);
    if (isLinked) {
      // Without a link, as across file systems, a fork takes the object from the source.
      await link(location, join(objects, kept)).catch((error) => {
        if (error.code === 'EXDEV') canLink = false;
      });
    } else {
      const draft = join(records, `.${randomUUID()}`);
      if (!(await copyRegularFile(entry, draft, ALL_THAT_IS_READABLE))) return;
      await rename(draft, join(records, kept));
    }
    return listing.push([path, kept]);
  }

  await visitRepository(workspace, keep, needsVisit);
  // So equal states have equal ids, and a folder comes before what it holds.
  const text = JSON.stringify(listing.sort(([a], [b]) => (a < b ? -1 : 1)));
  const id = digest(text);
  if (!known.has(`${id}.json`)) await writePrivateFile(records, `${id}.json`, text);
  return id;
}

/** Makes `to/.git` what `recordRepository` found. `source` is the workspace, unless that has gone. */
export async function restoreRepository(
  history: RepositoryHistory,
  id: string,
  { source, to, sandbox }: { source: string | undefined; to: string; sandbox?: GitSandbox | undefined },
): Promise<void> {
  const listing: Listed[] = JSON.parse(await readFile(join(history.records, `${id}.json`), 'utf8'));
  const target = join(await realpath(to), '.git');
  await mkdir(target, 0o700);
  const [present, missing] = [new Set<RawPath>(), new Set<RawPath>()];
  for (const [path, kept] of listing) {
    const copyFrom = (folder: string): Promise<boolean> =>
      copyRegularFile(
        { path, location: Buffer.from(`${folder}/${kept}`) },
        onDisk(target, path),
        ALL_THAT_IS_READABLE,
      );
    if (kept === undefined) await mkdir(onDisk(target, path));
    const isThere =
      kept === undefined || (await copyFrom(history.records)) || (await copyFrom(history.objects));
    (isThere ? present : missing).add(path);
  }

  async function takeFromSource(workspace: string, isWanted: (path: RawPath) => boolean): Promise<void> {
    await visitRepository(workspace, async (entry) => {
      const { path, stats } = entry;
      if (present.has(path) || !stats.isFile() || !isWanted(path)) return;
      const copy = onDisk(target, path);
      await mkdir(copy.subarray(0, copy.lastIndexOf('/')), { recursive: true });
      if (!(await copyRegularFile(entry, copy, ALL_THAT_IS_READABLE))) return;
      present.add(path);
      missing.delete(path);
    });
  }

  if (missing.size > 0) {
    // The history has gone with its source. The files are still worth a fork.
    if (source === undefined || !(await hasRepository(source))) return rm(target, { recursive: true });
    await takeFromSource(source, (path) => missing.has(path));
    if (missing.size > 0) {
      // They have been packed anew.
      await takeFromSource(source, (path) => OBJECT.test(path));
      await rm(join(target, 'objects/pack/multi-pack-index'), { recursive: true, force: true });
      await requireCommits(target, sandbox);
    }
  }
  await detachRepository(target);
}

async function requireCommits(gitDirectory: string, sandbox: GitSandbox | undefined): Promise<void> {
  await runGit(['rev-list', '--quiet', '--objects', '--all', '--missing=allow-promisor'], {
    cwd: gitDirectory,
    env: { GIT_DIR: gitDirectory, GIT_WORK_TREE: gitDirectory },
    config: { 'core.fsmonitor': '' },
    confined: sandbox && { sandbox, reads: [], writes: gitDirectory },
    stallMs: GIT_STALL_MS,
  }).catch((cause) => {
    if (!(cause instanceof GitError)) throw cause;
    const message =
      'The commits of that execution have since been pruned from the repository. Fork from a later one.';
    throw new ProtocolError('INVALID_STATE', message, { cause });
  });
}
