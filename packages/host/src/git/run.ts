import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { ProtocolError } from '@harness-runtime/protocol';
import pLimit from 'p-limit';
import { allowListed, type Environment, findProgram } from '../environment.ts';
import type { Launch } from '../launch.ts';
import { closed, startChild } from '../launcher/start-child.ts';
import { watchForStall } from './stall.ts';

export const GIT_TIME_LIMIT_MS = 10 * 60_000;
export const GIT_STALL_MS = 5000;
const MAX_STDERR_BYTES = 1024 * 1024;

/** A thousand executions that end together must not start a thousand processes. */
const withinProcessLimit = pLimit(64);
/** Apart, so that slow remotes hold up no snapshot. */
const withinRemoteLimit = pLimit(64);

export interface GitReach {
  /** The real paths of directories that agents can write. */
  reads: readonly string[];
  /** An existing directory that no agent can write. */
  writes: string;
  /** The real path of a directory that agents can write, and git may too. */
  changes?: string | undefined;
}

/** Turns a launch of git into one that sees only `reach`, and what every harness may read. */
export type GitSandbox = (launch: Launch, reach: GitReach) => Promise<Launch>;

export interface GitOptions {
  confined?: (GitReach & { sandbox: GitSandbox }) | undefined;
  cwd?: string;
  env?: Environment;
  config?: Readonly<Record<string, string>>;
  input?: Uint8Array;
  signal?: AbortSignal | undefined;
  /** `Infinity` suits a command whose pace is set by its reader. */
  timeLimitMs?: number;
  /** For a command that has no cause to wait. It is stopped once it has done nothing for this long. */
  stallMs?: number;
  /** Whether it waits for another repository. */
  isRemote?: boolean;
  maxOutputBytes?: number;
}

export class GitError extends ProtocolError {
  readonly reason: string;

  constructor(command: string | undefined, reason: string) {
    super('INTERNAL_ERROR', `git ${command} failed: ${reason}`);
    this.reason = reason;
  }
}

/** For `catch`, where a failure of git means that there is no such thing. */
export function unlessGitFails(error: unknown): undefined {
  if (!(error instanceof GitError)) throw error;
}

export async function findGit(): Promise<string> {
  const git = await findProgram('git', process.env.PATH);
  if (git) return git;
  throw new ProtocolError(
    'PROVIDER_UNAVAILABLE',
    "Snapshots and clones need git, which is not on the server's PATH. Install git 2.32 or later.",
  );
}

export async function runGit(
  args: readonly string[],
  options: GitOptions,
): Promise<{ stdout: Buffer; stderr: Buffer }> {
  const launch = await launchOf(args, options);
  return (options.isRemote ? withinRemoteLimit : withinProcessLimit)(async () => {
    const { stdout, finished } = await startGit(launch, args[0], options);
    const [output, stderr] = await Promise.all([
      buffer(upTo(stdout, args[0], options.maxOutputBytes)),
      finished,
    ]);
    return { stdout: output, stderr };
  });
}

/** To leave the loop closes the pipe, which ends git. */
async function* upTo(
  stdout: Readable,
  command: string | undefined,
  maxBytes = Infinity,
): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of stdout) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new GitError(command, `its output is over ${maxBytes / 2 ** 20} MiB.`);
    yield chunk;
  }
}

/** Starts on the first read. A failure is thrown after the output, so a cut is never taken for the end. */
export async function* streamGit(args: readonly string[], options: GitOptions): AsyncGenerator<Buffer> {
  const { stdout, finished } = await startGit(await launchOf(args, options), args[0], {
    ...options,
    timeLimitMs: Infinity,
  });
  // A reader that leaves early closes the pipe, which ends git with a failure that concerns nobody.
  finished.catch(() => {});
  yield* stdout;
  await finished;
}

async function launchOf(args: readonly string[], options: GitOptions): Promise<Launch> {
  const { cwd = '/', confined } = options;
  const launch = { program: await findGit(), args, cwd, env: environment(options) };
  return confined ? confined.sandbox(launch, confined) : launch;
}

async function startGit(
  launch: Launch,
  command: string | undefined,
  options: GitOptions,
): Promise<{ stdout: Readable; finished: Promise<Buffer> }> {
  const { input, signal, stallMs, timeLimitMs = GIT_TIME_LIMIT_MS } = options;
  signal?.throwIfAborted();
  // A session of its own has no terminal to prompt on, and ends together with its transport helpers.
  const child = await startChild(launch).catch((error) => {
    if (error.code !== 'EMFILE' && error.code !== 'ENFILE')
      throw error.syscall?.startsWith('spawn') ? new GitError(command, error.message) : error;
    throw new ProtocolError(
      'INTERNAL_ERROR',
      'Could not start git: the server has run out of file descriptors.',
    );
  });
  child.stdin.end(input ?? '');

  const stderr: Buffer[] = [];
  let room = MAX_STDERR_BYTES;
  child.stderr.on('data', (chunk: Buffer) => {
    if (room > 0) stderr.push(chunk);
    room -= chunk.length;
  });

  let stoppedBy: unknown;
  const stop = (reason: unknown): void => {
    stoppedBy ??= reason;
    try {
      process.kill(-child.pid, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  };
  const abort = (): void => stop(signal?.reason);
  const expire = (): void =>
    stop(new ProtocolError('LIMIT_EXCEEDED', `git ${command} was stopped after ${timeLimitMs / 1000} s.`));
  const timer = Number.isFinite(timeLimitMs) ? setTimeout(expire, timeLimitMs) : undefined;
  const stall = (): void =>
    stop(
      new ProtocolError(
        'LIMIT_EXCEEDED',
        `git ${command} was stopped, since it waited for a file that gave nothing. Remove any FIFO that is named .gitignore or .gitattributes, or that lies in a .git.`,
      ),
    );
  const unwatch = stallMs ? watchForStall(child.pid, stallMs, stall) : undefined;
  signal?.addEventListener('abort', abort);
  if (signal?.aborted) abort();

  const finished = closed(child)
    .then(({ exitCode, signal: killedBy }) => {
      const said = Buffer.concat(stderr);
      if (exitCode === 0) return said;
      const reason = said.toString().trim().slice(-2000) || `it ended with ${exitCode ?? killedBy}`;
      throw stoppedBy ?? new GitError(command, reason);
    })
    .finally(() => {
      clearTimeout(timer);
      unwatch?.();
      signal?.removeEventListener('abort', abort);
    });
  return { stdout: child.stdout, finished };
}

/** With no HOME and no inherited `GIT_` variable, git knows only what is set here. */
function environment({ env, config }: GitOptions): Environment {
  const settings = Object.entries({ 'core.hooksPath': '/dev/null', 'gc.auto': '0', ...config });
  return {
    ...allowListed(process.env),
    LC_ALL: 'C',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_ATTR_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_ALLOW_PROTOCOL: '',
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
    ...env,
  };
}
