import type { Provider } from '@harness-runtime/core';
import type { HarnessOptions } from '../shared/harness-options.ts';
import { GEMINI } from './entries/gemini.ts';
import { OPENCODE } from './entries/opencode.ts';
import { providerOf } from './entry.ts';

/**
 * Google's Gemini CLI.
 *
 * @example gemini({ endpoint: { apiKey: process.env.GEMINI_API_KEY } })
 */
export function gemini(options: HarnessOptions = {}): Provider {
  return providerOf(GEMINI, options);
}

/**
 * OpenCode, on an endpoint that speaks OpenAI's Chat Completions.
 *
 * @example opencode({ endpoint: { baseUrl: 'http://127.0.0.1:11434/v1' }, model: 'qwen3-coder' })
 */
export function opencode(options: HarnessOptions = {}): Provider {
  return providerOf(OPENCODE, options);
}
