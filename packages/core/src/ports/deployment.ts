import type {
  Artifact,
  Config,
  Conversation,
  Execution,
  Input,
  SkillFile,
  Workspace,
} from '@harness-runtime/protocol';
import type { Caller } from './caller.ts';
import type { EndpointChoice } from './gateway.ts';
import type { Provider } from './provider.ts';
import type { DocumentChange } from './store.ts';

/** Who may run which provider. A method refuses by throwing a `ProtocolError`. */
export interface Admission {
  /** At submit, for the provider and each fallback. */
  admit(caller: Caller, wanted: EndpointChoice): Promise<void>;
  /** Before each turn, where it runs. That may be another machine, or this one under other settings. */
  confirm(tenant: string, provider: Provider, hasEndpoint: boolean): Promise<void>;
  /** The same two for a caller's own shell commands, which run whatever the provider: a check, or setup. */
  admitCommands(caller: Caller): Promise<void>;
  confirmCommands(tenant: string): Promise<void>;
}

/** How much of the runtime each tenant may take. Slots are shared fairly with or without it. */
export interface Quotas {
  /** Asked at each submit and each time that a slot is given out. What is absent is bounded only by the runtime's limits. */
  limitsOf(tenant: string): { concurrency?: number | undefined; maxQueued?: number | undefined };
  /** Calls the listener whenever a tenant's limits may have changed. */
  onChange(listener: () => void): void;
}

/** How much each tenant may keep. A method refuses by throwing a `ProtocolError`. */
export interface StorageLimit {
  /** Before a conversation, a fork or an execution is accepted. */
  admit(tenant: string): Promise<void>;
  /** When an execution starts, and as its log grows. Refuses with LIMIT_EXCEEDED. */
  confirm(tenant: string): Promise<void>;
  /** A worker then leaves the queue to the others. */
  isDiskFull(): boolean;
}

/**
 * The bytes that go in and out of conversations, of which the core keeps only descriptors. With it, a runtime serves
 * the features `files`, `workspaces` and `fork`. A method refuses by throwing a `ProtocolError`. The core has checked
 * the tenant of every conversation and execution that it names.
 */
export interface Files {
  /** Stated in `GET /v1/runtime`. */
  readonly limits: Readonly<Record<string, number>>;
  /** Called before the conversation is stored, and only when a workspace is asked for. For a clone, it says of what. */
  createWorkspace(
    conversationId: string,
    workspace: Workspace,
    caller: Caller,
    signal?: AbortSignal,
  ): Promise<Conversation['git']>;
  /** Before a submit or a fork. Refuses a workspace in place that the caller may no longer use. */
  admit?(conversationId: string, caller: Caller): Promise<void>;
  /** Gives a new conversation a private copy of another's files, as a finished execution left them or else as they are. */
  forkWorkspace(
    conversationId: string,
    source: { conversationId: string; executionId?: string | undefined },
    tenant: string,
  ): Promise<void>;
  /**
   * Runs `work` while no other rewind, run or reader of the conversation begins to use its files. Afterwards they are put
   * back if the store has committed what `prepare` gave, and else left as they were. A crash only delays either.
   */
  rewind?<Result>(
    conversationId: string,
    work: (prepare: (rewind: FileRewind) => Promise<DocumentChange | undefined>) => Promise<Result>,
    tenant: string,
  ): Promise<Result>;
  /** At submit. Secures the bytes of each file part for this execution, and gives the input with `fileId` parts only. */
  acceptInput(
    tenant: string,
    execution: Pick<Execution, 'id' | 'conversationId'>,
    input: Input,
  ): Promise<Input>;
  /**
   * Puts the input's files in the workspace, and begins the snapshot that changes are measured from. It is called again
   * for a resumed or rerouted execution, even after a restart, and then changes nothing and gives the same files.
   */
  beginExecution(execution: Execution): Promise<BegunExecution>;
  /** What changes from here until the next `beginExecution` or `endExecution` is the work of a check, and not of the agent. */
  beginCheck?(execution: Pick<Execution, 'id' | 'conversationId'>, stopped: AbortSignal): Promise<void>;
  /**
   * Takes the closing snapshot and describes each file that was made or changed. It is called before the terminal event
   * however the execution ends, perhaps after a restart, perhaps twice, and perhaps without `beginExecution`.
   * `stopped` aborts when somebody waits for the execution to end, and the call must then settle soon.
   */
  endExecution(
    execution: Pick<Execution, 'id' | 'conversationId'>,
    stopped?: AbortSignal,
  ): Promise<EndedExecution>;
  /** Deletes the bytes of a conversation. The core calls `Host.removeConversation` afterwards. */
  removeConversation(conversationId: string): Promise<void>;
  /** On one machine, the time of the last power loss or restored backup. A log from before it may lack calls that ran. */
  readonly intactSince?: string | undefined;
  /** Present when conversations move between nodes. */
  readonly moving?: Moving | undefined;
}

/** To prepare it is to do all that can fail, and to replace nothing. It gives nothing if there is nothing to do. */
export interface FileRewind {
  /** Under this number, what it replaces is kept. */
  number: number;
  /** As an execution left them, or as a rewind found them. */
  to: { executionId: string } | { undo: number };
  /** It is made even if no file differs. */
  changesTurns: boolean;
  /** The harnesses' homes are emptied, since they hold what they must forget. */
  emptiesHomes: boolean;
  /** The rewind before it went to the same execution, and nothing has run since. */
  isRepeat: boolean;
  /** Awaited before the workspace is looked at. */
  endHarness(): Promise<void>;
}

/** Carries a conversation from one node's disk to another's: its workspace, its snapshots and its harnesses' homes. */
interface Moving {
  /**
   * Makes this node's copy what was last saved, and keeps it here until the returned function is called. What a run
   * changed and never saved is discarded. `letHarnessGo` is awaited before any file is replaced or removed, now or
   * later. It comes before `beginExecution` and `endExecution`.
   */
  checkOut(conversationId: string, letHarnessGo: () => Promise<void>): Promise<() => void>;
  /** Saves this node's copy, whole or not at all. Its harness may be alive, and idle. `isLast` when the run does no more. */
  save(conversationId: string, options: { lease: string; isLast: boolean }): Promise<void>;
}

export interface BegunExecution {
  attachments: Attachment[];
  /** Resolves once the opening snapshot is taken. The model may be thinking meanwhile, but no tool runs. */
  baseline: Promise<void>;
}

export interface Attachment {
  /** In the workspace. */
  path: string;
  mediaType: string;
  /** In base64, for a PNG, JPEG, GIF or WebP image that is small enough to send to a model. */
  image?: string;
}

export interface EndedExecution {
  artifacts: Pick<Artifact, 'name' | 'mediaType' | 'uri' | 'metadata'>[];
  /** They say what was left out, or what may not be its work. */
  notices?: { code: string; message: string }[];
}

/** Saved configurations. With it, a runtime serves the feature `profiles`. */
export interface Profiles {
  /** The profile's provider, and its config as narrowed by the request's. Throws NOT_FOUND or FORBIDDEN. */
  resolve(
    tenant: string,
    profileId: string,
    narrowing: Config,
  ): Promise<{
    providerId: string;
    environmentId?: string | undefined;
    config: Config;
    additions?: ProfileAdditions | undefined;
  }>;
}

/** What a profile may bring that no request can state. An execution keeps it as it was when it was accepted. */
export interface ProfileAdditions {
  /** By path under the session's home. Each is replaced before the harness opens. */
  folders: Record<string, SkillFile[]>;
  /** MCP servers that are left out, with a notice, when the harness cannot open with them. */
  optionalServers: string[];
  /** Calls are denied by these names, whatever the policy. An MCP tool also goes by its server or its own name. */
  disabledTools: string[];
}
