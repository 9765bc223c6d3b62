import type { Command } from '@harness-runtime/core';
import type { McpServers } from './mcp-secrets.ts';

/** The servers that the harness starts itself, and so must be able to read. */
export function programsOf(servers: McpServers = {}): Command[] {
  return Object.values(servers).filter((server) => server.type === 'stdio');
}
