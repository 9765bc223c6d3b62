import { lstat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { nameWithin } from '../paths.ts';
import { gitDirectoryOf, type Repository } from './repository.ts';

const BATCH = 64;

/** A workspace, by its real path, and where in it to look for repositories. */
export interface WorkTreeSearch {
  workspace: string;
  /** From the workspace, each before those that it holds. The workspace's own top is always looked at. */
  folders?: readonly string[] | undefined;
  /** The repository around the workspace, where the conversation may read one that lies outside it. */
  outer?: Repository | undefined;
}

/** What makes up the `.git` directory of one work tree in a copy. */
export interface GitSource {
  /** From the workspace. */
  workTree: string;
  /** The real path of the directory with HEAD and the index. */
  own: string;
  /** That of the one with the objects and the branches. It differs from `own` for a linked work tree. */
  common: string;
  /** The names under `worktrees` of those linked work trees that are copied too. */
  linked: string[];
}

/** A submodule or a linked work tree, whose `.git` is a file that leads into the `.git` of another. Both are from the workspace. */
export interface GitLink {
  workTree: string;
  gitDirectory: string;
}

export interface WorkTrees {
  sources: GitSource[];
  links: GitLink[];
}

/** An agent may have written any `.git` file, so one counts only if it leads into a repository that may be read. */
export async function findWorkTrees({ workspace, folders = [], outer }: WorkTreeSearch): Promise<WorkTrees> {
  const found: WorkTrees = { sources: [], links: [] };
  const withFiles: string[] = [];
  for (const left = ['.', ...folders]; left.length > 0; ) {
    const batch = left.splice(0, BATCH);
    const entries = await Promise.all(
      batch.map((each) => lstat(join(workspace, each, '.git')).catch(() => undefined)),
    );
    for (const [index, workTree] of batch.entries()) {
      const own = join(workspace, workTree, '.git');
      if (entries[index]?.isDirectory()) found.sources.push({ workTree, own, common: own, linked: [] });
      else if (entries[index]?.isFile()) withFiles.push(workTree);
    }
  }
  for (const workTree of withFiles) {
    const own = await gitDirectoryOf(join(workspace, workTree));
    if (!own || addLink(found, workTree, own)) continue;
    if (!outer || nameWithin(outer.gitDirectory, own) === undefined) continue;
    const common = isRecordOfWorkTree(own) ? dirname(dirname(own)) : own;
    // The two stacks of tables that such a work tree has cannot be made into one.
    if (common !== own && (await lstat(join(own, 'reftable')).catch(() => undefined))) continue;
    found.sources.push({ workTree, own, common, linked: [] });
  }
  return found;
}

export function isRecordOfWorkTree(gitDirectory: string): boolean {
  return basename(dirname(gitDirectory)) === 'worktrees';
}

function addLink({ sources, links }: WorkTrees, workTree: string, own: string): boolean {
  for (const source of sources) {
    const isLinked = dirname(own) === join(source.common, 'worktrees');
    const name = nameWithin(isLinked ? source.common : source.own, own);
    if (name === undefined || name === '.') continue;
    if (isLinked) source.linked.push(basename(own));
    links.push({ workTree, gitDirectory: join(source.workTree, '.git', name) });
    return true;
  }
  return false;
}
