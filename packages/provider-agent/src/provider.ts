import type { ModelEndpoint, Provider } from '@harness-runtime/core';
import { PROTOCOL_VERSION } from '@harness-runtime/protocol';

export interface AgentOptions {
  id?: string | undefined;
  model?: string | undefined;
  endpoint?: ModelEndpoint | undefined;
  env?: Readonly<Record<string, string>> | undefined;
  contextWindow?: number | undefined;
}

export function agent({ id = 'agent' }: AgentOptions = {}): Provider {
  return {
    manifest: {
      id,
      name: 'Agent',
      version: '0.0.0',
      protocolVersion: PROTOCOL_VERSION,
      topologies: ['subprocess'],
      capabilities: {},
    },
    settings: { modelApis: ['openai-chat', 'anthropic'] },
    open: () => Promise.reject(new Error('not built')),
  };
}
