import { randomUUID } from 'node:crypto';
import { mkdir, realpath } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import type { Command, CommandResult, Host, HostScope, SessionHost } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { capture } from './capture.ts';
import { directoryName, ensurePrivateDirectory, removeDirectory } from './directories.ts';
import { allowListed, directTo, type Environment, findProgram } from './environment.ts';
import { sweepForDeadServers } from './git/guard/crash-cover.ts';
import { GitGuard } from './git/guard/guard.ts';
import type { Repository } from './git/repository.ts';
import type { GitSandbox } from './git/run.ts';
import type { GitAuthor } from './git/settings.ts';
import type { Containment } from './launch.ts';
import type { LimitReport } from './limits/report.ts';
import type { SessionLimits } from './limits/session-limits.ts';
import { markerContainment, reapMarkedOrphans } from './marker.ts';
import { nameWithin } from './paths.ts';
import { probePidNamespace } from './pid-namespace.ts';
import { type Place, ProcessScope } from './process-scope.ts';
import type { Confinement, Territory } from './sandbox/confinement.ts';
import type { Sandbox } from './sandbox/sandbox.ts';
import { sessionFiles } from './session-files.ts';
import { prepareHome } from './surroundings.ts';
import { hiddenNotices, readUser } from './user/user.ts';
import { conversationWorkspaces } from './workspaces.ts';

export interface LocalHostOptions {
  /** Holds every workspace and home. Made when first needed. */
  dataDir: string;
  /** An existing directory, never deleted, in which each conversation works that has no workspace of its own. */
  workspace?: string | undefined;
  /**
   * The agents work for the user who runs this process, as under `harness run`. They get the whole repository around
   * `workspace`, and that user's git settings and toolchains, but no credentials. Leave it off on a server.
   */
  asUser?: boolean | undefined;
  /** Who commits, where git knows nobody else. The default is `Harness Runtime <harness@localhost>`. */
  git?: GitAuthor | undefined;
  /** Where the allow-listed variables come from. The default is `process.env`. */
  env?: Environment | undefined;
  /** `auto` takes a PID namespace where the machine allows one. */
  containment?: 'auto' | 'marker' | undefined;
  /** @internal False holds the sandbox's limits as a server must that can have no cgroup. */
  cgroups?: boolean | undefined;
  /** How long `exec` waits for a command. The default is 30 seconds. */
  execTimeoutMs?: number | undefined;
  /** From `openSandbox`. It confines every process of `enter` and `exec`. */
  sandbox?: Sandbox | undefined;
}

export interface LocalHost extends Host {
  /** @internal Present with a sandbox. Pass it to `openSnapshots` and `cloneRepository`. */
  readonly gitSandbox: GitSandbox | undefined;
  /** @internal What `removeConversation` deletes. It may not exist yet. Its `workspace` folder is the private workspace. */
  conversationDirectory(conversationId: string): string;
  /** The real path where the conversation's processes start, and whether `bindWorkspace` chose it. */
  workspaceOf(conversationId: string): Promise<{ path: string; bound: boolean }>;
  /** @internal Tells which real paths in a workspace the sandbox hides from harnesses. Without a sandbox, none. */
  hiddenIn(workspace: string): Promise<(realPath: string) => boolean>;
  /** From now on, restarts included, the conversation works in this existing directory, which is never deleted. */
  bindWorkspace(conversationId: string, path: string): Promise<void>;
  /** @internal What `bindWorkspace` was given, as a real path. Asking makes no directory. */
  boundWorkspace(conversationId: string): Promise<string | undefined>;
  /** @internal Lets a bound conversation use the repository around its directory, or with none takes that back. */
  bindRepository(conversationId: string, repository: Repository | undefined): Promise<void>;
  /** @internal What `bindRepository` was given, as long as the directory still lies in that repository. */
  boundRepository(conversationId: string): Promise<Repository | undefined>;
  /** @internal Names the programs that agents have left running, in all sessions. */
  backgroundPrograms(): string[];
  /** @internal Says what holds each of the sandbox's limits here. */
  describeLimits(): Promise<LimitReport[]>;
  /** @internal Connects to the ports of the conversation's own loopback. Absent while it has no live session. */
  loopbackOf(conversationId: string): ((port: number) => Promise<Socket>) | 'shared' | undefined;
  /** The mechanism really in use. */
  containment(): Promise<'pid-namespace' | 'marker'>;
  /** Ends what dead servers on this data directory left running, and counts those processes. Then it checks what their agents left for git. */
  reapOrphans(): Promise<number>;
  /** Resolves once every process of every session is gone. Nothing starts afterwards. Repeatable. */
  close(): Promise<void>;
}

/** The `Host` for this machine. Call `reapOrphans` at start and `close` at shutdown. Windows is not supported. */
export function createLocalHost(options: LocalHostOptions): LocalHost {
  const dataDir = resolve(options.dataDir);
  const workspaces = conversationWorkspaces(dataDir, options.workspace);
  const { conversationDirectory, workspaceOf, boundRepository } = workspaces;
  const inherited = allowListed(options.env ?? process.env);
  const conversationOf = new Map<ProcessScope, string | undefined>();
  const guardOf = new Map<ProcessScope, GitGuard>();
  const limiter = options.sandbox?.createLimiter(options);
  let chosen: Containment | undefined;
  let probed: Promise<Containment | undefined> | undefined;
  let closed = false;

  async function realDataDir(): Promise<string> {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    return realpath(dataDir);
  }

  async function containment(): Promise<Containment> {
    if (options.containment !== 'marker') probed ??= probePidNamespace();
    chosen ??= (await probed) ?? markerContainment(await realDataDir());
    return chosen;
  }

  async function confine(own: Omit<Territory, 'dataDir' | 'inherited'>): Promise<Confinement | undefined> {
    return options.sandbox?.confine({ ...own, inherited, dataDir: await realDataDir() });
  }

  async function openScope(
    place: Place,
    confinement?: Confinement,
    conversationId?: string,
    limits?: SessionLimits,
  ): Promise<ProcessScope> {
    const scope = new ProcessScope(await containment(), place, confinement, limits);
    if (closed) {
      await Promise.all([scope.close(), options.sandbox?.release()]);
      throw new ProtocolError('PROVIDER_UNAVAILABLE', 'The host is closed and starts nothing more.');
    }
    conversationOf.set(scope, conversationId);
    return scope;
  }

  async function closeScope(scope: ProcessScope): Promise<void> {
    await scope.close();
    await guardOf.get(scope)?.close();
    guardOf.delete(scope);
    conversationOf.delete(scope);
  }

  async function exec(command: Command): Promise<CommandResult | undefined> {
    // Most probes are for a program that is not installed, and a sandbox's network costs two processes.
    if (!(await findProgram(command.command, { ...inherited, ...command.env }.PATH))) return undefined;
    const directory = join(dataDir, 'exec', randomUUID());
    let scope: ProcessScope | undefined;
    try {
      const home = await ensurePrivateDirectory(join(directory, 'home'));
      const tmp = await ensurePrivateDirectory(join(directory, 'tmp'));
      const confinement = await confine({ workspace: home, home, tmp });
      scope = await openScope({ cwd: home, env: { ...inherited, HOME: home, TMPDIR: tmp } }, confinement);
      const child = await scope.spawn(command);
      return child && (await capture(child, options.execTimeoutMs ?? 30_000));
    } finally {
      if (scope) await closeScope(scope);
      await removeDirectory(directory);
    }
  }

  async function enter({
    conversationId,
    providerId,
    gatewayUrl,
    tenant = '',
    isScratch,
    hasNoAgent,
  }: HostScope): Promise<SessionHost> {
    const directory = isScratch ? join(dataDir, 'exec', randomUUID()) : conversationDirectory(conversationId);
    const { path: workspace, bound } = isScratch
      ? { path: await ensurePrivateDirectory(join(directory, 'workspace')), bound: false }
      : await workspaceOf(conversationId);
    const isInPlace = nameWithin(await realDataDir(), workspace) === undefined;
    const user = options.asUser
      ? await readUser(isInPlace ? workspace : process.cwd(), options.env ?? process.env)
      : undefined;
    const usersRepository = isInPlace ? user?.repository : undefined;
    const repository = bound ? await boundRepository(conversationId) : usersRepository;
    const top = repository?.root ?? workspace;
    const home = await ensurePrivateDirectory(join(directory, 'home', directoryName(providerId)));
    const tmp = await ensurePrivateDirectory(join(directory, 'tmp', directoryName(providerId)));
    // Or git, in a private workspace, would find and change a repository that happens to hold the data directory.
    const ceiling = { GIT_CEILING_DIRECTORIES: await realpath(directory) };
    const loginPath = options.sandbox ? undefined : inherited.PATH;
    const tools = await prepareHome(home, { top, isInPlace, author: options.git, user, loginPath });
    const env = {
      ...inherited,
      ...directTo(gatewayUrl, inherited),
      ...tools,
      ...ceiling,
      HOME: home,
      TMPDIR: tmp,
    };
    const writable = [workspace, repository?.root ?? [], repository?.gitDirectory ?? []].flat();
    const limits = await limiter?.forSession({
      tenant,
      dataDir: await realDataDir(),
      directory: dirname(dirname(home)),
      writable,
    });
    const confinement = await confine({
      bounds: limits?.bounds,
      workspace,
      repository,
      home,
      tmp,
      gatewayUrl,
      tenant,
      hasNoAgent,
      show: user?.show,
    });
    const scope = await openScope({ cwd: workspace, env }, confinement, conversationId, limits);
    const owns = (path: string): boolean => confinement?.owns(path) ?? true;
    // With no sandbox, the agent has no need of git to run what it likes.
    const guard =
      isInPlace && confinement
        ? new GitGuard(repository ?? { root: top, gitDirectory: join(top, '.git') }, {
            dataDir: await realDataDir(),
            directory,
            canWrite: owns,
            offspring: () => scope.offspring(),
          })
        : undefined;
    if (guard) guardOf.set(scope, guard);
    await guard?.start();
    return {
      workspace,
      repositoryRoot: top === workspace ? undefined : top,
      home,
      notices: hiddenNotices([...(user?.lacks ?? []), ...(confinement?.hidden ?? [])]),
      ...sessionFiles({ workspace, top, home }, owns),
      refusalOf: confinement?.bridge.refusalOf,
      async spawn(command) {
        await confinement?.bridge.checkVariables?.(command.env ?? {});
        const child = await scope.spawn(command);
        if (child) return child;
        throw new ProtocolError(
          'PROVIDER_UNAVAILABLE',
          `${JSON.stringify(command.command)} is not installed, or not executable. Install it, or give its full path.`,
        );
      },
      backgroundPrograms: () => scope.backgroundPrograms(),
      beginTurn: async () => guard?.beginTurn(),
      endTurn: async () => [
        ...((await guard?.endTurn()) ?? []),
        ...(confinement?.bridge.takeNotices?.() ?? []),
      ],
      limits: limits && { passed: limits.passed, check: () => limits.check() },
      async close() {
        await closeScope(scope);
        if (isScratch) await removeDirectory(directory);
      },
    };
  }

  const { sandbox } = options;
  return {
    sandbox: sandbox && { mayReach: sandbox.mayReach },
    gitSandbox: sandbox && (async (launch, reach) => sandbox.confineGit(await realDataDir(), launch, reach)),
    exec,
    enter,
    ...workspaces,
    hiddenIn: async (workspace) => sandbox?.hiddenIn(await realDataDir(), workspace) ?? (() => false),
    async removeConversation(conversationId) {
      const scopes = [...conversationOf].filter(([, id]) => id === conversationId);
      await Promise.all(scopes.map(([scope]) => closeScope(scope)));
      await removeDirectory(conversationDirectory(conversationId));
    },
    backgroundPrograms: () => [...conversationOf.keys()].flatMap((scope) => scope.backgroundPrograms()),
    describeLimits: async () => (await limiter?.describe()) ?? [],
    loopbackOf(conversationId) {
      const [scope] = [...conversationOf].findLast(([, id]) => id === conversationId) ?? [];
      return scope && (scope.confinement?.bridge.connect ?? 'shared');
    },
    containment: async () => (await containment()).kind,
    async reapOrphans() {
      const count = await reapMarkedOrphans(await realDataDir());
      await sweepForDeadServers(dataDir);
      return count;
    },
    async close() {
      closed = true;
      await Promise.all([...[...conversationOf.keys()].map(closeScope), sandbox?.release()]);
      await limiter?.close();
    },
  };
}
