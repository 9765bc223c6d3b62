import type { EventData, Json, SkillFile, Tool } from '@harness-runtime/protocol';
import type { Pace } from './pace.ts';
import type { McpServer, ToolOutcome } from './provider.ts';

/** The machine as the core and providers see it. Environment, isolation and teardown live behind it. */
export interface Host {
  /** Present when every process that it starts is confined to its conversation. */
  readonly sandbox?:
    | { mayReach(url: string): boolean /** It honours `HostScope.isReadOnly`. */; hasReadOnlyScopes?: true }
    | undefined;
  /** Its sessions have `serveTools`. */
  readonly servesTools?: boolean | undefined;
  /** Runs a short command outside any conversation. Resolves `undefined` when the program is not installed. */
  exec(command: Command): Promise<CommandResult | undefined>;
  /** Prepares the directories of one provider in one conversation. They keep their contents between calls. */
  enter(scope: HostScope): Promise<SessionHost>;
  /** Deletes what the host made for a conversation. A directory that the user supplied is left alone. */
  removeConversation(conversationId: string): Promise<void>;
}

/** As `sandbox.network` is written. */
export type NetworkSetting = 'public' | 'open' | 'none' | readonly string[];

export interface HostScope {
  conversationId: string;
  providerId: string;
  /** Whose conversation it is, so that a host can share the machine fairly among tenants. */
  tenant?: string | undefined;
  /** The model gateway, or with none the provider's own endpoint. It stays reachable at this URL whatever the network rule. */
  gatewayUrl?: string | undefined;
  /** No process of the session may change the workspace, or the repository that holds it. */
  isReadOnly?: boolean | undefined;
  /** @internal For an environment's setup, whose home every provider's agent later gets the tools from. */
  setup?: { network: NetworkSetting | undefined } | undefined;
  /** @internal Asks for an empty workspace and home of their own, which closing the session's host deletes. */
  isScratch?: boolean | undefined;
  /** @internal The session is not expected to start a process, so nothing costly need be set up ahead for one. */
  hasNoAgent?: boolean | undefined;
  /** @internal For the agent's traffic that passes through this process. */
  pace?: Pick<Pace, 'spend'> | undefined;
}

/** One session's share of the machine. */
export interface SessionHost {
  /** Real, absolute path where processes start. Every provider of the conversation shares it. */
  readonly workspace: string;
  /** The top of the git repository, when the workspace is a subfolder of one that the agent can see whole. */
  readonly repositoryRoot?: string | undefined;
  /** Real, absolute path of the processes' HOME. It is private to this provider in this conversation. */
  readonly home: string;
  /** What the user should know about this session's surroundings. The first turn of the session logs them. */
  readonly notices?: readonly EventData<'notice'>[] | undefined;
  /** Replaces a file under `home`, making its folders, readable by the owner alone. Gives its absolute path. */
  writeFile(relativePath: string, content: string): Promise<string>;
  /** Replaces a whole folder under `home` with these files, whatever was there. Gives its absolute path. */
  writeFolder(relativePath: string, files: readonly SkillFile[]): Promise<string>;
  /**
   * Names the file that a path really leads to, following links: relative when it lies inside the workspace
   * (`.` for the workspace itself), absolute otherwise. The file need not exist. Policy is judged on this name.
   */
  locate(path: string): Promise<string>;
  /**
   * Reads at most the last `maxBytes` of a file that an agent may have placed. Resolves `undefined` unless the path,
   * which starts at the workspace, leads to a regular file that the agent itself can see, in the workspace,
   * `repositoryRoot` or `home`.
   */
  readFile(path: string, maxBytes: number): Promise<{ text: string; size: number } | undefined>;
  /** Rejects with PROVIDER_UNAVAILABLE when the program is not installed, and always after `close`. */
  spawn(command: Command): Promise<HostProcess>;
  /** Serves the tools over MCP to this session's processes alone, until `close`, and says how a harness reaches them. */
  serveTools?(served: ServedTools): Promise<McpServer>;
  /** @internal Why the sandbox would refuse a connection to this URL, now that its name is resolved. */
  refusalOf?: ((url: string) => Promise<string | undefined>) | undefined;
  /** Names the programs that the agent's commands have left running, and that `close` would end. */
  backgroundPrograms?(): string[];
  /** Resolves once the agent may act. Never rejects. */
  beginTurn?(): Promise<void>;
  /** Makes harmless what the agent left that would run outside the sandbox, and tells of it and of refused connections. It may follow `close`. Never rejects. */
  endTurn?(): Promise<EventData<'notice'>[]>;
  /** Tells of the connections refused so far, which `endTurn` then leaves out. */
  takeRefusals?(): EventData<'notice'>[];
  /** Present when the host bounds what the processes may use. */
  readonly limits?: HostLimits | undefined;
  /** Resolves once every process started here, and every descendant, is gone. Repeatable. */
  close(): Promise<void>;
}

export interface ServedTools {
  tools: readonly Tool[];
  /** Those that the harness has; all three if absent. */
  transports: readonly McpServer['type'][] | undefined;
  /** Any status but `succeeded` is an error for the agent to read. Several calls may be under way. Never rejects. */
  call(name: string, input: Json): Promise<ToolOutcome>;
}

export interface HostLimits {
  /** Aborts when a limit is passed, with a LIMIT_EXCEEDED error that names it. The host then ends every process. */
  readonly passed: AbortSignal;
  /** Resolves once `passed` reflects all that the processes have done so far. Never rejects. */
  check(): Promise<void>;
}

export interface Command {
  /** A path, or a name to find on PATH. It never passes through a shell. */
  command: string;
  args?: readonly string[];
  /** Added to the host's allow-listed environment. Nothing else of the server's environment is inherited. */
  env?: Readonly<Record<string, string>>;
  /** The files of its install that a sandbox shows; by default, those that `args` names. Give it if a request can choose an argument. */
  reads?: readonly string[];
  /** Programs that it will start in turn. A sandbox keeps their installs readable, so only an operator may name them. */
  helpers?: readonly (Command & {
    /** Where it starts. A sandbox keeps that folder readable too. */ cwd?: string | undefined;
  })[];
  /** Folders under `home` that a sandbox keeps it from changing. */
  readOnly?: readonly string[];
  /** @internal A project chose its arguments and variables, so a sandbox shows no file that they name. */
  isUntrusted?: boolean;
  /** @internal It exits at the end of its turn. What it leaves running then counts among `backgroundPrograms`. */
  lastsOneTurn?: boolean;
}

export interface CommandResult extends ProcessExit {
  stdout: string;
}

export interface HostProcess {
  /** Read once. The process is paused while nobody reads. Ends when the process does. */
  readonly stdout: AsyncIterable<Uint8Array>;
  /** Never rejects. */
  readonly exited: Promise<ProcessExit>;
  /** Never throws: a process that has stopped reading shows through `exited`. */
  write(text: string): void;
  endInput(): void;
  /** Resolves once the process and every descendant is gone. Repeatable. */
  kill(): Promise<void>;
}

export interface ProcessExit {
  exitCode: number | null;
  signal: string | null;
  /** The last few kilobytes. */
  stderrTail: string;
}
