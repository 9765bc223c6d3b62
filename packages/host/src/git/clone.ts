import { mkdir, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Conversation, ProtocolError } from '@harness-runtime/protocol';
import { removeDirectory } from '../directories.ts';
import { openPublicProxy } from '../network/public-proxy.ts';
import { GIT_TIME_LIMIT_MS, GitError, type GitSandbox, runGit } from './run.ts';
import { type Credentials, checkRef, parseSource } from './source.ts';

const LEADS_TO_PRIVATE =
  'it leads to a private address. The operator can add its host to workspaces.gitHosts.';

type Git = (...args: string[]) => Promise<string>;

interface CloneOptions {
  signal?: AbortSignal | undefined;
  /** For a local source, given by its real path: git reads only that and `roots`, which are real paths too. */
  within?: { sandbox: GitSandbox; roots: readonly string[] } | undefined;
  /** For an https source: git connects to no private address, whatever it is redirected to. */
  isPublicOnly?: boolean | undefined;
}

/**
 * Makes a clone that shares nothing with its source, and runs nothing from it. Without `within`, a local source can
 * lead git to any repository on the machine. `destination` must be empty or absent, and is left empty on failure.
 */
export async function cloneRepository(
  { url, ref, credentials }: { url: string; ref?: string | undefined; credentials?: Credentials | undefined },
  destination: string,
  { signal, within, isPublicOnly }: CloneOptions = {},
): Promise<NonNullable<Conversation['git']>> {
  const source = parseSource(url, credentials);
  if (ref !== undefined) checkRef(ref);
  const cwd = resolve(destination);
  await mkdir(cwd, { recursive: true, mode: 0o700 });
  if ((await readdir(cwd)).length > 0) {
    throw new ProtocolError('INVALID_STATE', `Cannot clone into ${cwd}, which is not empty.`);
  }

  const confined = within && { sandbox: within.sandbox, reads: [...within.roots, source.url], writes: cwd };
  const proxy = isPublicOnly ? await openPublicProxy() : undefined;
  const deadline = performance.now() + GIT_TIME_LIMIT_MS;
  const git: Git = async (...args) => {
    const timeLimitMs = Math.max(1, deadline - performance.now());
    const config = { ...source.config, 'maintenance.auto': 'false' };
    const options = { env: { ...source.env, ...proxy?.env }, config, cwd, confined, signal, timeLimitMs };
    const { stdout } = await runGit(args, options);
    return stdout.toString().trim();
  };
  try {
    const checkout = ref === undefined ? [] : ['--no-checkout'];
    await git('clone', '--quiet', '--no-local', '--template=', ...checkout, '--', source.url, '.');
    if (ref !== undefined) await checkOut(git, ref);
    const [baseCommit, at] = await Promise.all([
      commitOf(git, 'HEAD'),
      ref ?? git('branch', '--show-current'),
    ]);
    return { url: source.url, ...(at && { ref: at }), ...(baseCommit && { baseCommit }) };
  } catch (error) {
    for (const name of await readdir(cwd).catch(() => [])) await removeDirectory(join(cwd, name));
    const reason = proxy?.hasRefused() ? LEADS_TO_PRIVATE : explain(error);
    if (reason === undefined) throw error;
    const what = ref === undefined ? source.url : `${source.url} at ${ref}`;
    throw new ProtocolError('VALIDATION_ERROR', `Could not clone ${what}: ${reason}`);
  } finally {
    proxy?.close();
  }
}

function commitOf(git: Git, name: string): Promise<string | undefined> {
  return git('rev-parse', '--quiet', '--verify', `${name}^{commit}`).catch((error: unknown) => {
    if (error instanceof GitError) return undefined;
    throw error;
  });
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
