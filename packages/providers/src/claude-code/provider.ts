import type { Provider } from '@harness-runtime/core';
import { provenProvider } from '../proof/proven-provider.ts';
import { entryProvider, readinessOf } from '../shared/entry-provider.ts';
import { type HarnessOptions, optionsFor } from '../shared/harness-options.ts';
import { CLAUDE_CODE } from './entry.ts';
import { openSession } from './session.ts';

const MODEL_ALIASES = ['fable', 'opus', 'sonnet', 'haiku'];

/**
 * Runs Claude Code as a subprocess, one for each conversation.
 *
 * @example claudeCode({ endpoint: { apiKey: process.env.ANTHROPIC_API_KEY } })
 */
export function claudeCode(options: HarnessOptions = {}): Provider {
  return provenProvider(CLAUDE_CODE, options, create);
}

function create(options: HarnessOptions): Provider {
  return {
    ...entryProvider(CLAUDE_CODE, options, {}, (context) =>
      openSession(context, optionsFor(context, options)),
    ),
    probe: async (host) => ({
      readiness: await readinessOf(host, CLAUDE_CODE, options),
      models: MODEL_ALIASES.map((id) => ({ id })),
    }),
  };
}
