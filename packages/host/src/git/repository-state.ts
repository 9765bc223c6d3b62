import { constants, copyFile, lstat, mkdir, open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { unlessMissing } from '../missing.ts';
import { inRealDirectory, pathThrough } from '../real-directory.ts';
import { GitError, runGit } from './run.ts';

const { COPYFILE_FICLONE, O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = constants;

/**
 * Copies `from/.git`, if it is a real directory, and runs nothing from it. Links and the list of linked work trees stay
 * behind, since they lead back to the source, and so do locks, which nobody would release. `from` is a real path.
 */
export async function copyRepositoryState(from: string, to: string): Promise<void> {
  const [source, target] = [join(from, '.git'), join(to, '.git')];
  if (!(await lstat(source).catch(unlessMissing))?.isDirectory()) return;
  if (await lstat(target).catch(unlessMissing)) {
    throw new ProtocolError('INVALID_STATE', `${to} is a repository already. Copy into a new directory.`);
  }
  await mkdir(to, { recursive: true, mode: 0o700 });
  await inRealDirectory(source, (held) => copyFolder(held, target, 'worktrees'));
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
  const entries = (await readdir(source, { withFileTypes: true }).catch(unlessMissing)) ?? [];
  // Objects go last: if a commit is made meanwhile, no copied ref then names an object that was missed.
  entries.sort((a, b) => Number(a.name === 'objects') - Number(b.name === 'objects'));
  for (const entry of entries) {
    if (entry.name === except || entry.name.endsWith('.lock')) continue;
    if (entry.isDirectory() || entry.isFile())
      await copyEntry(join(source, entry.name), join(target, entry.name));
  }
}

/** It may have become a link or a FIFO since it was listed, so only what was opened is judged and read. */
async function copyEntry(original: string, copy: string): Promise<void> {
  const handle = await open(original, O_RDONLY | O_NOFOLLOW | O_NONBLOCK).catch((error) =>
    error.code === 'ELOOP' ? undefined : unlessMissing(error),
  );
  if (!handle) return;
  try {
    const [stats, held] = [await handle.stat(), pathThrough(handle.fd, original)];
    if (stats.isDirectory()) await copyFolder(held, copy);
    else if (stats.isFile()) await copyFile(held, copy, COPYFILE_FICLONE).catch(unlessMissing);
  } finally {
    await handle.close();
  }
}
