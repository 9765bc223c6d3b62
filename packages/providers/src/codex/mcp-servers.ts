import type { McpServer } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import type { JsonRpcError, JsonRpcPeer } from '../shared/json-rpc.ts';
import { serverFailure } from '../shared/mcp-errors.ts';
import type { McpServers } from '../shared/mcp-secrets.ts';
import { HookList } from './messages.ts';

const START_TIMEOUT_SECONDS = 30;
const REFUSE = "echo 'MCP resources are turned off. Use the tools of the server.' >&2; exit 2";

/** Codex reads resources without asking, and no setting removes those tools, so a hook refuses them. */
export const RESOURCE_HOOKS = {
  PreToolUse: [
    {
      matcher: '^(list_mcp_resources|list_mcp_resource_templates|read_mcp_resource)$',
      hooks: [{ type: 'command', command: REFUSE }],
    },
  ],
};

/** Settings for the thread, which travel over standard input, so that no secret is in a file. */
export async function serverSettings(peer: JsonRpcPeer, servers: McpServers): Promise<object> {
  if (Object.keys(servers).length === 0) return {};
  const listed = HookList.safeParse(await peer.request('hooks/list', {})).data?.data ?? [];
  const own = listed.flatMap(({ hooks }) => hooks).filter(({ command }) => command === REFUSE);
  if (own.length === 0) {
    const message =
      'Codex did not load the hook that guards MCP resources. Use the tested version: harness install codex.';
    throw new ProtocolError('PROVIDER_ERROR', message);
  }
  return {
    mcp_servers: Object.fromEntries(Object.entries(servers).map(([name, each]) => [name, nativeForm(each)])),
    // A hook runs only once its hash is named here, so no other does.
    'hooks.state': Object.fromEntries(
      own.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
    ),
  };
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
  return server && serverFailure('Codex', name, server, said);
}
