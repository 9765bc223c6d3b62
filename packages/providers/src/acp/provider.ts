import type { Provider } from '@harness-runtime/core';
import { type Manifest, PROTOCOL_VERSION } from '@harness-runtime/protocol';
import { openSession } from './session.ts';

export interface AcpOptions {
  /** The provider's id. */
  id: string;
  /** A path, or a name to find on PATH. It starts in the conversation's workspace. */
  command: string;
  args?: readonly string[] | undefined;
  /** Further variables for the agent and for the commands that it runs. */
  env?: Readonly<Record<string, string>> | undefined;
}

/**
 * Any agent that speaks version 1 of the Agent Client Protocol on its standard streams.
 *
 * @example acp({ id: 'my-agent', command: 'node', args: ['/srv/agent.mjs'] })
 */
export function acp({ id, command, args = [], env = {} }: AcpOptions): Provider {
  return {
    manifest: manifestOf(id, id, {
      'conversation.continuity': 'emulated',
      // Only what the agent asks about is governed.
      'policy.enforce': 'degraded',
      // Which transports the agent has, and whether it takes images, shows only once it has started.
      'extension.mcp': 'degraded',
      'input.image': 'degraded',
    }),
    open(context) {
      const launch = { command: { command, args, env }, mcpServers: context.config.mcpServers };
      return openSession(context, launch, { name: `The agent ${id}` });
    },
  };
}

export function manifestOf(id: string, name: string, capabilities: Manifest['capabilities']): Manifest {
  return {
    id,
    name,
    version: '1.0.0',
    protocolVersion: PROTOCOL_VERSION,
    topologies: ['subprocess'],
    capabilities: {
      'event.streaming': 'native',
      'execution.cancel': 'native',
      'action.approval': 'native',
      'action.durable': 'emulated',
      'output.reasoning': 'native',
      ...capabilities,
    },
  };
}
