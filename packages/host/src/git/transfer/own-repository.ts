import { randomUUID } from 'node:crypto';
import { link, lstat, mkdir, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { copyRegularFile } from '../../copy-entry.ts';
import { ensurePrivateDirectory, removeDirectory } from '../../directories.ts';
import { readInside } from '../../read-inside.ts';
import { inRealDirectory } from '../../real-directory.ts';
import { onDisk, type RawPath, readable } from '../../snapshots/raw-paths.ts';
import { type Entry, walk } from '../../walk.ts';
import { ALL_THAT_IS_READABLE } from '../repository-state.ts';
import { GitError, type GitOptions, runGit, unlessGitFails } from '../run.ts';

const OBJECTS = /^objects(\/[0-9a-f]{2}(\/[0-9a-f]{38,62})?|\/pack(\/pack-[0-9a-f]{40,64}\.(pack|idx))?)?$/;
/** None of these can name a program, an address or another repository. */
const STATE = /^(HEAD|index|sharedindex\.\w+|packed-refs|shallow|info(\/exclude)?|(refs|logs)(\/.*)?)$/s;
const UNFINISHED: Readonly<Record<string, string>> = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};
const SHA256_CONFIG = '[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256\n';
const MAX_CONFIG_BYTES = 1024 * 1024;
/** A small object can unpack to any size. */
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

const inUse = new Set<string>();

/**
 * A repository of the server's own, with the objects, the refs and the index of one that an agent works in. It has none
 * of that one's config, hooks, alternates or grafts, and git never looks at the original.
 */
export interface OwnRepository {
  /** Holds all of it. */
  directory: string;
  /** Empty at first. */
  workTree: string;
  options: GitOptions;
  /** Such as `rebase`, if the agent is in the middle of one. */
  unfinished: string | undefined;
  run(args: readonly string[], more?: GitOptions): Promise<Buffer>;
  /** Gives the trimmed output. */
  git(...args: string[]): Promise<string>;
  commitOf(name: string): Promise<string | undefined>;
  /** Moves what has changed here into the agent's repository. Only `close` may follow. */
  writeBack(): Promise<void>;
  close(): Promise<void>;
}

export interface Place {
  /** A directory that no agent can reach, on the file system of the workspace. */
  scratch: string;
  signal?: AbortSignal | undefined;
}

export async function withOwnRepository<Result>(
  original: string,
  place: Place,
  work: (repository: OwnRepository) => Promise<Result>,
): Promise<Result> {
  const repository = await openOwnRepository(original, place);
  return work(repository).finally(repository.close);
}

/** `original` is the git directory, in a folder that is given by its real path. */
export async function openOwnRepository(
  original: string,
  { scratch, signal }: Place,
): Promise<OwnRepository> {
  const parent = await ensurePrivateDirectory(scratch);
  // A server that was killed leaves its own.
  for (const name of await readdir(parent)) if (!inUse.has(name)) await removeDirectory(join(parent, name));
  const name = randomUUID();
  inUse.add(name);
  const directory = join(parent, name);
  const [own, workTree] = [join(directory, 'git'), join(directory, 'files')];
  const close = (): Promise<void> => removeDirectory(directory).finally(() => inUse.delete(name));
  const options: GitOptions = {
    cwd: workTree,
    env: { GIT_DIR: own, GIT_WORK_TREE: workTree, GIT_NO_REPLACE_OBJECTS: '1' },
    config: { 'core.splitIndex': 'false', 'core.logAllRefUpdates': 'true' },
    maxOutputBytes: MAX_OUTPUT_BYTES,
    signal,
  };
  const run: OwnRepository['run'] = async (args, more) =>
    (await runGit(args, { ...options, ...more, env: { ...options.env, ...more?.env } })).stdout;
  const git: OwnRepository['git'] = async (...args) => (await run(args)).toString().trim();
  try {
    for (const folder of [own, workTree]) await mkdir(folder, { recursive: true });
    const unfinished = await copyState(original, own, signal);
    const copied = await versionsIn(own);
    if (!copied.has('HEAD')) throw new GitError('status', 'its .git is gone, or is a link or a file.');
    return {
      directory,
      workTree,
      options,
      unfinished,
      run,
      git,
      commitOf: (name) => git('rev-parse', '--quiet', '--verify', `${name}^{commit}`).catch(unlessGitFails),
      writeBack: async () => writeBack(own, original, copied, await versionsIn(own)),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

function isCopied(path: RawPath): boolean {
  return OBJECTS.test(path) || (STATE.test(path) && !path.endsWith('.lock'));
}

/** Gives the kind of work that is unfinished there, if any. */
async function copyState(
  original: string,
  own: string,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  const config =
    (await readInside(dirname(original), `${basename(original)}/config`, MAX_CONFIG_BYTES))?.text ?? '';
  if (/^\s*refstorage\s*=\s*reftable/im.test(config))
    throw new GitError('status', 'its refs are in the reftable format.');
  if (/^\s*objectformat\s*=\s*sha256/im.test(config)) await writeFile(join(own, 'config'), SHA256_CONFIG);
  let unfinished: string | undefined;
  const includes = (path: RawPath): boolean => {
    if (Object.hasOwn(UNFINISHED, path)) unfinished = UNFINISHED[path];
    return isCopied(path);
  };
  await inRealDirectory(dirname(original), async (held) => {
    for await (const entry of walk(join(held, basename(original)), { ...ALL_THAT_IS_READABLE, includes })) {
      signal?.throwIfAborted();
      await copyOne(entry, onDisk(own, entry.path));
    }
  });
  return unfinished;
}

async function copyOne(entry: Entry, to: Buffer): Promise<void> {
  if (entry.stats.isDirectory()) return void (await mkdir(to));
  const isLinked =
    OBJECTS.test(entry.path) &&
    (await link(entry.location, to).then(
      () => true,
      () => false,
    ));
  // It may have become something else since it was listed.
  if (!(isLinked ? await lstat(to) : entry.stats).isFile())
    throw new GitError('status', `${JSON.stringify(readable(entry.path))} in its .git is a link.`);
  if (!isLinked) await copyRegularFile(entry, to, ALL_THAT_IS_READABLE);
}

const FOLDER = 'folder';

/** By path, each folder before what it holds. Git names an object by its content, and replaces or extends any other file. */
async function versionsIn(own: string): Promise<Map<RawPath, string>> {
  const versions = new Map<RawPath, string>();
  for await (const { path, stats } of walk(own, { ...ALL_THAT_IS_READABLE, includes: isCopied })) {
    const version = OBJECTS.test(path) ? 'object' : [stats.ino, stats.size, stats.mtimeNs].join();
    versions.set(path, stats.isDirectory() ? FOLDER : version);
  }
  return versions;
}

/** Objects go first, so that after a crash no ref names one that is missing. Nothing is written through a link. */
async function writeBack(
  own: string,
  original: string,
  before: ReadonlyMap<RawPath, string>,
  after: ReadonlyMap<RawPath, string>,
): Promise<void> {
  const at = (path: RawPath, work: (target: Buffer) => Promise<unknown>): Promise<unknown> => {
    const folder = path.includes('/') ? onDisk(original, dirname(path)) : Buffer.from(original);
    return inRealDirectory(folder, (held) =>
      work(Buffer.concat([Buffer.from(held), Buffer.from(`/${basename(path)}`, 'latin1')])),
    );
  };
  const put = (path: RawPath): Promise<unknown> =>
    at(path, (target) =>
      after.get(path) === FOLDER ? mkdir(target, { recursive: true }) : rename(onDisk(own, path), target),
    );
  const changed = [...after.keys()].filter((path) => after.get(path) !== before.get(path));
  const objects = changed.filter((path) => OBJECTS.test(path));
  const isGone = (path: RawPath): boolean =>
    !after.has(path) || (after.get(path) === FOLDER) !== (before.get(path) === FOLDER);
  try {
    // Git finds a pack by its index.
    for (const path of objects) if (!path.endsWith('.idx')) await put(path);
    for (const path of objects) if (path.endsWith('.idx')) await put(path);
    for (const path of [...before.keys()].filter(isGone).reverse())
      await at(path, (target) =>
        before.get(path) === FOLDER ? rmdir(target).catch(() => {}) : rm(target, { force: true }),
      );
    for (const path of changed) if (!OBJECTS.test(path)) await put(path);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const message = `The workspace's .git could not be written (${code}). Have the agent mend it, and repeat the request.`;
    throw new ProtocolError('INVALID_STATE', message, { cause });
  }
}
