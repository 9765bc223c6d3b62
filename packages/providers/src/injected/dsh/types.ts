import type { Opaque, ProjectSettings, Reply } from '../shared/types.ts';

export interface Settings extends ProjectSettings {
  model: string;
  instructions: string;
}

export interface Agent {
  id: string;
  session: unknown;
  followup(message: unknown): void;
  cancel(reason: object): void;
  whenIdle(): Promise<void>;
}

export interface Call {
  callId: string;
  name: string;
  arguments: unknown;
  agent?: Agent;
}

export interface CallResult {
  isError: boolean;
  value?: { path?: string; before?: string; after?: unknown; kind?: string; exitCode?: number };
  content: { text?: string }[];
}

export interface Ending {
  kind: string;
  error?: { message: string };
}

export type SessionEvent =
  | { type: 'assistant/message'; data: { usage?: object } }
  | { type: 'assistant/chunk'; data: { chunk: { type: string; text: string } } }
  | { type: 'llm/retry'; data: { failure: object } }
  | { type: 'todo/write'; data: { todos: unknown[] } }
  | { type: 'turn/end'; data: { reason: Ending } };

export interface Context {
  agents: Record<'create' | 'resume', Opaque<Promise<{ agent: Agent }>>>;
  sessions: { flush(session: unknown): Promise<void> };
  systemPrompt: { variable(name: string, value: () => string): void };
  get(service: 'loader'): { await(): Promise<void> };
  get(service: 'appExit'): (code: number) => void;
  provide(service: string, value: object): void;
  plugin(plugin: unknown, config: object): Promise<unknown>;
  on(event: 'tools/pre-execute' | 'tools/execute', listener: (call: Call, next: Opaque) => unknown): void;
  on(event: 'tools/result', listener: (call: Call, result: CallResult) => void): void;
  on(event: 'session/event', listener: (session: unknown, event: SessionEvent) => void): void;
}

export type Pairs = { name: string; value: string }[];

export interface McpServer {
  name: string;
  command?: string;
  args?: string[];
  env: Pairs;
  url?: string;
  headers: Pairs;
}

/** Those of all the methods that the plugin serves. */
export interface Params {
  sessionId: string;
  mcpServers: McpServer[];
  prompt: unknown[];
}

export type Methods = Record<string, (params: Params) => unknown>;

export interface Message extends Reply {
  method?: string;
  params: Params;
}
