import type { SessionHost } from '@harness-runtime/core';
import { type Directories, followMove } from './moved-home.ts';
import { type Move, rewriteHistory } from './rewrite-history.ts';

const TIME_LIMIT_MS = 60_000;

/** Where a harness's history names the workspace or the home. Every path is under the home. */
export interface Relocation {
  /** Globs of JSON or JSON Lines files, or of files that hold only the workspace's path. */
  files?: readonly string[];
  /** A SQLite database. */
  database?: string;
  /** The folder that it names after a workspace. */
  folder?(workspace: string): string;
}

/** Makes a harness's history fit the place that its conversation is now in. It answers as `followMove` does. */
export function relocate(host: SessionHost, relocation: Relocation): Promise<boolean | undefined> {
  return followMove(host, (from) => rewrite(host, from, relocation));
}

/** An agent wrote these files, so they are opened by a process that is confined as the agent is. */
async function rewrite(host: SessionHost, from: Directories, relocation: Relocation): Promise<void> {
  const { files = [], database, folder } = relocation;
  if (files.length === 0 && !database && !folder) return;
  const { workspace, home } = host;
  const folders = folder && { from: folder(from.workspace), to: folder(workspace) };
  const child = await host.spawn({
    command: process.execPath,
    args: ['--no-warnings', '-e', `(${rewriteHistory})()`],
  });
  const timer = setTimeout(() => void child.kill(), TIME_LIMIT_MS);
  child.write(JSON.stringify({ from, to: { workspace, home }, files, database, folders } satisfies Move));
  child.endInput();
  const { exitCode, stderrTail } = await child.exited;
  clearTimeout(timer);
  if (exitCode !== 0) throw new Error(`The history could not be moved: ${stderrTail}`);
}
