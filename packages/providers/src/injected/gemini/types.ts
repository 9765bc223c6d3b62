import type { Answer, Class, Connection, Opaque, ProjectSettings } from '../shared/types.ts';

export interface Settings extends ProjectSettings {
  /** The project's instructions. */
  notes: string | undefined;
  /** The folders of the project's skills. */
  skills: string[];
  /** That of a model of another vendor, which answers every call. */
  contextWindow: number | undefined;
}

interface Confirmation {
  type?: string;
  filePath?: string;
  originalContent?: string | null;
  newContent?: string;
  questions?: unknown[];
  onConfirm?(outcome: unknown, payload: Answer['_meta']): Promise<void>;
}

interface Invocation {
  params: object;
  resource?: { serverName: string };
  getDescription(): string;
  toolLocations(): unknown[];
  shouldConfirmExecute(signal: AbortSignal, decision: string): Promise<Confirmation | false>;
}

export interface Call {
  request: { callId: string; parentCallId?: string; name: string; args: object };
  tool?: unknown;
  invocation?: Invocation;
}

export interface EndedCall extends Call {
  status: unknown;
  response: {
    error?: Error;
    responseParts?: { functionResponse?: { response?: { output?: unknown } } }[];
    resultDisplay?: unknown;
    data?: { isError?: boolean; exitCode?: number };
  };
}

interface McpClient {
  discoverInto: Opaque<Promise<void>>;
  getServerName(): string;
  getStatus(): string;
}

interface McpClientManager {
  cliConfig: Config;
  clients: Map<string, McpClient>;
  startConfiguredMcpServers(): unknown;
  getMcpInstructions(): string;
  isBlockedBySettings(name: string): boolean;
}

interface Config {
  mcpClientManager: McpClientManager;
  getMcpClientManager(): McpClientManager | undefined;
  getMcpServers(): Record<string, { env?: object }> | undefined;
  waitForMcpInit(): Promise<void>;
  isTrustedFolder(): boolean;
  getActiveModel(): string;
  activateFallbackMode(model: string, failed: unknown): void;
  getMessageBus(): unknown;
  getHookSystem():
    | { fireSessionStartEvent(source: unknown): Promise<{ getAdditionalContext(): string } | undefined> }
    | undefined;
}

interface Scheduler {
  schedule: Opaque<Promise<EndedCall[]>>;
  dispose(): void;
}

/** The module in which the calls of the agent and of its subagents pass one scheduler. */
export interface Core {
  writeToStdout(text: string): void;

  SHELL_TOOL_NAME: string;
  CoreToolCallStatus: { Success: unknown };
  PolicyDecision: { DENY: unknown; ASK_USER: unknown };
  ToolConfirmationOutcome: { ProceedOnce: unknown };
  DiscoveredMCPTool: new () => { serverName: string; serverToolName: string };
  BaseToolInvocation: Class<{ getMessageBusDecision(): Promise<string> }>;
  ToolExecutor: Class<{ execute: Opaque<Promise<EndedCall>> }>;
  Scheduler: Class<Scheduler>;
  checkPolicy: Opaque<Promise<{ decision: unknown }>>;
  resolveConfirmation(
    call: Call & { invocation: Invocation },
    signal: AbortSignal,
    listeners: { onWaitingForConfirmation?(isWaiting: boolean): void },
  ): Promise<object>;

  Config: Class<Config>;
  MemoryContextManager: Class<{
    config: Config;
    discoverContext(): Promise<string>;
    getEnvironmentMemory(): string;
  }>;
  SkillManager: Class<{ discoverSkills: Opaque<Promise<void>>; addSkills(skills: unknown[]): void }>;
  AcknowledgedAgentsService: Class<{ isAcknowledged(): Promise<boolean> }>;
  loadSkillFromFile(path: string): Promise<unknown>;

  McpClient: Class<McpClient>;
  McpClientManager: Class<McpClientManager>;
  expandEnvVars(text: string): string;
  isDangerousExecutionEnvironmentVariable(name: string): boolean;

  tokenLimit(model: string): number;
  CompressionStatus: { COMPRESSED: unknown };
  GeminiClient: Class<{ tryCompressChat: Opaque<Promise<{ compressionStatus: unknown }>> }>;
  initOauthClient(type: unknown, config: Config): Promise<unknown>;
}

type Part = { text: string };

export interface Session {
  id: string;
  connection: Connection;
  settings: unknown;
  context: { config: Config; geminiClient: { getChat(): { recordCompletedToolCalls: Opaque } } };
  chat: { getHistory(): { role: string }[] };
  pendingPrompt: AbortController;
  handleApprovalModeChanged: unknown;
  sendUpdate(update: object): Promise<void>;
  generateCallId(name: string): string;
  prompt(params: { prompt: object[] }): Promise<unknown>;
  runTool(
    signal: AbortSignal,
    promptId: string,
    call: { id?: string; name: string; args?: object },
  ): Promise<unknown[]>;
  handleCommand(text: string, parts: [Part, ...Part[]]): Promise<boolean>;
}

interface SlashCommand {
  name: string;
  action?: Opaque<Promise<{ type: string; content: string | Part | (string | Part)[] } | undefined>>;
}

/** The module that speaks ACP. */
export interface Acp {
  Session: Class<Session>;
  Scheduler: new (options: object) => Scheduler;
  ROOT_SCHEDULER_ID: string;
  SessionStartSource: { Resume: unknown; Startup: unknown };
  CoreEvent: { ApprovalModeChanged: unknown };
  coreEvents: { off: Opaque };
  mergeExcludeTools(settings: { tools: { exclude?: string[] } }): string[];
  McpPromptLoader: new (config: Config) => unknown;
  FileCommandLoader: new (config: Config) => unknown;
  CommandService: { create: Opaque<Promise<{ getCommands(): SlashCommand[] }>> };
  parseSlashCommand(raw: string, commands: SlashCommand[]): { commandToExecute?: SlashCommand; args: string };
  createNonInteractiveUI(): unknown;
}
