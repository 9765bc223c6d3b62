import { serverError } from '../shared/mcp-errors.ts';
import type { McpServers } from '../shared/mcp-secrets.ts';
import type { Capabilities } from './messages.ts';

/** The servers as `session/new` takes them. Every agent has stdio, and says which other transports it has. */
export function listServers(servers: McpServers, agent: string, capabilities: Capabilities): object[] {
  return Object.entries(servers).map(([name, server]) => {
    if (server.type === 'stdio') {
      return { name, command: server.command, args: server.args, env: pairsOf(server.env) };
    }
    if (!capabilities?.mcpCapabilities?.[server.type]) {
      throw serverError(
        name,
        `${agent} does not offer the ${server.type} transport, which the MCP server ${name} needs. Use another transport or another provider.`,
      );
    }
    return { type: server.type, name, url: server.url, headers: pairsOf(server.headers) };
  });
}

function pairsOf(values: Record<string, string>): object[] {
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}
