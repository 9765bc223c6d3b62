import type { McpServer } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import type { Capabilities } from './messages.ts';

export type McpServers = Readonly<Record<string, McpServer>>;

/** The servers as `session/new` takes them. Every agent has stdio, and says which other transports it has. */
export function listServers(servers: McpServers, agent: string, capabilities: Capabilities): object[] {
  return Object.entries(servers).map(([name, server]) => {
    if (server.type === 'stdio') {
      return { name, command: server.command, args: server.args, env: pairsOf(server.env) };
    }
    if (!capabilities?.mcpCapabilities?.[server.type]) {
      throw new ProtocolError(
        'PROVIDER_ERROR',
        `${agent} does not offer the ${server.type} transport, which the MCP server ${name} needs. Use another transport or another provider.`,
      );
    }
    return { type: server.type, name, url: server.url, headers: pairsOf(server.headers) };
  });
}

/** The harness's own account of the failure is left out, since it may quote the server's address or output. */
export function serverFailure(harness: string, name: string): ProtocolError {
  return new ProtocolError(
    'PROVIDER_ERROR',
    `${harness} could not start or reach the MCP server ${name}, or could not list its tools. Check its command or address, and its credentials.`,
  );
}

function pairsOf(values: Record<string, string>): object[] {
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}
