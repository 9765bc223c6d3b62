import type { McpServer, SessionContext } from '@harness-runtime/core';
import { matchesGlob } from '@harness-runtime/policy/internal';
import { withServerLauncher } from '@harness-runtime/providers/internal';
import { messageOf, override } from '@harness-runtime/util/internal';
import type { ToolContext } from '../tools/tool.ts';
import { type Notice, type ProjectServers, readProjectServers, unavailable } from './project-servers.ts';
import type { McpConnection } from './servers.ts';

export interface Connections {
  servers: McpConnection[];
  /** A configured server that fails is an error. One of the project is only left out, and named here. */
  notices: Notice[];
}

/** Connects the configured servers, and those of a trusted project whose names are still free. */
export async function connectAll(
  context: SessionContext,
  toolContext: ToolContext,
  env: Readonly<Record<string, string>> | undefined,
): Promise<Connections> {
  const { host, config } = (await withServerLauncher(context)).context;
  const configured = config.mcpServers ?? {};
  const project: ProjectServers = config.trustWorkspace
    ? await readProjectServers(toolContext, env)
    : { servers: {}, disabledTools: [], notices: [] };

  async function connect(name: string, server: McpServer, own: ToolContext['host']): Promise<McpConnection> {
    return (await import('./servers.ts')).connectMcp(
      name,
      server,
      { ...toolContext, host: own },
      context.signal,
    );
  }
  const forProject = override(toolContext.host, {
    spawn: (command) => toolContext.host.spawn({ ...command, isUntrusted: true }),
  });
  const connections = await Promise.all([
    ...Object.entries(configured).map(([name, server]) => connect(name, server, host)),
    ...Object.entries(project.servers)
      .filter(([name]) => !Object.hasOwn(configured, name))
      .map(([name, server]) =>
        connect(name, server, forProject).then(
          (connection) => withoutTools(connection, project.disabledTools),
          (error) => void project.notices.push(unavailable(messageOf(error))),
        ),
      ),
  ]);
  return { servers: connections.filter((connection) => connection !== undefined), notices: project.notices };
}

function withoutTools(connection: McpConnection, globs: readonly string[]): McpConnection {
  const tools = Object.entries(connection.tools).filter(
    ([name, { loggedName = name }]) => !globs.some((glob) => matchesGlob(glob, loggedName)),
  );
  return { ...connection, tools: Object.fromEntries(tools) };
}
