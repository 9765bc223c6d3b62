import { readInside } from '../../read-inside.ts';
import { covers, joinRecords, type RawPath, rawOf, splitRecords } from '../../snapshots/raw-paths.ts';
import { EXCLUDES } from '../../snapshots/scan.ts';
import type { Snapshot } from '../../snapshots/take.ts';
import {
  readEntries,
  restoreFiles,
  type StoredEntry,
  type Version,
  type Versions,
} from '../../snapshots/trees.ts';
import { unlessGitFails } from '../run.ts';
import { type Byproducts, isWrittenBy, takeOutByproduct } from './byproducts.ts';
import type { OwnRepository } from './own-repository.ts';

const GITLINK = '160000';
const RULES = /(^|\/)\.git(ignore|attributes)$/;
/** Git would store the bytes that these filters keep out of a repository. */
const NEEDED_FILTER = /^(lfs|git-crypt.*)$/;

/** The files of a workspace at one moment, and which of them are not the agent's work. */
export interface Work {
  /** The real path. */
  workspace: string;
  /** The directory of its snapshots. */
  snapshots: string;
  now: Snapshot;
  byproducts: Byproducts;
  /** Input files, each with the id that a snapshot gave its bytes. */
  attachments: readonly { path: string; object: string }[];
}

export interface Staged {
  tree: string;
  /** The commit of each submodule, by its path. */
  gitlinks: Map<RawPath, string>;
  /** Paths whose uncommitted changes the tree lacks, although they are not ignored. New byproducts are not listed. */
  omitted: RawPath[];
  hasConflicts: boolean;
}

const versionOf = ({ kind, executable, object }: StoredEntry): Version =>
  `${kind === 'link' ? '120000' : executable ? '100755' : '100644'} ${object}`;

/**
 * Does what `git add --all` would, from a snapshot, so that git reads nothing that an agent can still change. `folder`
 * is where the repository lies in the workspace: the empty text, or a path with a closing slash.
 */
export async function stageWork(
  repository: OwnRepository,
  work: Work,
  { folder = '', baseCommit }: { folder?: RawPath; baseCommit?: string | undefined },
): Promise<Staged> {
  const inFolder = <Value>(entries: Iterable<readonly [RawPath, Value]>): Map<RawPath, Value> =>
    new Map(
      [...entries].flatMap(([path, value]) =>
        path.startsWith(folder) ? [[path.slice(folder.length), value]] : [],
      ),
    );
  const files = inFolder(
    (await readEntries(work.snapshots, work.now.id)).map((entry) => [entry.raw, versionOf(entry)] as const),
  );
  const byproducts = inFolder(work.byproducts);
  const attached = new Set(work.attachments.map(({ path, object }) => `${object} ${rawOf(path)}`));
  const skipped = work.now.skipped.map(rawOf);
  const isSkipped = covers(skipped.flatMap((path) => [path, `${path}/`]));
  const committed = await readCommit(repository, 'HEAD');
  const cloned =
    baseCommit && byproducts.size > 0
      ? await readCommit(repository, baseCommit).catch(unlessGitFails)
      : undefined;
  const { index, sparse, hasConflicts } = await readIndex(repository, committed.size > 0);
  const gitlinks = new Map(
    [...index].flatMap(([path, version]) =>
      version.startsWith(GITLINK) ? [[path, version.slice(7)] as const] : [],
    ),
  );
  const isInSubmodule = covers([...gitlinks.keys()].map((path) => `${path}/`));

  const omitted = [...inFolder(skipped.map((path) => [path, true] as const)).keys()];
  const reset = new Map<RawPath, Version | undefined>();
  const changed = new Map<RawPath, Version>();
  const shared = new Map<RawPath, Versions>();
  for (const path of new Set([...index.keys(), ...files.keys(), ...byproducts.keys()])) {
    const [version, byproduct, head] = [files.get(path), byproducts.get(path), committed.get(path)];
    if (
      isSkipped(folder + path) ||
      isInSubmodule(path) ||
      (!version && (gitlinks.has(path) || sparse.has(path)))
    )
      continue;
    if (byproduct && isWrittenBy(byproduct, version)) {
      reset.set(path, head);
      // Such as a lock file, which the user may well expect in the push.
      if (head && version !== head) omitted.push(path);
      // The agent may have changed it before, and not have committed it since.
      const { before } = byproduct;
      if (before && ![head, cloned?.get(path)].includes(before) && !isWrittenBy(byproduct, head))
        changed.set(path, before);
    } else if (!version) reset.set(path, undefined);
    else if (!index.has(path) && attached.has(`${version.slice(7)} ${folder}${path}`)) omitted.push(path);
    else if (version !== index.get(path) || (byproduct && version !== head)) {
      changed.set(path, version);
      if (byproduct) shared.set(path, byproduct);
    }
  }
  await setEntries(repository, reset);

  const rules = [...files].filter(([path]) => RULES.test(path));
  await restoreFiles(work.snapshots, [...rules, ...changed], repository.workTree);
  const unignored = new Set(
    splitRecords(await repository.run(['ls-files', '-z', '--others', '--exclude-standard', ...EXCLUDES])),
  );
  const wanted = [...changed.keys()].filter((path) => index.has(path) || unignored.has(path));
  const isLeftOut = covers([
    ...(await needingFilters(repository, wanted)),
    ...(await linkedWorkTrees(work, folder, wanted)),
  ]);
  const added = wanted.filter((path) => !isLeftOut(path));
  for (const [path, byproduct] of shared) {
    const version = committed.get(path);
    if (version) await takeOutByproduct(repository, work.snapshots, { path, byproduct, committed: version });
  }
  await repository.run(['update-index', '--add', '--replace', '-z', '--stdin'], {
    input: joinRecords(added),
  });
  const tree = await repository.git('write-tree');
  return { tree, gitlinks, omitted: [...omitted, ...wanted.filter(isLeftOut)], hasConflicts };
}

async function readCommit(repository: OwnRepository, name: string): Promise<Map<RawPath, Version>> {
  // A HEAD that names a missing commit must fail, and not pass for a branch that has yet to begin.
  if (!(await repository.git('rev-parse', '--quiet', '--verify', name).catch(unlessGitFails)))
    return new Map();
  const entries = splitRecords(await repository.run(['ls-tree', '-z', '-r', name]));
  return new Map(
    entries.map((entry) => [
      entry.slice(entry.indexOf('\t') + 1),
      entry.slice(0, entry.indexOf('\t')).replace(/ \w+ /, ' '),
    ]),
  );
}

async function readIndex(
  repository: OwnRepository,
  hasHead: boolean,
): Promise<{ index: Map<RawPath, Version>; sparse: Set<RawPath>; hasConflicts: boolean }> {
  const entries = splitRecords(await repository.run(['ls-files', '-z', '-t', '--stage']));
  // Without an index, a tracked file that is also ignored would pass for deleted.
  if (entries.length === 0 && hasHead)
    return repository.git('read-tree', 'HEAD').then(() => readIndex(repository, false));
  const found = { index: new Map<RawPath, Version>(), sparse: new Set<RawPath>(), hasConflicts: false };
  for (const entry of entries) {
    const [, tag, version = '', stage, path = ''] = /^(.) (\d+ \w+) (\d)\t(.*)$/s.exec(entry) ?? [];
    found.index.set(path, stage === '0' ? version : '');
    if (tag === 'S') found.sparse.add(path);
    if (stage !== '0') found.hasConflicts = true;
  }
  return found;
}

async function setEntries(
  repository: OwnRepository,
  versions: ReadonlyMap<RawPath, Version | undefined>,
): Promise<void> {
  if (versions.size === 0) return;
  await repository.run(['update-index', '-z', '--force-remove', '--stdin'], {
    input: joinRecords([...versions.keys()]),
  });
  const entries = [...versions].flatMap(([path, version]) => (version ? `${version}\t${path}` : []));
  await repository.run(['update-index', '-z', '--index-info'], { input: joinRecords(entries) });
}

async function needingFilters(repository: OwnRepository, paths: readonly RawPath[]): Promise<RawPath[]> {
  const fields = splitRecords(
    await repository.run(['check-attr', '-z', '--stdin', 'filter'], { input: joinRecords(paths) }),
  );
  return paths.filter((_, at) => NEEDED_FILTER.test(fields[at * 3 + 2] ?? ''));
}

/** The folders around these paths that are further checkouts of a repository, each with a closing slash. */
async function linkedWorkTrees(
  { workspace }: Work,
  folder: RawPath,
  paths: readonly RawPath[],
): Promise<RawPath[]> {
  const around = new Set(
    paths.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))),
  );
  const linked: RawPath[] = [];
  for (const path of around) {
    const dotGit = await readInside(
      workspace,
      Buffer.from(`${folder}${path}.git`, 'latin1').toString(),
      4096,
    );
    if (dotGit?.text.includes('/worktrees/')) linked.push(path);
  }
  return linked;
}
