import { GitError, runGit } from '../git/run.ts';

/** Whether the commit is in the history of what is checked out, or of the default branch. Only for a clone in which nothing has run. */
export async function isInHistory(clone: string, commit: string, signal: AbortSignal): Promise<boolean> {
  for (const tip of ['HEAD', 'refs/remotes/origin/HEAD']) {
    try {
      await runGit(['merge-base', '--is-ancestor', commit, tip], { cwd: clone, signal });
      return true;
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
    }
  }
  return false;
}

/** After the files' times have changed, or git's plumbing would call each of them modified. Only for a config that git wrote. */
export async function refreshIndex(clone: string, signal: AbortSignal): Promise<void> {
  await runGit(['update-index', '-q', '--ignore-submodules', '--unmerged', '--refresh'], {
    cwd: clone,
    signal,
  });
}
