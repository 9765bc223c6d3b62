import type {
  Artifact,
  Config,
  Effort,
  EventData,
  EventDraft,
  ExecutionEvent,
  Json,
  Manifest,
  Model,
  Question,
  Readiness,
  SkillFile,
  Tool,
  ToolCall,
  ToolKind,
} from '@harness-runtime/protocol';
import type { z } from 'zod';
import type { Host, SessionHost } from './host.ts';

/** Speaks one harness's native protocol. The core does the rest: states, policy, limits, log and teardown. */
export interface Provider {
  /**
   * Declare only what the provider has. The core adds `event.replay`, which it supplies itself. It emulates
   * `action.durable` for a provider that declares it, by running the turn again with a prompt that says what was decided.
   * It emulates `execution.resume` in the same way, unless the provider declares a level of its own. So it does for
   * `execution.steer`, `execution.plan`, `action.edit` and `extension.tools`, where the provider has what they build on.
   */
  readonly manifest: Manifest;
  /** The settings that it honours. A request with another is refused. */
  readonly settings?: ProviderSettings;
  /** Without it, the provider is always ready. A ready result holds until an execution cannot start. */
  probe?(host: Host): Promise<Probe>;
  /**
   * Called for the first turn of a conversation, and again whenever the last session was closed. When one MCP
   * server is the cause of a failure, here or in a turn, throw a `ProtocolError` with `details: { mcpServer: name }`,
   * so that the core can try again without a server that is optional.
   */
  open(context: SessionContext): Session | Promise<Session>;
  /**
   * Deletes what a resume token names outside the host, such as a conversation on another server. Called for each token
   * of a deleted conversation, perhaps more than once. It must settle within seconds. If it rejects, it is called again later.
   */
  forget?(resumeToken: string): Promise<void>;
}

export interface ProviderSettings {
  /** Honours `config.model`. `default` is recorded in the effective config when a request names none. */
  model?: {
    default?: string | undefined;
    /** @internal Nobody chose the default, so it gives way to that of an endpoint of another format. */
    isBuiltIn?: boolean | undefined;
  };
  instructions?: true;
  /** With `model.effort`, the levels that it has; all four if absent. */
  efforts?: readonly Effort[];
  /** @internal Matches the models that are known to have no effort. */
  modelsWithoutEffort?: RegExp;
  /** It takes `config.tools` itself, and calls `Turn.callTool`. Otherwise the core offers them as an MCP server. */
  tools?: true;
  /**
   * The model APIs that the harness speaks, for which it takes `SessionContext.endpoint`. Empty if it calls no model.
   * If absent, it reaches its model in its own way, and so no cap on tokens or cost can hold.
   */
  modelApis?: readonly ModelApi[];
  /** Where its harness calls the model when the gateway has no endpoint for it. A sandbox keeps that in reach. */
  modelUrl?: string | undefined;
  /** With `extension.mcp`, the transports that it has; all three if absent. */
  mcpTransports?: readonly McpServer['type'][];
  /** Starts a stdio server in its `cwd`, which may be relative to the workspace. */
  mcpCwd?: true;
  /** The kinds of which it has tools that cannot be made to ask. It offers those only for `config.unrestricted`. */
  unaskedKinds?: readonly ToolKind[];
  /** @internal Gives the id of the harness whose sign-in a session gets when the gateway has no endpoint for it. */
  signIn?: () => Promise<string | undefined>;
  /** @internal Awaited before each session opens. It rejects unless the harness is known to obey the policy. */
  provePolicy?: (context: ProofContext) => Promise<void>;
  /** @internal It takes the place of a provider that did not load, whose unfinished executions wait for a later start. */
  isStandIn?: true;
  /** Checks `config.options` before anything starts. Without it, any option is refused. */
  options?: z.ZodType;
}

export interface ProofContext {
  host: Host;
  /** Tells the user of a proof that takes time. */
  notify(notice: EventData<'notice'>): void;
}

/** `openai` is the Responses API, and `openai-chat` is Chat Completions. */
export type ModelApi = 'anthropic' | 'openai' | 'openai-chat' | 'gemini';

export interface ModelEndpoint {
  api?: ModelApi | undefined;
  /** As that vendor's own SDK takes it. */
  baseUrl?: string | undefined;
  apiKey?: string | undefined;
  /** Present when the gateway translates the calls for a model that the harness may not know. Tell the harness. */
  limits?: ModelLimits | undefined;
}

/** In tokens. */
export interface ModelLimits {
  contextWindow: number;
  /** Of one reply. */
  maxOutputTokens: number;
}

export interface Probe {
  readiness: Readiness;
  models?: Model[];
  /** @internal Ends the sentence that says why it is not there, in place of "is not installed". */
  absence?: string;
}

/** What a harness is configured with. When it differs between turns, the core opens a new session. */
export interface SessionConfig
  extends Pick<
    Config,
    'model' | 'instructions' | 'outputSchema' | 'options' | 'trustWorkspace' | 'mode' | 'effort'
  > {
  /** Only for a provider with `settings.tools`. */
  tools?: Tool[] | undefined;
  /** Each has a valid SKILL.md whose name is `name`, and paths that stay inside its folder. */
  skills?: { name: string; files: SkillFile[] }[] | undefined;
  mcpServers?: Record<string, McpServer> | undefined;
  /** @internal The one of `mcpServers` that has the application's tools. */
  toolServer?: string | undefined;
  /** Those of the provider's `unaskedKinds` of which the policy allows every call. */
  unrestricted?: ToolKind[] | undefined;
}

/** `headers`, `env`, `args` and `url` may hold secrets, so none of them belongs in an event or an error. */
export type McpServer =
  | { type: 'http' | 'sse'; url: string; headers: Record<string, string> }
  | { type: 'stdio'; command: string; args: string[]; env: Record<string, string>; cwd?: string };

export interface SessionContext {
  conversationId: string;
  config: SessionConfig;
  /** The only way to start a process. The core closes it after the session, which ends every process. */
  host: SessionHost;
  /** Where the harness must send its model calls, when the runtime has a gateway for it. */
  endpoint?: ModelEndpoint | undefined;
  /** The token that this provider last saved in this conversation. */
  resumeToken: string | undefined;
  /** Aborts when the execution that needs the session is stopped before the session is open. */
  signal: AbortSignal;
}

/** A harness that holds one conversation. It stays open between turns that succeed, until an idle limit. */
export interface Session {
  /** True when the harness restored its history from `resumeToken`. If not, the core restates it in `prompt`. */
  readonly resumed?: boolean;
  /**
   * Runs one turn, and never two at once. Resolving means success. Throw a `ProtocolError` with an execution
   * error code to fail with that code; anything else fails as PROVIDER_ERROR.
   */
  run(turn: Turn): Promise<TurnResult | undefined> | Promise<void>;
  /** Asked before a later turn. False, as when the process has died, makes the core open a new session. */
  isAlive?(): boolean;
  /** A moment for the harness to save its state. The core ends every process afterwards in any case. */
  close?(): void | Promise<void>;
}

export interface TurnResult {
  /** The structured output. Without it, the core reads the last message as JSON. */
  result?: Json;
}

export interface Turn {
  readonly executionId: string;
  /** The text of the request, as it was submitted. In a turn that only brings added input or the failure of a check, it is that. */
  readonly input: string;
  /** What to send to the harness: the input, after any context that the harness does not already hold. */
  readonly prompt: string;
  /** For a provider with `input.image`, to send with the prompt, which names them and every other file by path. */
  readonly images: readonly TurnImage[];
  /** @internal What has come since the task. */
  readonly added?: {
    /** The added input that earlier turns brought, and that which `prompt` is the first to bring. */
    earlier: readonly string[];
    texts: readonly string[];
    /** What the agent is told of a check that has failed. */
    failure?: string | undefined;
    /** The task had been finished before. */
    isFollowUp: boolean;
  };
  /** Aborts on cancel or at a limit. Stop, report usage and settle: a few seconds later the processes are killed. */
  readonly signal: AbortSignal;
  /** Never rejects. Await it: it pauses the provider while the store lags. An invalid event fails the turn. */
  emit(event: ProviderEvent): Promise<void>;
  /**
   * Call it after `tool.started` and before the tool runs, for every call, whatever the policy. The policy
   * answers, or a person does. Never rejects: whatever is not an approval is a denial.
   */
  requestApproval(call: ToolCall, options?: ApprovalOptions): Promise<Approval>;
  /**
   * Calls one of `config.tools`, in place of `requestApproval`: the core checks the input, asks the policy and waits for
   * the application. Give the model the `output`, and emit `tool.completed` with the outcome. Never rejects.
   */
  callTool(call: Omit<ToolCall, 'kind'>, options?: ActionOptions): Promise<ToolOutcome>;
  /**
   * For a provider whose `execution.steer` is `native`. Call it once the harness can take input in mid-turn. The listener
   * gets each steer once, in order. Without it, the core sends added input as another turn of the session.
   */
  onSteer(listener: (steer: Steer) => void): void;
  /** Resolves with the answers by question id, or `undefined` when none came. Never rejects. */
  ask(questions: Question[], options?: ActionOptions): Promise<Answers | undefined>;
  /** Stores what `open` needs to resume this conversation. Call it as soon as that is known. Never rejects. */
  saveResumeToken(token: string): Promise<void>;
  /** @internal The log that earlier sessions left of this execution, a page at a time. It is empty for the first. */
  earlierEvents?(): AsyncIterable<ExecutionEvent[]>;
  /** @internal Whether the core would take this last message as the result. Never rejects. */
  fitsOutputSchema(text: string): Promise<boolean>;
}

export interface TurnImage {
  mediaType: string;
  /** In base64. */
  data: string;
}

export interface ActionOptions {
  /** The core writes one from the call or the first question if this is absent. */
  title?: string | undefined;
  description?: string | undefined;
  /** Withdraws the action, for when the harness takes its request back. */
  signal?: AbortSignal | undefined;
}

export interface ApprovalOptions extends ActionOptions {
  /** The call only starts a subagent, whose own calls are each put to `requestApproval`. Plan mode lets it through. */
  onlyDelegates?: boolean | undefined;
  /**
   * For a call that the harness can run with another input. It takes the input that a person gave, and returns it as the
   * call would really have it, with each path located, for the policy to judge. It throws if the input cannot run.
   * Without it, the core denies a changed call and tells the agent to make it anew.
   */
  edit?: ((input: Json) => Json | Promise<Json>) | undefined;
}

/** `reason` is meant for the model. `input` is what `edit` returned, and the call must then run with that. */
export type Approval = { approved: true; input?: Json } | { approved: false; reason: string };

export interface ToolOutcome {
  status: 'succeeded' | 'failed' | 'denied';
  output: string;
}

export interface Steer {
  id: string;
  /** To send as a message of the user. It never begins with a slash. */
  text: string;
  /** @internal The user's own words, for another runtime to word. */
  input: string;
  /**
   * Call it when the harness has put the text in its history, so that its next model call has it. One that is not marked when
   * `run` resolves is sent again as another turn, so by then the harness must have either answered it or dropped it.
   */
  markDelivered(): void;
}

export type Answers = Record<string, string[]>;

/**
 * The core joins the deltas of a message for `output.text.done`, so its `text` matters only for a message that
 * had no deltas. The core also closes any message or tool call that is still open when the turn ends.
 */
export type ProviderEvent =
  | EventDraft<
      | 'output.text.delta'
      | 'output.reasoning.delta'
      | 'tool.started'
      | 'tool.output.delta'
      | 'tool.completed'
      | 'plan.updated'
      | 'usage.updated'
      | 'notice'
      | 'provider.event'
    >
  | {
      type: 'output.text.done';
      data: Omit<EventData<'output.text.delta'>, 'text'> & { text?: string; continues?: boolean | undefined };
    }
  | {
      type: 'artifact.created';
      data: Pick<Artifact, 'name' | 'mediaType' | 'uri'> & Partial<Pick<Artifact, 'metadata'>>;
    };
