import type { Provider } from '@harness-runtime/core';
import type { Release } from '@harness-runtime/host';
import { PROTOCOL_VERSION } from '@harness-runtime/protocol';
import { type HarnessOptions, optionsFor, readinessOf } from '../shared/harness-options.ts';
import { FACTS, NAME } from './facts.ts';
import { openSession } from './session.ts';

/** The version that this provider is tested with. */
export const CLAUDE_CODE_RELEASE: Release = {
  npmPackage: '@anthropic-ai/claude-code',
  version: '2.1.358',
  executables: ['@anthropic-ai/claude-code-*/claude'],
};

const MODEL_ALIASES = ['fable', 'opus', 'sonnet', 'haiku'];

/**
 * Runs Claude Code as a subprocess, one for each conversation.
 *
 * @example claudeCode({ endpoint: { apiKey: process.env.ANTHROPIC_API_KEY } })
 */
export function claudeCode(options: HarnessOptions = {}): Provider {
  return {
    manifest: {
      id: options.id ?? FACTS.id,
      name: NAME,
      version: '0.1.0',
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
        'extension.subagents': 'native',
      },
    },
    settings: { model: { default: options.model }, instructions: true, modelApis: ['anthropic'] },
    probe: async (host) => ({
      readiness: await readinessOf(host, options, FACTS),
      models: MODEL_ALIASES.map((id) => ({ id })),
    }),
    open: (context) => openSession(context, optionsFor(context, options)),
  };
}
