import type { Socket } from 'node:net';
import type { Host } from '@harness-runtime/core';
import type { NetworkSetting } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { removeDirectory } from './directories.ts';
import { enter } from './enter.ts';
import type { Environment } from './environment.ts';
import { exec } from './exec.ts';
import { sweepForDeadServers } from './git/guard/crash-cover.ts';
import type { Repository } from './git/repository.ts';
import type { GitSandbox } from './git/run.ts';
import type { GitAuthor } from './git/settings.ts';
import { createHostContext } from './host-context.ts';
import { useLauncher } from './launcher/start-child.ts';
import type { LimitReport } from './limits/report.ts';
import { reapMarkedOrphans } from './marker.ts';
import type { Sandbox } from './sandbox/sandbox.ts';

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
  /** @internal Starts processes from a small one of its own, which spares the event loop. For a server. */
  usesLauncher?: boolean | undefined;
  /** How long `exec` waits for a command. The default is 30 seconds. */
  execTimeoutMs?: number | undefined;
  /** From `openSandbox`. It confines every process of `enter` and `exec`. */
  sandbox?: Sandbox | undefined;
}

export interface LocalHost extends Host {
  /** @internal Present with a sandbox. Pass it to `openSnapshots` and `cloneRepository`. */
  readonly gitSandbox: GitSandbox | undefined;
  /** @internal The option `git`. */
  readonly gitAuthor: GitAuthor | undefined;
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
  /** @internal Throws FORBIDDEN unless an environment may ask for this network, and this host can enforce it. */
  admitSetupNetwork(wanted: NetworkSetting): void;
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
  const { sandbox } = options;
  const context = createHostContext(options);
  const { realDataDir, workspaces, limiter, scopes } = context;
  const releaseLauncher = options.usesLauncher ? useLauncher() : undefined;
  return {
    sandbox: sandbox && { mayReach: sandbox.mayReach, hasReadOnlyScopes: true },
    servesTools: true,
    gitAuthor: options.git,
    gitSandbox: sandbox && (async (launch, reach) => sandbox.confineGit(await realDataDir(), launch, reach)),
    exec: (command) => exec(context, command),
    enter: (scope) => enter(context, scope),
    ...workspaces,
    hiddenIn: async (workspace) => sandbox?.hiddenIn(await realDataDir(), workspace) ?? (() => false),
    async removeConversation(conversationId) {
      await Promise.all(scopes.of(conversationId).map((scope) => scopes.close(scope)));
      await removeDirectory(workspaces.conversationDirectory(conversationId));
    },
    admitSetupNetwork(wanted) {
      if (sandbox || wanted === 'open') return sandbox?.admitSetupNetwork(wanted);
      const message =
        'Only a sandbox can limit the network of setup, and there is none (sandbox.mode). Leave network out.';
      throw new ProtocolError('FORBIDDEN', message, { details: { setting: 'sandbox.mode' } });
    },
    backgroundPrograms: () => scopes.all().flatMap((scope) => scope.backgroundPrograms()),
    describeLimits: async () => (await limiter?.describe()) ?? [],
    loopbackOf(conversationId) {
      const scope = scopes.of(conversationId).at(-1);
      return scope && (scope.confinement?.bridge.connect ?? 'shared');
    },
    containment: async () => (await context.containment()).kind,
    async reapOrphans() {
      const count = await reapMarkedOrphans(await realDataDir());
      await sweepForDeadServers(context.dataDir);
      return count;
    },
    async close() {
      await Promise.all([scopes.closeAll(), sandbox?.release()]);
      await limiter?.close();
      releaseLauncher?.();
    },
  };
}
