import { lstat, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { copyEntry } from '../copy-entry.ts';
import { unlessMissing } from '../missing.ts';
import { inRealDirectory } from '../real-directory.ts';
import { onDisk } from '../snapshots/raw-paths.ts';
import { type Entry, type Selection, walk } from '../walk.ts';
import { GitError, runGit } from './run.ts';

/** What cannot be read in a `.git` is of no use to git either. */
export const ALL_THAT_IS_READABLE: Selection = { includes: () => true, onOmitted: () => {} };

/** Copies `from/.git` as it is now, if it is a real directory, and runs nothing from it. `from` is a real path. */
export async function copyRepositoryState(from: string, to: string): Promise<void> {
  if (!(await hasRepository(from))) return;
  if (await lstat(join(to, '.git')).catch(unlessMissing)) {
    throw new ProtocolError('INVALID_STATE', `${to} is a repository already. Copy into a new directory.`);
  }
  const target = join(to, '.git');
  await inRealDirectory(from, () => mkdir(target, { recursive: true, mode: 0o700 }));
  await visitRepository(from, (entry) => copyEntry(entry, onDisk(target, entry.path), ALL_THAT_IS_READABLE));
  await detachRepository(target);
}

export async function hasRepository(workspace: string): Promise<boolean> {
  return (await lstat(join(workspace, '.git')).catch(() => undefined))?.isDirectory() ?? false;
}

/**
 * Visits the files and folders of `workspace/.git`. Links and the list of linked work trees are passed over, since they
 * lead back to the source, and so are locks, which nobody would release.
 */
export function visitRepository(
  workspace: string,
  visit: (entry: Entry) => Promise<unknown>,
  isWanted: (path: string) => boolean = () => true,
): Promise<void> {
  return inRealDirectory(workspace, async (held) => {
    // Objects go last: if a commit is made meanwhile, no ref then names an object that was missed.
    for (const wantsObjects of [false, true]) {
      const includes = (path: string): boolean =>
        path !== 'worktrees' &&
        !path.endsWith('.lock') &&
        /^objects(\/|$)/.test(path) === wantsObjects &&
        isWanted(path);
      for await (const entry of walk(join(held, '.git'), { ...ALL_THAT_IS_READABLE, includes }))
        if (!entry.stats.isSymbolicLink()) await visit(entry);
    }
  });
}

/** With `core.worktree`, git in the copy would work on the files of the source. */
export async function detachRepository(gitDirectory: string): Promise<void> {
  for (const file of ['config', 'config.worktree']) {
    await runGit(['config', '--file', join(gitDirectory, file), '--unset-all', 'core.worktree'], {}).catch(
      (error) => {
        // Git fails when it is not set.
        if (!(error instanceof GitError)) throw error;
      },
    );
  }
}
