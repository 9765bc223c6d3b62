import { mkdir, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Conversation, ProtocolError } from '@harness-runtime/protocol';
import { removeDirectory } from '../directories.ts';
import { type Remote, withConnection } from './remote.ts';
import { GIT_TIME_LIMIT_MS, GitError, type GitOptions, runGit, unlessGitFails } from './run.ts';
import { checkRef, parseSource } from './source.ts';
import { type AdmitSubmodule, cloneSubmodules } from './submodules.ts';

type Git = (...args: string[]) => Promise<string>;

interface CloneOptions {
  signal?: AbortSignal | undefined;
  /** With it, submodules are cloned too. */
  admitSubmodule?: AdmitSubmodule | undefined;
}

/**
 * Makes a clone that shares nothing with its source, and runs nothing from it. `destination` must be empty or absent,
 * and is left empty on failure.
 */
export async function cloneRepository(
  { ref, ...remote }: Remote & { ref?: string | undefined },
  destination: string,
  { signal, admitSubmodule }: CloneOptions = {},
): Promise<NonNullable<Conversation['git']>> {
  const { url } = parseSource(remote.url, remote.credentials);
  if (ref !== undefined) checkRef(ref);
  const cwd = resolve(destination);
  await mkdir(cwd, { recursive: true, mode: 0o700 });
  if ((await readdir(cwd)).length > 0) {
    throw new ProtocolError('INVALID_STATE', `Cannot clone into ${cwd}, which is not empty.`);
  }

  const deadline = performance.now() + GIT_TIME_LIMIT_MS;
  const optionsIn = (directory: string): GitOptions => ({
    cwd: directory,
    signal,
    timeLimitMs: Math.max(1, deadline - performance.now()),
    // A push reads the refs as files.
    env: { GIT_TEMPLATE_DIR: '', GIT_DEFAULT_REF_FORMAT: 'files' },
  });
  const here: Git = async (...args) => (await runGit(args, optionsIn(cwd))).stdout.toString().trim();
  try {
    await withConnection(remote, async (connection) => {
      const git: Git = (...args) => connection.git(cwd, args, optionsIn(cwd));
      const checkout = ref === undefined ? [] : ['--no-checkout'];
      // What setup changed in a tracked file is never committed, and must not stand in the way of a rebase.
      await git(
        'clone',
        '--quiet',
        '--no-local',
        '--config=rebase.autoStash=true',
        ...checkout,
        '--',
        url,
        '.',
      );
      if (ref !== undefined) await checkOut(git, ref);
    });
    const [baseCommit, at] = await Promise.all([
      commitOf(here, 'HEAD'),
      ref ?? here('branch', '--show-current'),
    ]);
    if (admitSubmodule) await cloneSubmodules(cwd, url, { admit: admitSubmodule, optionsIn });
    return { url, ...(at && { ref: at }), ...(baseCommit && { baseCommit }) };
  } catch (error) {
    for (const name of await readdir(cwd).catch(() => [])) await removeDirectory(join(cwd, name));
    const reason = explain(error);
    if (reason === undefined) throw error;
    const what = ref === undefined ? url : `${url} at ${ref}`;
    throw new ProtocolError('VALIDATION_ERROR', `Could not clone ${what}: ${reason}`);
  }
}

function commitOf(git: Git, name: string): Promise<string | undefined> {
  return git('rev-parse', '--quiet', '--verify', `${name}^{commit}`).catch(unlessGitFails);
}

async function checkOut(git: Git, ref: string): Promise<void> {
  const branch = ref.replace(/^refs\/heads\//, '');
  const upstream = `refs/remotes/origin/${branch}`;
  if (branch !== 'HEAD' && (await commitOf(git, upstream))) {
    await git('checkout', '--quiet', '--force', '--track', '-B', branch, upstream, '--');
    return;
  }
  const commit = await commitOf(git, ref);
  // A clone brings branches and tags only, so a ref such as that of a pull request is asked for by name.
  if (!commit) await git('fetch', '--quiet', '--no-recurse-submodules', '--', 'origin', ref);
  await git('checkout', '--quiet', '--force', '--detach', commit ?? 'FETCH_HEAD', '--');
}

function explain(error: unknown): string | undefined {
  if (error instanceof GitError) return error.reason;
  if (!(error instanceof ProtocolError) || error.code !== 'LIMIT_EXCEEDED') return undefined;
  return `it took more than ${GIT_TIME_LIMIT_MS / 60_000} minutes. Clone it to the server and give that path.`;
}
