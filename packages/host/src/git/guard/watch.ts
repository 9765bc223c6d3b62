import { type FSWatcher, watch } from 'node:fs';
import type { RawPath } from '../../snapshots/raw-paths.ts';
import { bytesOf } from './folder.ts';

const WATCHED = new Set(['.git', 'commondir', 'config', 'config.worktree', 'hooks']);
/** So that an agent which writes without pause keeps the server no busier than this. */
const PAUSE_MS = 100;

/**
 * Calls `react` when something that git reads changes in these folders, one call at a time. Gives the way to stop.
 * Where the system has no watch to spare, nothing is called.
 */
export function onChange(folders: readonly RawPath[], react: () => Promise<void>): () => void {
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
      const watcher = watch(bytesOf(folder), { persistent: false }, (_, name) => {
        if (folder.endsWith('/hooks') || WATCHED.has(name ?? '')) notice();
      });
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
