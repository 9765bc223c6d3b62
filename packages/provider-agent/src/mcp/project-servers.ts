import { resolve } from 'node:path';
import type { McpServer } from '@harness-runtime/core';
import { type McpConfig, readMcpServers, type WrittenFile } from '@harness-runtime/formats/internal';
import type { EventData } from '@harness-runtime/protocol';
import { findWorkspaceCode, parseJsonWithComments } from '@harness-runtime/providers/internal';
import { messageOf } from '@harness-runtime/util/internal';
import { z } from 'zod';
import type { ToolContext } from '../tools/tool.ts';

/** The only place of a project from which the agent loads code. */
export const PROJECT_CODE = ['.mcp.json'];

const MAX_BYTES = 64 * 1024;
const IN_FOLDER = 'cd "$1" && shift && exec "$@"';

export type Notice = EventData<'notice'>;

export interface ProjectServers {
  servers: Record<string, McpServer>;
  /** Globs for the tools that the files turn off. */
  disabledTools: string[];
  /** What was left out, and why. */
  notices: Notice[];
}

export const unavailable = (message: string): Notice => ({ code: 'MCP_SERVER_UNAVAILABLE', message });

/** The servers in each `.mcp.json` from the repository's root down. `${NAME}` is filled in from `env` alone. */
export async function readProjectServers(
  { host, worker }: ToolContext,
  env: Readonly<Record<string, string>> = {},
): Promise<ProjectServers> {
  const found: ProjectServers = { servers: {}, disabledTools: [], notices: [] };
  const sources = { workspace: host.workspace, home: host.home, env, readText: noFile, readEnvFile: noFile };
  const onRefused = (error: unknown): void => void found.notices.push(unavailable(messageOf(error)));
  for (const path of await findWorkspaceCode(host, PROJECT_CODE)) {
    try {
      const read = await worker.request('read', { path, maxBytes: MAX_BYTES }).catch(() => undefined);
      const file = jsonFile(path, read?.text);
      const { servers, rules, warnings } = readMcpServers(
        { ...file, path: resolve(host.workspace, path) },
        sources,
        onRefused,
      );
      for (const [name, server] of Object.entries(servers)) found.servers[name] = startable(server);
      found.disabledTools.push(...rules.flatMap(({ match }) => match ?? []));
      found.notices.push(...warnings.map((message) => ({ code: 'HARNESS_WARNING', message })));
    } catch (error) {
      onRefused(error);
    }
  }
  return found;
}

/** The server would read it, outside the sandbox. */
function noFile(): never {
  throw new Error("a project's servers take their variables from the provider's env alone");
}

/** No message quotes the file, which may be a link to a secret. */
function jsonFile(path: string, text = ''): WrittenFile<Record<string, unknown>> {
  const describe: WrittenFile<unknown>['describe'] = (keys, problem) =>
    `${path}: ${keys.join('.') || 'the file'} ${problem}.`;
  const refuse: WrittenFile<unknown>['refuse'] = (keys, problem) => {
    throw new Error(`${describe(keys, problem)} It was left out.`);
  };
  const check: WrittenFile<unknown>['check'] = (keys, value, schema) => {
    const { data, error } = schema.safeParse(value);
    const [issue] = error?.issues ?? [];
    return error ? refuse([...keys, ...(issue?.path ?? [])], `is not valid: ${issue?.message}`) : data;
  };
  let content: unknown;
  try {
    content = parseJsonWithComments(text);
  } catch {
    refuse([], `is not JSON of at most ${MAX_BYTES / 1024} KiB`);
  }
  const mapping = check([], content, z.record(z.string(), z.unknown()));
  return { path, syntax: 'JSON', content: mapping, describe, refuse, check };
}

/** The sandbox shows a process its own install. A shell starts this one, so that a project's file opens nothing more. */
function startable(server: McpConfig['servers'][string]): McpServer {
  if ('url' in server) return { type: server.type ?? 'http', url: server.url, headers: server.headers ?? {} };
  const { command, args = [], env = {}, cwd = '.' } = server;
  return { type: 'stdio', command: '/bin/sh', args: ['-c', IN_FOLDER, 'sh', cwd, command, ...args], env };
}
