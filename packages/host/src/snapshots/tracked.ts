import { createHash } from 'node:crypto';
import { lstat, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writePrivateFile } from '../directories.ts';
import { gitDirectoryOf } from '../git/repository.ts';
import { GitError, runGit } from '../git/run.ts';
import { nameWithin } from '../paths.ts';
import { readInside } from '../read-inside.ts';
import { createStore } from './object-store.ts';
import { covers, type RawPath, rawOf, splitRecords } from './raw-paths.ts';
import { inWorkspace, type Site } from './site.ts';

const MAX_CONFIG_BYTES = 1024 * 1024;
const SHA256_CONFIG = '[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256\n';
const BATCH = 64;

interface WorkTree {
  root: string;
  /** Holds the index. */
  own: string;
  /** Differs after any change to the index. */
  version: string;
}

/** Picks the paths that some repository tracks from among the ignored files and folders. */
export type FindTracked = (site: Site, ignored: readonly RawPath[]) => Promise<RawPath[]>;

/** It reads the indexes again only after a change. */
export function watchTracked(): FindTracked {
  let last: { version: string; paths: RawPath[] } | undefined;
  return async (site, ignored) => {
    if (ignored.length === 0) return [];
    const workspace = await realpath(site.workspace);
    const trees = await workTreesAround(site, workspace, ignored);
    const version = createHash('sha256')
      .update(JSON.stringify([trees, ignored]))
      .digest('hex');
    if (last?.version === version) return last.paths;

    const isIgnored = covers(ignored);
    const store = nameWithin(site.workspace, site.directory);
    const isInStore = covers(store ? [`${rawOf(store)}/`] : []);
    const inside = rawOf(join(workspace, '/'));
    const paths: RawPath[] = [];
    for (const tree of trees) {
      const top = rawOf(join(tree.root, '/'));
      for (const name of await listRepository({ ...site, workspace }, tree.own, ['--cached'])) {
        if (!(top + name).startsWith(inside)) continue;
        const path = (top + name).slice(inside.length);
        const isHeld = !isIgnored(path) && !isIgnored(`${path}/`);
        if (!isHeld && !isInStore(path) && !/(^|\/)\.{0,2}(\/|$)/.test(path)) paths.push(path);
      }
    }
    last = { version, paths };
    return paths;
  };
}

/** The workspace's own repository, and each nested one that holds an ignored path. */
async function workTreesAround(
  site: Site,
  workspace: string,
  ignored: readonly RawPath[],
): Promise<WorkTree[]> {
  const outer = await site.repository?.();
  const folders = new Set(['.']);
  for (const path of ignored)
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  const roots = new Set(
    Array.from(folders, (folder) => join(workspace, Buffer.from(folder, 'latin1').toString())),
  );
  if (outer) roots.add(outer.root);

  const describe = async (root: string): Promise<WorkTree | undefined> => {
    const own = await gitDirectoryOf(root);
    // An agent may have written a `.git` that names another's repository.
    if (!own || ![workspace, outer?.gitDirectory].some((place) => place && nameWithin(place, own))) return;
    const index = await lstat(join(own, 'index')).catch(() => undefined);
    return index?.isFile()
      ? { root, own, version: `${index.ino} ${index.size} ${index.ctimeMs}` }
      : undefined;
  };
  const trees: (WorkTree | undefined)[] = [];
  for (const left = [...roots]; left.length > 0; )
    trees.push(...(await Promise.all(left.splice(0, BATCH).map(describe))));
  return trees.filter((tree) => tree !== undefined);
}

/** Runs `git ls-files` on the index in `own`. The store stands in for the repository's common directory, so git reads none of its config. */
export async function listRepository(site: Site, own: string, which: string[]): Promise<RawPath[]> {
  const common = /\/worktrees\/[^/]+$/.test(own) ? dirname(dirname(own)) : own;
  const config = (await readInside(common, 'config', MAX_CONFIG_BYTES))?.text ?? '';
  const isSha256 = /^\s*objectformat\s*=\s*sha256/im.test(config);
  const standIn = isSha256 ? join(site.directory, 'sha256') : site.directory;
  if (isSha256) {
    await createStore(standIn);
    await writePrivateFile(await realpath(standIn), 'config', SHA256_CONFIG);
  }
  const options = inWorkspace(site, nameWithin(site.workspace, own) ? [] : [own]);
  const env = { ...options.env, GIT_DIR: own, GIT_COMMON_DIR: standIn, GIT_INDEX_FILE: join(own, 'index') };
  try {
    return splitRecords((await runGit(['ls-files', '-z', ...which], { ...options, env })).stdout);
  } catch (error) {
    // A damaged index tracks nothing.
    if (error instanceof GitError) return [];
    throw error;
  }
}
