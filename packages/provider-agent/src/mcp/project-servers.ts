import type { McpServer } from '@harness-runtime/core';
import { findWorkspaceCode, messageOf } from '@harness-runtime/providers/internal';
import { z } from 'zod';
import type { Workbench } from '../tools/tool.ts';

/** The only place of a project from which the agent loads code. */
export const PROJECT_CODE = ['.mcp.json'];

const MAX_BYTES = 2 ** 20;
const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;
const IN_FOLDER = 'cd "$1" && shift && exec "$@"';

const Strings = z.record(z.string(), z.string()).default({});
const File = z.object({ mcpServers: z.record(z.string(), z.unknown()) });
const Disabled = z.object({ disabled: z.literal(true) });
const Server = z.union([
  z
    .object({
      type: z.enum(['http', 'streamable-http', 'sse']).optional(),
      url: z.string(),
      headers: Strings,
    })
    .transform((server) => ({ ...server, type: server.type === 'sse' ? server.type : ('http' as const) })),
  z
    .object({
      command: z.string(),
      args: z.array(z.string()).default([]),
      env: Strings,
      cwd: z.string().default('.'),
    })
    // The sandbox shows a process its own install. A shell starts this one, so that a project's file opens nothing more.
    .transform(({ command, args, env, cwd }) => ({
      type: 'stdio' as const,
      command: '/bin/sh',
      args: ['-c', IN_FOLDER, 'sh', cwd, command, ...args],
      env,
    })),
]);

export interface ProjectServers {
  servers: Record<string, McpServer>;
  /** What was left out, and why. */
  problems: string[];
}

/** The servers in each `.mcp.json` from the repository's root down. `${NAME}` is filled in from `env` alone. */
export async function readProjectServers(
  { host, worker }: Workbench,
  env: Readonly<Record<string, string>> = {},
): Promise<ProjectServers> {
  const found: ProjectServers = { servers: {}, problems: [] };
  for (const path of await findWorkspaceCode(host, PROJECT_CODE)) {
    const file = await worker
      .request('read', { path, maxBytes: MAX_BYTES })
      .then((read) => File.parse(JSON.parse(read?.text ?? '')))
      // The parser's message quotes the file, which may be a link to a secret.
      .catch(() => void found.problems.push(`${path} was left out, since it is not JSON with "mcpServers".`));
    for (const [name, written] of Object.entries(file?.mcpServers ?? {})) {
      if (Disabled.safeParse(written).success) continue;
      try {
        const server = Server.safeParse(filledIn(written, env)).data;
        if (!server) throw new Error('It needs a command with args and env, or a url with headers.');
        found.servers[name] = server;
      } catch (error) {
        found.problems.push(`The MCP server "${name}" of ${path} was left out. ${messageOf(error)}`);
      }
    }
  }
  return found;
}

function filledIn(server: unknown, env: Readonly<Record<string, string>>): unknown {
  function lookUp(_whole: string, name: string, fallback: string | undefined): string {
    const value = Object.hasOwn(env, name) ? env[name] : fallback;
    if (value === undefined) throw new Error(`Set ${name} in the provider's env.`);
    return value;
  }
  return JSON.parse(JSON.stringify(server), (_key, value) =>
    typeof value === 'string' ? value.replace(VARIABLE, lookUp) : value,
  );
}
