import { isUtf8 } from 'node:buffer';
import { type FSWatcher, watch } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { EventData } from '@harness-runtime/protocol';
import { nameWithin } from '../../paths.ts';
import type { Repository } from '../repository.ts';
import type { Records } from './git-folder.ts';
import { namedPaths } from './named-paths.ts';
import { bytesOf, fromRaw, inFolder, readEntry, toRaw } from './raw-files.ts';
import { type Survey, survey, unlockFolders } from './survey.ts';
import { sweep } from './sweep.ts';

const WATCHED = new Set(['.git', 'commondir', 'config', 'config.worktree']);
/** So that an agent which writes without pause keeps the server no busier than this. */
const PAUSE_MS = 100;
/** The clock that stamps files lags behind. */
const CLOCK_TICK_MS = 20;
const MAX_NAMED = 20;
const MAX_NAME_LENGTH = 300;

/**
 * Keeps what an agent leaves in a directory in place from being run by the user's git. Mounts cannot do that alone:
 * git must be able to make files in `.git`, and one of them, `commondir`, replaces the config and the hooks.
 */
export interface GitGuard {
  /** The repository's folders of hooks, for the sandbox to keep read-only. */
  readOnly: string[];
  /** Sweeps, unless it is closed, and tells of all that was set aside since the last call. Never rejects. */
  review(): Promise<EventData<'notice'>[]>;
  /** Sweeps for the last time. Call it once no process of the agent is left. Repeatable, and never rejects. */
  close(): Promise<void>;
}

export async function guardGit(
  { root, gitDirectory }: Repository,
  isHidden: (realPath: string) => boolean,
): Promise<GitGuard> {
  const since = Date.now() - CLOCK_TICK_MS;
  const areas = nameWithin(root, gitDirectory) === undefined ? [root, gitDirectory] : [root];
  const owns = (path: string): boolean =>
    areas.some((area) => nameWithin(toRaw(area), path) !== undefined) && !isHidden(fromRaw(path));
  const records: Records = { isLearning: true, original: new Map(), setAside: new Set() };
  const readOnly = new Set<string>();
  const named = await namedPaths(toRaw(root), toRaw(gitDirectory));
  const sweepOf = (found: Survey, isAtRest: boolean): Promise<string[]> =>
    sweep({ ...records, owns, readOnly, named, isAtRest }, found);

  const directories = await sweepOf(await survey(areas), true);
  records.isLearning = false;
  // A mount could be neither moved nor deleted, so the repositories that merely lie in the workspace get none.
  const own = directories.filter((path) => nameWithin(toRaw(gitDirectory), path) !== undefined);
  for (const path of own) if (await hasHooksFolder(path)) readOnly.add(join(path, 'hooks'));

  let failure: Error | undefined;
  let last = Promise.resolve();
  function inTurn(work: () => Promise<unknown>): Promise<void> {
    last = last.then(work).then(
      () => {},
      (error) => {
        failure = error;
      },
    );
    return last;
  }
  function sweepAll(): Promise<void> {
    return inTurn(async () => {
      failure = undefined;
      await unlockFolders(areas, since, owns);
      await sweepOf(await survey(areas), true);
    });
  }

  // An editor runs git by itself, long before the turn ends.
  const watched: Survey = { workTrees: [toRaw(root)], gitDirectories: own, links: [] };
  const stopWatching = onChange([...watched.workTrees, ...own], () => inTurn(() => sweepOf(watched, false)));
  let closing: Promise<void> | undefined;
  return {
    readOnly: [...readOnly].map(fromRaw),
    async review() {
      await (closing ?? sweepAll());
      const names = [...records.setAside].map((name) => fromRaw(name).replaceAll(`${root}/`, ''));
      records.setAside.clear();
      return noticesOf(names, failure);
    },
    close() {
      stopWatching();
      closing ??= sweepAll();
      return closing;
    },
  };
}

/** Makes the folder where a repository has none, since the agent could otherwise. */
async function hasHooksFolder(gitDirectory: string): Promise<boolean> {
  let isFolder = false;
  await inFolder(gitDirectory, async (held) => {
    if (await readEntry(held, 'commondir')) return;
    await mkdir(join(held, 'hooks')).catch(() => {});
    isFolder = (await readEntry(held, 'hooks'))?.isFolder === true;
  });
  return isFolder && isUtf8(bytesOf(gitDirectory));
}

/** Gives the way to stop. Where the system has no watch to spare, the sweep at the end of the turn does the work. */
function onChange(folders: string[], react: () => Promise<void>): () => void {
  let state: 'idle' | 'busy' | 'due' | 'stopped' = 'idle';
  function notice(): void {
    if (state === 'busy') state = 'due';
    if (state !== 'idle') return;
    state = 'busy';
    void react().then(() => setTimeout(rest, PAUSE_MS).unref());
  }
  function rest(): void {
    if (state === 'stopped') return;
    const isDue = state === 'due';
    state = 'idle';
    if (isDue) notice();
  }
  const watchers = folders.flatMap((folder): FSWatcher[] => {
    try {
      const watcher = watch(
        bytesOf(folder),
        { persistent: false },
        (_, name) => WATCHED.has(name ?? '') && notice(),
      );
      return [watcher.on('error', () => {})];
    } catch {
      return [];
    }
  });
  return () => {
    state = 'stopped';
    for (const watcher of watchers) watcher.close();
  };
}

function noticesOf(names: string[], failure: Error | undefined): EventData<'notice'>[] {
  const shown = names.slice(0, MAX_NAMED).map((name) => name.slice(0, MAX_NAME_LENGTH));
  const more = names.length > MAX_NAMED ? `; and ${names.length - MAX_NAMED} more` : '';
  return [
    names.length > 0 &&
      `Git could have run these outside the sandbox, so they were set aside: ${shown.join('; ')}${more}. Files named *.set-aside-* hold what was there.`,
    failure &&
      `Not all that the agent left for git could be checked (${failure.message}). Look at the config and hooks in .git before you run git there.`,
  ].flatMap((message) => (message ? [{ code: 'GIT_SET_ASIDE', message }] : []));
}
