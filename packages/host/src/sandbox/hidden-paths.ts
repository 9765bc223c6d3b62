import { existsSync, type FSWatcher, lstatSync, watch } from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { HostProcess } from '@harness-runtime/core';
import { stat } from '../look-ups.ts';
import { followLinks } from '../paths.ts';
import type { View } from './view.ts';

/** Each is a mount, and bubblewrap takes only so many. */
const MAX_NEIGHBOURS = 500;
const POLL_MS = 20;

/** A hidden path that is in sight as soon as somebody makes or replaces it. */
export interface Exposed {
  path: string;
  /** Of what was masked there, if anything was. */
  identity: string | undefined;
}

/**
 * A mask sticks to a file and not to its name. So a read-only folder around a hidden file is rebuilt from its other
 * entries, and then never gains that name. Gives the paths for which that cannot be done, as in a workspace.
 */
export async function keepHidden(view: View, hidden: readonly string[]): Promise<Exposed[]> {
  const files: Exposed[] = [];
  for (const given of hidden) {
    const path = await followLinks(given, '/').catch(() => given);
    const identity = identityOf(path);
    const stats = await stat(path).catch(() => undefined);
    if (stats) view.set(path, stats.isDirectory() ? 'masked' : 'masked-file');
    if (!stats?.isDirectory()) files.push({ path, identity });
  }
  for (const { path } of files) await rebuild(view, nearestFolder(path));
  return files.filter(({ path }) => view.shows(nearestFolder(path)));
}

/** Ends the process once one of these paths has come into its sight. The next process has it masked. */
export function stopOnExposure(child: HostProcess, exposed: readonly Exposed[]): HostProcess {
  let reason = '';
  const stops = exposed.map((each) =>
    watchName(each, () => {
      reason = `\nThe sandbox was stopped, since the hidden path ${each.path} was made or replaced. Send the task again.`;
      void child.kill();
    }),
  );
  const exited = child.exited.then((exit) => {
    for (const stop of stops) stop();
    return { ...exit, stderrTail: exit.stderrTail + reason };
  });
  return { ...child, exited };
}

async function rebuild(view: View, folder: string): Promise<void> {
  if (view.accessTo(folder) !== 'read') return;
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => undefined);
  if (!entries || entries.length > MAX_NEIGHBOURS) return;
  const shown = entries.filter(({ name }) => view.shows(join(folder, name)));
  view.set(folder, 'partly-masked');
  for (const entry of shown) {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) view.link(path, await readlink(path));
    else view.show(path);
  }
}

function watchName({ path, identity }: Exposed, onExposed: () => void): () => void {
  let watcher: FSWatcher | undefined;
  let timer: NodeJS.Timeout | undefined;
  function look(): void {
    const earlier = watcher;
    clearTimeout(timer);
    try {
      // The folders on the way may come and go too.
      watcher = watch(nearestFolder(path), { persistent: false }, look).on('error', look);
    } catch {
      // An editor may have taken all the watches that the kernel gives a user.
      timer = setTimeout(look, POLL_MS).unref();
    }
    earlier?.close();
    const now = identityOf(path);
    if (now !== undefined && now !== identity) onExposed();
  }
  look();
  return () => {
    clearTimeout(timer);
    watcher?.close();
  };
}

function identityOf(path: string): string | undefined {
  try {
    const { ino, birthtimeMs } = lstatSync(path);
    return `${ino} ${birthtimeMs}`;
  } catch {
    return undefined;
  }
}

function nearestFolder(path: string): string {
  return existsSync(dirname(path)) ? dirname(path) : nearestFolder(dirname(path));
}
