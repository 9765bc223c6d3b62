import { checkSkills } from '@harness-runtime/formats/internal';
import { type Config, type EffectiveConfig, ProtocolError } from '@harness-runtime/protocol';
import type { Caller } from '../ports/caller.ts';
import type { ProfileAdditions } from '../ports/deployment.ts';
import type { McpServer, SessionConfig } from '../ports/provider.ts';

/** The part of a config that is too large or too secret for the log. It is stored beside the execution. */
export type Extensions = Pick<SessionConfig, 'skills' | 'mcpServers'> & {
  additions?: ProfileAdditions | undefined;
};

export function resolveExtensions({ skills = [], mcpServers = {} }: Config): Extensions {
  if (new Set(skills.map(({ name }) => name)).size < skills.length) {
    throw new ProtocolError(
      'VALIDATION_ERROR',
      'Invalid request: config.skills: two skills have the same name.',
    );
  }
  const servers = Object.entries(mcpServers).map(([name, server]) => [name, resolveServer(name, server)]);
  return {
    ...(skills.length > 0 && { skills: checkSkills(skills) }),
    ...(servers.length > 0 && { mcpServers: Object.fromEntries(servers) }),
  };
}

/** What may be shown of them. */
export function describeExtensions({
  skills,
  mcpServers,
}: Extensions): Pick<EffectiveConfig, 'skills' | 'mcpServers'> {
  const servers = Object.entries(mcpServers ?? {}).map(([name, server]) => [
    name,
    server.type === 'stdio'
      ? { type: server.type, command: server.command }
      : { type: server.type, url: new URL(server.url).origin },
  ]);
  return {
    ...(skills && { skills: skills.map(({ name }) => ({ name })) }),
    ...(mcpServers && { mcpServers: Object.fromEntries(servers) }),
  };
}

/** For a config that the caller wrote. A profile's own servers were checked when it was saved. */
export function assertMayDefine({ admin }: Caller, { mcpServers = {} }: Config): void {
  const name = Object.keys(mcpServers).find((each) => 'command' in (mcpServers[each] ?? {}));
  if (admin || name === undefined) return;
  throw new ProtocolError(
    'FORBIDDEN',
    `The MCP server ${name} is a program, which only an admin may define. Use one at a URL, or a profile that has it.`,
  );
}

function resolveServer(name: string, server: NonNullable<Config['mcpServers']>[string]): McpServer {
  const given: Partial<{
    url: string;
    type: string;
    headers: Record<string, string>;
    command: string;
    args: string[];
    env: Record<string, string>;
    cwd: string;
  }> = server;
  const { command, cwd, url, args = [], env = {}, headers = {} } = given;
  if (command !== undefined) return { type: 'stdio', command, args, env, ...(cwd !== undefined && { cwd }) };
  if (url !== undefined && URL.canParse(url))
    return { type: given.type === 'sse' ? 'sse' : 'http', url, headers };
  const why =
    url === undefined
      ? 'it needs a url or a command. An empty one only picks a server of a profile'
      : 'its url is not valid';
  throw new ProtocolError('VALIDATION_ERROR', `Invalid request: config.mcpServers.${name}: ${why}.`);
}
