import { constants, copyFile, lstat, mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { GitError, runGit } from './run.ts';

/**
 * Copies `from/.git`, if it is a real directory, and runs nothing from it. Links and the list of linked work trees stay
 * behind, since they lead back to the source, and so do locks, which nobody would release.
 */
export async function copyRepositoryState(from: string, to: string): Promise<void> {
  const [source, target] = [join(from, '.git'), join(to, '.git')];
  if (!(await lstat(source).catch(unlessGone))?.isDirectory()) return;
  if (await lstat(target).catch(unlessGone)) {
    throw new ProtocolError('INVALID_STATE', `${to} is a repository already. Copy into a new directory.`);
  }
  await mkdir(to, { recursive: true, mode: 0o700 });
  await copyFolder(source, target, 'worktrees');
  // With this setting, git in the copy would work on the files of the source. Git fails when it is not set.
  for (const file of ['config', 'config.worktree']) {
    await runGit(['config', '--file', join(target, file), '--unset-all', 'core.worktree'], {}).catch(
      (error) => {
        if (!(error instanceof GitError)) throw error;
      },
    );
  }
}

async function copyFolder(source: string, target: string, except?: string): Promise<void> {
  await mkdir(target);
  const entries = (await readdir(source, { withFileTypes: true }).catch(unlessGone)) ?? [];
  // Objects go last: if a commit is made meanwhile, no copied ref then names an object that was missed.
  entries.sort((a, b) => Number(a.name === 'objects') - Number(b.name === 'objects'));
  for (const entry of entries) {
    if (entry.name === except || entry.name.endsWith('.lock')) continue;
    const [original, copy] = [join(source, entry.name), join(target, entry.name)];
    if (entry.isDirectory()) await copyFolder(original, copy);
    else if (entry.isFile()) await copyFile(original, copy, constants.COPYFILE_FICLONE).catch(unlessGone);
  }
}

function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}
