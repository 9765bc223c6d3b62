import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { configText, type GitSetting } from '../settings.ts';
import { isHarmless, settingsIn } from './config-entries.ts';
import { type GitFolder, inGitFolder, isSetAside, type Records } from './git-folder.ts';
import type { NamedPaths } from './named-paths.ts';
import { destinationOf, unlessOutOfReach } from './raw-files.ts';
import type { Survey } from './survey.ts';

const MAX_HOOK_DEPTH = 4;
const MAX_REWRITES = 5;
const TODO_COMMAND = /^\s*(x|exec)\s/;

export interface Sweep extends Records {
  /** Whether the agent can write there, and a survey looks there. */
  owns(path: string): boolean;
  /** Folders of hooks that the sandbox keeps read-only. What changes there is the user's doing. */
  readOnly: ReadonlySet<string>;
  named: NamedPaths;
  /** False while the agent may be in the middle of a rebase. */
  isAtRest: boolean;
}

/** Sets aside whatever is new and would make git run a program. Gives the git directories that it saw. */
export async function sweep(context: Sweep, found: Survey): Promise<string[]> {
  const { owns } = context;
  const directories = new Set(found.gitDirectories.filter(owns));
  const failures: unknown[] = [];
  // One folder that fails must not shield the others.
  const visit = (path: string, work: (folder: GitFolder) => Promise<void>): Promise<unknown> =>
    inGitFolder(context, path, work).catch((error) => failures.push(error));

  /** A new pointer may lead only to where this sweep can follow it. */
  async function checkPointer(
    folder: GitFolder,
    name: string,
    isProper: (to: string) => boolean,
  ): Promise<void> {
    const entry = await folder.read(name);
    if (!entry) return;
    const named = entry.text?.replace(/^gitdir: /, name === '.git' ? '' : '$&').replace(/[\r\n]+$/, '');
    const target = await destinationOf(folder.path, named ?? name);
    const isKept =
      folder.isOriginal(name, { version: `to ${target ?? named}` }) || (target && isProper(target));
    if (!isKept) await folder.setAside(name);
    else if (target && owns(target)) directories.add(target);
  }

  for (const path of found.workTrees.filter(owns))
    await visit(path, (folder) => checkPointer(folder, '.git', owns));
  // A set's loop also takes what is added meanwhile.
  for (const path of directories) {
    const isCommon = (target: string): boolean => dirname(path) === join(target, 'worktrees') && owns(target);
    await visit(path, (folder) => checkPointer(folder, 'commondir', isCommon));
    for (const name of ['config', 'config.worktree'])
      await visit(path, (folder) => checkConfig(context, folder, name));
    await visit(path, (folder) => checkHooks(context, folder, folder, 'hooks', 1));
    if (context.isAtRest) await visit(path, (folder) => checkPausedWork(context, folder));
  }
  for (const path of context.named.configs.filter(owns))
    await visit(dirname(path), (folder) => checkConfig(context, folder, basename(path)));
  for (const path of context.named.hooks.filter(owns))
    await visit(dirname(path), (folder) => checkHooks(context, folder, folder, basename(path), 1));
  // Git writes its logs and messages through a link, also into a shell's profile.
  for (const path of found.links.filter(
    (link) => liesIn(directories, link) && !isSetAside(link) && !liesIn(context.readOnly, link),
  ))
    await visit(dirname(path), (folder) => keepOriginal(folder, basename(path)));
  if (failures.length > 0) throw failures[0];
  return [...directories];
}

function liesIn(folders: ReadonlySet<string>, path: string): boolean {
  return path !== '/' && (folders.has(dirname(path)) || liesIn(folders, dirname(path)));
}

async function keepOriginal(folder: GitFolder, name: string): Promise<void> {
  const entry = await folder.read(name);
  if (entry && !folder.isOriginal(name, entry)) await folder.setAside(name);
}

/** It only ever takes settings out. Putting one back could restore what another conversation's agent had left. */
async function checkConfig(context: Sweep, folder: GitFolder, name: string): Promise<void> {
  for (let tries = 0; tries < MAX_REWRITES; tries++) {
    const entry = await folder.read(name);
    if (!entry || folder.isOriginal(name, entry)) return;
    if (entry.text === undefined) return folder.setAside(name);
    const [settings = [], original = []] = await Promise.all(
      [entry, folder.originalOf(name, entry)].map((each) => settingsIn(each?.text ?? '')),
    );
    const known = new Set(original.map((setting) => setting.join('\n')));
    const unsafe = new Set<GitSetting>();
    for (const setting of settings) {
      if (known.has(setting.join('\n')) || isHarmless(setting)) continue;
      const [key, value] = setting;
      const workTree = key === 'core.worktree' && (await destinationOf(folder.path, value));
      if (!workTree || !context.owns(workTree)) unsafe.add(setting);
    }
    if (unsafe.size === 0) return;
    const text = configText(settings.filter((setting) => !unsafe.has(setting)));
    // The middle of a key can be a URL with a password.
    const keys = new Set([...unsafe].map(([key]) => key.replace(/\..*\./s, '.*.')));
    if (await folder.rewrite(name, entry, text, [...keys].join(', '))) return;
  }
  throw new Error(`${name} keeps changing`);
}

async function checkHooks(
  context: Sweep,
  top: GitFolder,
  folder: GitFolder,
  name: string,
  depth: number,
): Promise<void> {
  const path = join(folder.path, name);
  const entry = await folder.read(name);
  if (!entry || context.readOnly.has(path) || (depth === 2 && name.endsWith('.sample'))) return;
  if (!entry.isFolder || depth > MAX_HOOK_DEPTH) {
    if (!folder.isOriginal(name, entry)) await folder.setAside(name, top);
    return;
  }
  await inGitFolder(context, path, async (hooks) => {
    const names = await readdir(hooks.held, 'latin1').catch(unlessOutOfReach);
    if (!names) return keepOriginal(folder, name);
    for (const each of names) await checkHooks(context, top, hooks, each, depth + 1);
  });
}

/** `git rebase --continue` runs the commands in its list, and a strategy with a slash is a program in the work tree. */
async function checkPausedWork(context: Sweep, { path }: GitFolder): Promise<void> {
  const lists: [folder: string, name: string, runs: RegExp][] = [
    ['rebase-merge', 'git-rebase-todo', TODO_COMMAND],
    ['rebase-merge', 'strategy', /\//],
    ['rebase-apply', 'strategy', /\//],
    ['sequencer', 'todo', TODO_COMMAND],
    ['sequencer', 'opts', /\//],
  ];
  for (const [parent, name, runs] of lists) {
    await inGitFolder(context, join(path, parent), async (folder) => {
      const entry = await folder.read(name);
      if (!entry || folder.isOriginal(name, entry)) return;
      if (entry.text === undefined) return folder.setAside(name);
      const known = new Set(folder.originalOf(name, entry)?.text?.split('\n'));
      const lines = entry.text.split('\n');
      const kept = lines.filter((line) => known.has(line) || !runs.test(line));
      if (kept.length < lines.length) await folder.rewrite(name, entry, kept.join('\n'), 'commands');
    });
  }
}
