import { parseFrontMatterAhead } from '@harness-runtime/formats/internal';
import type { TenantShare } from '@harness-runtime/server/internal';
import type { HarnessRecord } from './harness-record.ts';
import { blobOf } from './pack-files.ts';
import { readPackage } from './plugin-package.ts';
import type { PluginServer } from './plugin-servers.ts';
import type { Harness, Plugin } from './schemas.ts';
import { type Folder, MASK, type RemoteServer, settingsOf, shownUrlOf } from './settings.ts';

export async function describeHarness(record: HarnessRecord, share: TenantShare): Promise<Harness> {
  const { id, base, manifest, saved } = record;
  const settings = settingsOf(saved);
  const handles = new Map<Folder, { blob: string }>();
  for (const folder of [...settings.skills, ...settings.plugins])
    if (saved && folder.files.length > 0)
      handles.set(folder, { blob: await blobOf(saved.profile.id, folder.files, share) });
  await parseFrontMatterAhead(settings.plugins, share);
  return {
    id,
    object: 'harness',
    name: nameOf(record),
    base,
    baseLabel: manifest?.name,
    defaultModel: settings.defaultModel,
    systemPrompt: settings.systemPrompt,
    mcpServers: settings.mcpServers.map(describeServer),
    skills: settings.skills.map((skill) => ({
      name: skill.name,
      enabled: skill.enabled,
      ...handles.get(skill),
    })),
    plugins: settings.plugins.map((plugin) => ({ ...describePlugin(plugin), ...handles.get(plugin) })),
    disabledTools: settings.disabledTools,
    maxStep: settings.maxStep ?? null,
    timeoutSeconds: settings.timeoutSeconds ?? null,
    createdAt: Date.parse(saved?.profile.createdAt ?? manifest?.protocolVersion ?? ''),
  };
}

export function nameOf({ saved, manifest, base }: HarnessRecord): string {
  return saved ? (saved.profile.name ?? saved.profile.id) : (manifest?.name ?? base);
}

export function describePlugin({ name, enabled, files }: Folder): Plugin {
  const { manifest, servers, skills, skipped } = readPackage(files);
  return {
    name,
    enabled,
    manifest,
    mcpServers: servers.map(describePluginServer),
    skills: skills.map(({ files: _files, ...skill }) => skill),
    skipped,
  };
}

function describeServer(server: RemoteServer): Harness['mcpServers'][number] {
  const { name, transport, enabled, headers, auth } = server;
  return { name, url: shownUrlOf(server), transport, enabled, headers: masked(headers), auth: auth && MASK };
}

function describePluginServer({ type, ...server }: PluginServer): Plugin['mcpServers'][number] {
  const headers = 'headers' in server ? masked(server.headers) : undefined;
  return { ...server, transport: type === 'streamable-http' ? 'http' : type, headers, enabled: true };
}

function masked(headers: Record<string, string> | undefined): Record<string, string> | undefined {
  return headers && Object.fromEntries(Object.keys(headers).map((name) => [name, MASK]));
}
