import type { McpServer } from '@harness-runtime/core';
import type { ProtocolError } from '@harness-runtime/protocol';
import type { JsonRpcError } from '../shared/json-rpc.ts';
import { faultIn, serverFailure } from '../shared/mcp-errors.ts';
import type { McpServers } from '../shared/mcp-secrets.ts';

const START_TIMEOUT_SECONDS = 30;

/** One key for each server, so that those of a trusted project stay. */
export function serverSettings(servers: McpServers): object {
  return Object.fromEntries(
    Object.entries(servers).map(([name, server]) => [`mcp_servers.${name}`, nativeForm(server)]),
  );
}

function nativeForm(server: McpServer): object {
  return {
    ...(server.type === 'stdio'
      ? { command: server.command, args: server.args, env: server.env }
      : { url: server.url, http_headers: server.headers }),
    required: true,
    startup_timeout_sec: START_TIMEOUT_SECONDS,
    default_tools_approval_mode: 'prompt',
    // Otherwise the model has to search for the tools.
    omit_tools_from: ['deferred'],
  };
}

/** The error for a thread that was refused because of one of these servers. */
export function serverRefusal(
  { message }: JsonRpcError,
  servers: McpServers = {},
): ProtocolError | undefined {
  const [, name = '', said] = /required MCP servers failed to initialize: ([\w-]+)(.*)/s.exec(message) ?? [];
  const server = Object.hasOwn(servers, name) ? servers[name] : undefined;
  return server && serverFailure('Codex', name, server, faultIn(said));
}
