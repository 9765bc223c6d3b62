import type { McpServer, SessionContext } from '@harness-runtime/core';
import { messageOf, withServerLauncher } from '@harness-runtime/providers/internal';
import type { Workbench } from '../tools/tool.ts';
import { readProjectServers } from './project-servers.ts';
import type { McpConnection } from './servers.ts';

export interface Connections {
  servers: McpConnection[];
  /** A configured server that fails is an error. One of the project is only left out, and named here. */
  problems: string[];
}

/** Connects the configured servers, and those of a trusted project whose names are still free. */
export async function connectAll(
  context: SessionContext,
  bench: Workbench,
  env: Readonly<Record<string, string>> | undefined,
): Promise<Connections> {
  const { host, config } = (await withServerLauncher(context)).context;
  const configured = config.mcpServers ?? {};
  const { servers: ofProject = {}, problems = [] } = config.trustWorkspace
    ? await readProjectServers(bench, env)
    : {};

  async function connect(name: string, server: McpServer, own: Workbench): Promise<McpConnection> {
    return (await import('./servers.ts')).connectMcp(name, server, own, context.signal);
  }
  const connections = await Promise.all([
    ...Object.entries(configured).map(([name, server]) => connect(name, server, { ...bench, host })),
    ...Object.entries(ofProject)
      .filter(([name]) => !Object.hasOwn(configured, name))
      .map(([name, server]) =>
        connect(name, server, bench).catch((error) => void problems.push(messageOf(error))),
      ),
  ]);
  return { servers: connections.filter((connection) => connection !== undefined), problems };
}
