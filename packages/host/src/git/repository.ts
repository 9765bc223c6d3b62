import { lstat, readdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { nameWithin } from '../paths.ts';
import { readInside } from '../read-inside.ts';
import { runGit } from './run.ts';

const MAX_GIT_FILE_BYTES = 1024 * 1024;

/** Where git works for one workspace, by real paths. */
export interface Repository {
  /** The top of the work tree. */
  root: string;
  /** Holds the objects and the refs. That of a linked work tree or a submodule lies outside `root`. */
  gitDirectory: string;
}

/**
 * The repository that a real path lies in. An agent may have written any `.git`, so one that leads elsewhere counts
 * only if that place names this work tree in return. A repository that holds the whole home directory never counts.
 */
export async function findRepository(folder: string, home = homedir()): Promise<Repository | undefined> {
  const realHome = await realpath(home).catch(() => home);
  for (let root = folder; nameWithin(root, realHome) === undefined; root = dirname(root)) {
    const entry = await lstat(join(root, '.git')).catch(() => undefined);
    if (!entry) continue;
    const gitDirectory = entry.isDirectory() ? join(root, '.git') : await linkedGitDirectory(root);
    if (!gitDirectory || nameWithin(gitDirectory, realHome) !== undefined) return undefined;
    if (await read(gitDirectory, 'HEAD')) return { root, gitDirectory };
  }
  return undefined;
}

/**
 * Git's records of the work trees that lie outside `root`. A sandbox keeps them read-only, since git cannot see those
 * work trees there and would prune them as deleted.
 */
export async function otherWorkTrees({ root, gitDirectory }: Repository): Promise<string[]> {
  const folder = join(gitDirectory, 'worktrees');
  const others: string[] = [];
  for (const name of await readdir(folder).catch(() => [])) {
    const record = join(folder, name);
    const dotGit = await pathNamedIn(record, 'gitdir');
    if (dotGit && nameWithin(root, dotGit) === undefined) others.push(record);
  }
  return others;
}

/** Where the `.git` of this work tree leads, which holds its index. The caller judges whether to trust that place. */
export async function gitDirectoryOf(root: string): Promise<string | undefined> {
  const entry = await lstat(join(root, '.git')).catch(() => undefined);
  if (entry?.isDirectory()) return realpath(join(root, '.git')).catch(() => undefined);
  return entry && pathNamedIn(root, '.git');
}

async function linkedGitDirectory(root: string): Promise<string | undefined> {
  const own = await pathNamedIn(root, '.git');
  if (!own) return undefined;
  const isWorkTree =
    basename(dirname(own)) === 'worktrees' && (await pathNamedIn(own, 'gitdir')) === join(root, '.git');
  if (isWorkTree) return dirname(dirname(own));
  return (await workTreeOfSubmodule(own)) === root ? own : undefined;
}

async function workTreeOfSubmodule(gitDirectory: string): Promise<string | undefined> {
  const input = Buffer.from((await read(gitDirectory, 'config')) ?? '');
  return runGit(['config', '--file', '-', '--no-includes', 'core.worktree'], { input })
    .then(({ stdout }) => realpath(resolve(gitDirectory, stdout.toString().trim())))
    .catch(() => undefined);
}

async function pathNamedIn(folder: string, name: string): Promise<string | undefined> {
  const path = (await read(folder, name))?.replace(/^gitdir: /, '');
  return path ? realpath(resolve(folder, path)).catch(() => undefined) : undefined;
}

async function read(folder: string, name: string): Promise<string | undefined> {
  return (await readInside(folder, name, MAX_GIT_FILE_BYTES))?.text.trim();
}
