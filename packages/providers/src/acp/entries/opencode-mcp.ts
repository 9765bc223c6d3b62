import type { McpServer } from '@harness-runtime/core';
import type { JsonObject } from '@harness-runtime/protocol';
import { BLANKED_SECRETS } from '../../injected/opencode/names.mjs';
import type { McpServers } from '../../shared/mcp-secrets.ts';

/** OpenCode offers these when a server has resources. Their `server` argument is a key of its config. */
const RESOURCE_TOOLS = new Set(['list_mcp_resources', 'list_mcp_resource_templates', 'read_mcp_resource']);

/** OpenCode names a tool `<key>_<tool>`. These keys make that our name for it, which no tool of its own has. */
export function mcpSettings(servers: McpServers = {}): object {
  return Object.fromEntries(
    Object.entries(servers).map(([name, server]) => [`mcp__${name}_`, settingsOf(server)]),
  );
}

export function serverOf(key: string): string {
  return key.replace(/^mcp__(.+)_$/, '$1');
}

/** The name of a call that reaches an MCP server, and `undefined` for any other. */
export function mcpCallName(
  tool: string,
  { server }: JsonObject,
  projectServers: string[],
): string | undefined {
  if (tool.startsWith('mcp__')) return tool;
  if (!RESOURCE_TOOLS.has(tool)) {
    const keys = projectServers.map((key) => key.replace(/[^\w-]/g, '_')).sort((a, b) => b.length - a.length);
    const key = keys.find((each) => tool.startsWith(`${each}_`));
    return key && `mcp__${key}__${tool.slice(key.length + 1)}`;
  }
  return typeof server === 'string' && server ? `mcp__${serverOf(server)}__${tool}` : tool;
}

function settingsOf(server: McpServer): object {
  // OpenCode tries Streamable HTTP and then SSE, whichever was meant.
  if (server.type !== 'stdio')
    return { type: 'remote', url: server.url, headers: server.headers, oauth: false };
  const environment = { ...BLANKED_SECRETS, ...server.env };
  return { type: 'local', command: [server.command, ...server.args], environment };
}
