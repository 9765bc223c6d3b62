import type { Provider } from '@harness-runtime/core';
import { describeEntry } from '../shared/entry-provider.ts';
import { commandOf, type HarnessOptions, optionsFor } from '../shared/harness-options.ts';
import { CODEX } from './entry.ts';
import { openSession } from './session.ts';

/**
 * OpenAI's Codex, driven through `codex app-server`.
 *
 * @example codex({ endpoint: { apiKey: process.env.OPENAI_API_KEY } })
 */
export function codex(options: HarnessOptions = {}): Provider {
  return {
    ...describeEntry(CODEX, options, {}),
    open: async (context) =>
      openSession(context, await commandOf(options, CODEX), optionsFor(context, options)),
  };
}
