export interface Settings {
  endpoint: Record<'api' | 'vendor' | 'model' | 'baseUrl' | 'apiKey', string> | undefined;
  /** The model is asked to reason, whatever Pi knows of it. */
  hasEffort: boolean;
  servers: object;
  notesFile: string;
  /** The title of the dialog that asks about a tool call. */
  gateTitle: string;
  /** The keys of the statuses that report on model calls. */
  statusKeys: { http: string; model: string };
}

export interface Answer {
  approved?: boolean;
  reason?: string;
  /** The path that was judged. */
  path?: string;
  /** The input that a person gave the call, and the words that tell the model so. */
  change?: { input: object; note: string };
}

interface Context {
  cwd: string;
  signal: AbortSignal;
  model?: { compat?: { allowedFallbackModels?: { model: string }[] } };
  ui: {
    input(title: string, text: string, options: object): Promise<string | undefined>;
    setStatus(key: string, text: string): void;
  };
}

export interface AgentSession {
  agent: { toolExecution: string };
  _extensionRunner: { createContext(): Context };
  getToolDefinition(name: string): { label?: string } | undefined;
  _installAgentToolHooks?(): void;
  _beforeToolCall?(
    call: { toolCall: { id: string; name: string }; args: { path?: string } },
    parentCallId: string | undefined,
  ): Promise<{ block?: boolean; reason?: string } | undefined>;
}

interface Events {
  after_provider_response: { status: number };
  message_end: { message: { responseModel: string } };
  tool_result: { toolCallId: string; content: object[] };
  before_agent_start: { systemPromptOptions: { contextFiles: { path: string; content: string }[] } };
}

export interface ExtensionApi {
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name], context: Context) => void): void;
  registerMcpServer(name: string, config: unknown): void;
  registerProvider(name: string, config: object): void;
}
