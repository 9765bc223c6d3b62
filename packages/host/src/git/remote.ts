import { ProtocolError } from '@harness-runtime/protocol';
import { openPublicProxy } from '../network/public-proxy.ts';
import { GitError, type GitOptions, type GitSandbox, runGit } from './run.ts';
import { type Credentials, parseSource } from './source.ts';

const LEADS_TO_PRIVATE =
  'it leads to a private address. The operator can add its host to workspaces.gitHosts.';

/** A repository that a caller has been admitted to, and how far git may go for it. */
export interface Remote {
  url: string;
  credentials?: Credentials | undefined;
  /** For a local one, given by its real path: git reads only that and `roots`, which are real paths too. */
  within?: { sandbox: GitSandbox; roots: readonly string[] } | undefined;
  /** For an https one: git connects to no private address, whatever it is redirected to. */
  isPublicOnly?: boolean | undefined;
  /** For a local one: a push runs its hooks, and the programs that its config names. */
  isTrusted?: boolean | undefined;
}

/** A failure of git while it talked to a remote. Its `reason` holds no secret. */
export class RemoteError extends GitError {}

export interface Connection {
  /** Holds no password or token. */
  url: string;
  /** Gives the trimmed output. `directory` holds the repository, and no agent may have written its config. */
  git(directory: string, args: readonly string[], options: GitOptions): Promise<string>;
}

/** Without `within`, a local remote can lead git to any repository on the machine. */
export async function withConnection<Result>(
  remote: Remote,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const { within } = remote;
  const { url, env, config, secrets = [] } = parseSource(remote.url, remote.credentials);
  const proxy = remote.isPublicOnly ? await openPublicProxy() : undefined;

  async function git(directory: string, args: readonly string[], options: GitOptions): Promise<string> {
    const changes = args[0] === 'push' ? url : undefined;
    const { stdout } = await runGit(args, {
      ...options,
      env: { ...options.env, ...env, ...proxy?.env },
      config: { ...options.config, ...config, 'maintenance.auto': 'false' },
      confined: within && {
        sandbox: within.sandbox,
        reads: [...within.roots, url],
        writes: directory,
        changes,
      },
      isRemote: true,
    }).catch((error) => {
      if (!(error instanceof GitError)) throw error;
      // A remote may quote what it was sent.
      const said = secrets.reduce((text, secret) => text.replaceAll(secret, '***'), error.reason);
      throw new RemoteError(args[0], proxy?.hasRefused() ? LEADS_TO_PRIVATE : said);
    });
    return stdout.toString().trim();
  }

  return work({ url, git }).finally(() => proxy?.close());
}

const REFUSED =
  /Authentication failed|could not read (Username|Password)|returned error: 4(?!08|29)|HTTP 4(?!08|29)|repository .*not found|Permission (to .* )?denied|Host key verification|not appear to be a git repo|dubious ownership/i;
const UNAVAILABLE =
  /unable to access|Could not read from remote|hung up|RPC failed|early EOF|disconnect|is this a git repo|protocol error/i;

/** The refusal for a push or a fetch that failed at the remote. `undefined` if git's words show no fault of it. */
export function refusalOfRemote(what: string, { reason }: RemoteError): ProtocolError | undefined {
  const message = `Could not ${what}: ${reason}`;
  if (reason === LEADS_TO_PRIVATE) return new ProtocolError('FORBIDDEN', message);
  if (/could not read (Username|Password)/.test(reason))
    return new ProtocolError(
      'REMOTE_REFUSED',
      `Could not ${what}: it asks for a password. Give credentials.`,
    );
  if (REFUSED.test(reason)) return new ProtocolError('REMOTE_REFUSED', message);
  return UNAVAILABLE.test(reason) ? new ProtocolError('REMOTE_UNAVAILABLE', message) : undefined;
}
