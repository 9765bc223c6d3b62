import type { Provider } from '@harness-runtime/core';
import type { Release } from '@harness-runtime/host';
import { PROTOCOL_VERSION } from '@harness-runtime/protocol';
import {
  commandOf,
  type HarnessFacts,
  type HarnessOptions,
  optionsFor,
  readinessOf,
} from '../shared/harness-options.ts';
import { openSession } from './session.ts';

/** The version that the provider is tested with. The pattern finds the native binary, not its Node launcher. */
export const CODEX_RELEASE: Release = {
  npmPackage: '@openai/codex',
  version: '0.177.3',
  executables: ['@openai/codex-*/vendor/*/bin/codex'],
};

const FACTS: HarnessFacts = { id: 'codex', program: 'codex', keyVariable: 'OPENAI_API_KEY' };

/**
 * OpenAI's Codex, driven through `codex app-server`.
 *
 * @example codex({ endpoint: { apiKey: process.env.OPENAI_API_KEY } })
 */
export function codex(options: HarnessOptions = {}): Provider {
  return {
    manifest: {
      id: options.id ?? FACTS.id,
      name: 'Codex',
      version: '1.0.0',
      protocolVersion: PROTOCOL_VERSION,
      topologies: ['subprocess'],
      capabilities: {
        'event.streaming': 'native',
        'execution.cancel': 'native',
        'action.approval': 'native',
        'action.input': 'native',
        'action.durable': 'emulated',
        'conversation.continuity': 'native',
        'policy.enforce': 'native',
        'output.reasoning': 'native',
        'output.structured': 'native',
        'usage.tokens': 'native',
        'input.image': 'native',
        'extension.mcp': 'native',
        'extension.skills': 'native',
      },
    },
    settings: {
      model: { default: options.model },
      instructions: true,
      modelApis: ['openai'],
      mcpTransports: ['http', 'stdio'],
    },
    probe: async (host) => ({ readiness: await readinessOf(host, options, FACTS) }),
    open: async (context) =>
      openSession(context, await commandOf(options, FACTS), optionsFor(context, options)),
  };
}
