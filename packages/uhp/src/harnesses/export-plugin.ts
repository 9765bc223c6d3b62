import type { SkillFile } from '@harness-runtime/protocol';
import { describePlugin, nameOf } from './describe.ts';
import type { HarnessRecord } from './harness-record.ts';
import { type Fault, toPack } from './pack-files.ts';
import { PLUGIN_SCHEMA } from './plugin-package.ts';
import { isPortableUrl, MCP_SCHEMA, serverPath } from './plugin-servers.ts';
import type { Plugin } from './schemas.ts';
import { hidesUrl, isEnabled, type RemoteServer, settingsOf } from './settings.ts';

/** The harness's own enabled servers and skills, as a package that installs elsewhere unchanged. */
export function exportPlugin(record: HarnessRecord): Plugin {
  const settings = settingsOf(record.saved);
  const name = pluginNameOf(nameOf(record)) || pluginNameOf(record.id);
  const skipped: Fault[] = [];
  const servers = settings.mcpServers.filter(isEnabled).flatMap((server) => {
    const obstacle = obstacleTo(server);
    const removed = (['auth', 'headers'] as const).filter(
      (field) => Object.keys(server[field] ?? {}).length > 0,
    );
    const reasons = obstacle
      ? [obstacle]
      : removed.map((field) => `its ${field} field was removed, as a credential`);
    skipped.push(...reasons.map((reason) => ({ path: serverPath(server.name), reason })));
    const type = server.transport === 'sse' ? 'sse' : 'streamable-http';
    return obstacle ? [] : [[server.name, { type, url: server.url }]];
  });
  const files = [
    jsonFile('plugin.json', { $schema: PLUGIN_SCHEMA, name }),
    ...(servers.length > 0
      ? [jsonFile('mcp.json', { $schema: MCP_SCHEMA, mcpServers: Object.fromEntries(servers) })]
      : []),
    ...settings.skills
      .filter(isEnabled)
      .flatMap((skill) =>
        skill.files.map((file) => ({ ...file, path: `skills/${skill.name}/${file.path}` })),
      ),
  ];
  return { ...describePlugin({ name, enabled: true, files }), files: files.map(toPack), skipped };
}

function obstacleTo(server: RemoteServer): string | undefined {
  if (!isPortableUrl(server.url))
    return 'a plugin takes only https, or http on loopback, with no user or fragment';
  if (hidesUrl(server)) return 'its address was saved as a secret';
  return new URL(server.url).search ? 'its address has a query, which may hold a credential' : undefined;
}

function pluginNameOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z\d.]+/g, '-')
    .replace(/\.{2,}/g, '.')
    .replace(/^[.-]+/, '')
    .slice(0, 64)
    .replace(/[.-]+$/, '');
}

function jsonFile(path: string, value: object): SkillFile {
  return { path, content: `${JSON.stringify(value, null, 2)}\n` };
}
