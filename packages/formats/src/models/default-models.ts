import type { ModelApi } from './model-api.ts';

/** For a harness that must be told a model, when nobody has named one. */
const DEFAULT_MODELS: Record<ModelApi, keyof typeof MODELS> = {
  anthropic: 'claude-sonnet-5-6',
  openai: 'gpt-6.2-sol',
  // On Chat Completions, OpenAI refuses tools together with reasoning, and its later models reason unasked.
  'openai-chat': 'gpt-5.4',
  gemini: 'gemini-3.8-flash',
};

export function defaultModel(api: ModelApi): string {
  return DEFAULT_MODELS[api];
}

/** In US dollars: for a million tokens of each kind, and for a thousand web searches. */
export interface ListPrice {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite?: number;
  cacheWrite1h?: number;
  webSearches?: number;
  /** A call with more input tokens than `above` pays these multiples for all of its tokens. */
  long?: { above: number; input: number; output: number };
}

export interface KnownModel {
  maker: 'anthropic' | 'openai' | 'google' | 'deepseek';
  /** Where its price was read. */
  source: string;
  /** Absent when the price library has it. Remove it once the library does. */
  price?: ListPrice;
  /** In tokens. It is there beside a price, and comes from the catalogue of Pi. */
  limits?: { contextWindow: number; maxOutputTokens: number };
}

const LIBRARY = '@pydantic/genai-prices';
const CLAUDE_CODE = 'The cost that Claude Code 2.1.358 states';
const PI = 'The catalogue of Pi 1.10.0';
/** Pi states no price for a search. This is the one that the library has for OpenAI's other models. */
const OPENAI_EXTRAS = { webSearches: 10, long: { above: 272_000, input: 2, output: 1.5 } };
const CLAUDE_LIMITS = { contextWindow: 1_000_000, maxOutputTokens: 128_000 };
const GPT_LIMITS = { contextWindow: 272_000, maxOutputTokens: 128_000 };

/** Every model that the runtime, or a pinned harness, chooses without being told. Each has a price, so a cap holds. */
const MODELS = {
  // Claude Code's default, its aliases, and its model for side calls.
  'claude-opus-5-6': {
    maker: 'anthropic',
    source: CLAUDE_CODE,
    price: { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5, cacheWrite1h: 8, webSearches: 10 },
    limits: CLAUDE_LIMITS,
  },
  'claude-sonnet-5-6': {
    maker: 'anthropic',
    source: CLAUDE_CODE,
    price: { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5, cacheWrite1h: 4, webSearches: 10 },
    limits: CLAUDE_LIMITS,
  },
  'claude-fable-5-2': {
    maker: 'anthropic',
    source: CLAUDE_CODE,
    price: { input: 8, output: 40, cacheRead: 0.2, cacheWrite: 10, cacheWrite1h: 16, webSearches: 10 },
    limits: CLAUDE_LIMITS,
  },
  'claude-haiku-5-5': { maker: 'anthropic', source: LIBRARY },

  // Codex's default, and the models that it offers for its subagents. The library has the older ones.
  'gpt-6.3-astra': {
    maker: 'openai',
    source: `https://developers.openai.com/api/docs/models/gpt-6.3-astra. ${PI}`,
    price: { input: 8, output: 40, cacheRead: 0.4, cacheWrite: 10, ...OPENAI_EXTRAS },
    limits: GPT_LIMITS,
  },
  'gpt-6.2-astra': {
    maker: 'openai',
    source: PI,
    price: { input: 8, output: 40, cacheRead: 0.4, cacheWrite: 10, ...OPENAI_EXTRAS },
    limits: GPT_LIMITS,
  },
  'gpt-6.2-sol': {
    maker: 'openai',
    source: PI,
    price: { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5, ...OPENAI_EXTRAS },
    limits: GPT_LIMITS,
  },
  'gpt-6.1-terra': {
    maker: 'openai',
    source: PI,
    price: { input: 1, output: 5, cacheRead: 0.05, cacheWrite: 1.25, ...OPENAI_EXTRAS },
    limits: GPT_LIMITS,
  },
  'gpt-6.1-sol': { maker: 'openai', source: LIBRARY },
  'gpt-6-luna': { maker: 'openai', source: LIBRARY },
  'gpt-5.4': { maker: 'openai', source: LIBRARY },

  // What Gemini CLI's router chooses among, and its models for routing, summaries and searches.
  'gemini-3.1-pro-preview': { maker: 'google', source: LIBRARY },
  'gemini-3.1-pro-preview-customtools': { maker: 'google', source: LIBRARY },
  'gemini-3-pro-preview': { maker: 'google', source: LIBRARY },
  'gemini-3-flash-preview': { maker: 'google', source: LIBRARY },
  'gemini-3.8-flash': { maker: 'google', source: LIBRARY },
  'gemini-3.5-flash': { maker: 'google', source: LIBRARY },
  'gemini-3.5-flash-lite': { maker: 'google', source: LIBRARY },
  'gemini-3.1-flash-lite': { maker: 'google', source: LIBRARY },
  'gemini-3.1-flash-lite-preview': { maker: 'google', source: LIBRARY },
  'gemini-2.5-pro': { maker: 'google', source: LIBRARY },
  'gemini-2.5-flash': { maker: 'google', source: LIBRARY },
  'gemini-2.5-flash-lite': { maker: 'google', source: LIBRARY },

  // DeepSeek Harness's default. Its weights are open, so the price holds only at a seller that the library knows.
  'deepseek-v4-flash': { maker: 'deepseek', source: LIBRARY },
} satisfies Record<string, KnownModel>;

export const KNOWN_MODELS: ReadonlyMap<string, KnownModel> = new Map(Object.entries(MODELS));

const ALIASES: Partial<Record<ModelApi, RegExp>> = {
  anthropic: /^(default|best|fable|opus|opusplan|sonnet|haiku)$|\[1m\]$/i,
  gemini: /^(auto(-gemini-[\d.]+)?|pro|flash|flash-lite)$/,
};

/** Whether Claude Code or Gemini CLI turns this name into a model's own before it calls the endpoint. */
export function isModelAlias(api: ModelApi, model: string): boolean {
  return ALIASES[api]?.test(model) ?? false;
}
