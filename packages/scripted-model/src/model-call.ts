import type { ServerEvent } from '@harness-runtime/translation/internal/served';

/** What every successful call reports. `inputTokens` includes the cached ones. */
export const SCRIPTED_USAGE = Object.freeze({ inputTokens: 100, cacheReadTokens: 10, outputTokens: 20 });

export interface Entry {
  role: 'system' | 'user' | 'assistant' | 'call' | 'result';
  text: string;
}

export interface OfferedTool {
  name: string;
  namespace?: string;
  description?: string;
  /** Absent for a tool that takes free text in place of JSON. */
  parameters?: string[];
  /** It has been translated, so its free text goes in the parameter `input`. */
  wrapsText?: boolean;
}

/** A request, with the differences between the APIs taken out. */
export interface ModelCall {
  model: string;
  stream: boolean;
  history: Entry[];
  tools: OfferedTool[];
  outputSchema?: unknown;
}

export interface ToolCall {
  name: string;
  namespace?: string;
  input: Record<string, unknown> | string;
}

export interface TextBlock {
  type: 'reasoning' | 'text';
  text: string;
  delayMs?: number;
}

export type Block = TextBlock | ({ type: 'call' } & ToolCall);

/** Why a reply ends early: at the limit on output tokens, or at the vendor's safety filter. */
export type Stop = 'cut' | 'refusal';

export interface Frame extends ServerEvent {
  /** Set on a frame that carries one word of this block. */
  wordOf?: TextBlock;
}

export type ApiName = 'anthropic' | 'openai' | 'openai-chat' | 'gemini';

/** Reaches the client as an HTTP error in its API's own shape. */
export class HttpError extends Error {
  readonly status: number;
  readonly retryAfter: number | undefined;

  constructor(status: number, message: string, retryAfter?: number) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}
