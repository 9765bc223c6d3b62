import type { Provider } from '@harness-runtime/core';
import { provenProvider } from '../proof/proven-provider.ts';
import { entryProvider } from '../shared/entry-provider.ts';
import { commandOf, type HarnessOptions, optionsFor } from '../shared/harness-options.ts';
import { CODEX } from './entry.ts';
import { openSession } from './session.ts';

/**
 * OpenAI's Codex, driven through `codex app-server`.
 *
 * @example codex({ endpoint: { apiKey: process.env.OPENAI_API_KEY } })
 */
export function codex(options: HarnessOptions = {}): Provider {
  return provenProvider(CODEX, options, create);
}

function create(options: HarnessOptions): Provider {
  return entryProvider(CODEX, options, {}, async (context) =>
    openSession(context, await commandOf(options, CODEX), optionsFor(context, options)),
  );
}
