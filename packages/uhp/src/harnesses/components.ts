import type { PackagedProgram } from '@harness-runtime/deployment/internal';
import type { Skill } from '@harness-runtime/protocol';
import { UhpError } from '../errors.ts';
import { readPackage } from './plugin-package.ts';
import type { PluginServer } from './plugin-servers.ts';
import { isEnabled, type RemoteServer, type Settings } from './settings.ts';

/** Not a valid name of a plugin, as `harness` is. */
const OWN = '';

type Remote = { type: 'http' | 'sse'; url: string; headers: Record<string, string> };

export type Server = { name: string; owner: string } & (Remote | { type: 'stdio'; program: PackagedProgram });

/**
 * What the agent gets: the enabled servers and skills of the harness and of its enabled plugins. `reserved` names
 * servers that the profile has besides. Throws for a name that is used twice.
 */
export function componentsOf(settings: Settings, reserved: string[]): { servers: Server[]; skills: Skill[] } {
  const own = (entries: { name: string }[]): { name: string; owner: string }[] =>
    entries.map(({ name }) => ({ name, owner: OWN }));
  assertDistinct('mcp_server', own(settings.mcpServers));
  assertDistinct('skill', own(settings.skills));
  assertDistinct(
    'plugin',
    settings.plugins.map(({ name }) => ({ name, owner: name })),
  );

  const servers = settings.mcpServers.filter(isEnabled).map(ownServer);
  const skills = settings.skills.filter(isEnabled).map(({ name, files }) => ({ name, files, owner: OWN }));
  for (const { name: owner, files } of settings.plugins.filter(isEnabled)) {
    const plugin = readPackage(files);
    servers.push(...plugin.servers.map((server) => pluginServer(server, owner)));
    skills.push(...plugin.skills.map(({ name, files }) => ({ name, files, owner })));
  }
  assertDistinct('mcp_server', [...reserved.map((name) => ({ name, owner: OWN })), ...servers]);
  assertDistinct('skill', skills);
  return { servers, skills: skills.map(({ name, files }) => ({ name, files })) };
}

function ownServer({ name, url, transport, headers = {}, auth }: RemoteServer): Server {
  const plain = Object.entries(headers).filter(([key]) => !auth || key.toLowerCase() !== 'authorization');
  const bearer = auth && { Authorization: `Bearer ${auth.replace(/^Bearer +/i, '')}` };
  return {
    name: safeName(name),
    owner: OWN,
    type: transport,
    url,
    headers: { ...Object.fromEntries(plain), ...bearer },
  };
}

function pluginServer(server: PluginServer, owner: string): Server {
  const named = { name: safeName(server.name), owner };
  if (server.type !== 'stdio')
    return {
      ...named,
      type: server.type === 'sse' ? 'sse' : 'http',
      url: server.url,
      headers: server.headers ?? {},
    };
  const { command, args = [], env = {}, cwd = './' } = server;
  return { ...named, type: 'stdio', program: { package: owner, command, args, env, cwd } };
}

/** Harnesses build the names of tools from it. */
function safeName(name: string): string {
  return (
    name
      .replace(/[^\w-]+/g, '_')
      .replace(/^[_-]+/, '')
      .slice(0, 32) || 'server'
  );
}

function assertDistinct(
  component: 'mcp_server' | 'skill' | 'plugin',
  entries: { name: string; owner: string }[],
): void {
  const owners = new Map<string, string>();
  for (const { name, owner } of entries) {
    const first = owners.get(name);
    owners.set(name, owner);
    if (first === undefined) continue;
    const what = `The ${component.replace('mcp_', 'MCP ')} name ${JSON.stringify(name)} is used twice`;
    if (first === OWN && owner === OWN)
      throw new UhpError('invalid_input', `${what}. Rename one.`, { param: `${component}s`, status: 422 });
    const between = [first || 'harness', owner];
    throw new UhpError(
      'plugin_conflict',
      `${what}, by ${between.join(' and ')}. Rename, remove or disable one.`,
      {
        param: 'plugins',
        detail: { component, name, between },
      },
    );
  }
}
