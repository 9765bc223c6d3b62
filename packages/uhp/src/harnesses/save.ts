import { posix } from 'node:path';
import type { ProfileDraft, ProfileLibrary, SavedProfile } from '@harness-runtime/deployment/internal';
import {
  type Config,
  ConfigSchema,
  type Json,
  ProtocolError,
  type SkillFile,
  validateRequest,
} from '@harness-runtime/protocol';
import { copyJson } from '@harness-runtime/util/internal';
import { UhpError } from '../errors.ts';
import { componentsOf, type Server } from './components.ts';
import { type Folder, isEnabled, type Settings, settingsOf } from './settings.ts';

export interface Write {
  tenant: string;
  name: string | undefined;
  base: string;
  settings: Settings;
  before: SavedProfile | undefined;
}

/** One write of one profile, so a refusal changes nothing. What the protocol cannot say stays as it was. */
export async function saveHarness(profiles: ProfileLibrary, write: Write): Promise<SavedProfile> {
  const { tenant, name, base, settings, before } = write;
  const adminsPrograms = adminsProgramsOf(before);
  const { servers, skills } = componentsOf(
    settings,
    adminsPrograms.map(([each]) => each),
  );
  const programs = servers.filter((server) => server.type === 'stdio');
  // A program starts unasked, which would go around a policy that somebody chose.
  if (programs[0] && before && !before.unasked)
    throw unsupportedTransport(programs[0], base, ' on a profile that has a policy of its own');
  if (programs[0] && !profiles.isSandboxed(base))
    throw unsupportedTransport(programs[0], base, ', since no sandbox confines it on this server');

  const remotes = servers.flatMap(({ name, owner: _owner, ...server }) =>
    server.type === 'stdio' ? [] : [[name, server]],
  );
  const config = plain({
    ...(before?.config ?? { policy: { default: 'allow' } }),
    model: settings.defaultModel,
    instructions: instructionsOf(settings),
    skills: skills.length > 0 ? skills : undefined,
    mcpServers: unlessEmpty(Object.fromEntries([...adminsPrograms, ...remotes])),
    limits: unlessEmpty(limitsOf(write)),
  });
  const draft: ProfileDraft = {
    name,
    providerId: base,
    environmentId: before?.profile.environmentId,
    config: validateRequest(ConfigSchema, config),
    metadata: before?.profile.metadata,
    unasked: before ? before.unasked : true,
    binding: {
      notes: plain(settings),
      lenient: !before || before.binding?.lenient === true,
      disabledTools: settings.disabledTools,
      packages: Object.fromEntries(
        settings.plugins.filter(isEnabled).map((plugin) => [plugin.name, runnable(plugin, servers)]),
      ),
      programs: Object.fromEntries(programs.map((server) => [server.name, server.program])),
    },
  };
  return profiles.save(tenant, before?.profile.id, draft, before?.profile.updatedAt).catch((error) => {
    const server = serverBehind(error, servers);
    throw server ? unsupportedTransport(server, base) : error;
  });
}

export function adminsProgramsOf(saved: SavedProfile | undefined): [name: string, server: object][] {
  return Object.entries(saved?.config.mcpServers ?? {}).filter(([, server]) => 'command' in server);
}

/** The agent is told as well, so that it does not try, and since a base may have tools that it never asks about. */
function instructionsOf({ systemPrompt, disabledTools }: Settings): string | undefined {
  const told =
    disabledTools.length > 0 && `These tools are disabled. Do not use them: ${disabledTools.join(', ')}.`;
  return [systemPrompt, told].filter(Boolean).join('\n\n') || undefined;
}

function limitsOf({ settings: { maxStep, timeoutSeconds }, before }: Write): NonNullable<Config['limits']> {
  const { limits } = before?.config ?? {};
  // A read rounds up to whole seconds.
  const isSame = timeoutSeconds === settingsOf(before).timeoutSeconds;
  return {
    ...limits,
    maxSteps: maxStep,
    timeoutMs: isSame ? limits?.timeoutMs : timeoutSeconds && timeoutSeconds * 1000,
  };
}

/** With the files that its servers name as their commands made executable. */
function runnable({ name, files }: Folder, servers: Server[]): SkillFile[] {
  const commands = servers.flatMap((server) =>
    server.type === 'stdio' && server.owner === name ? posix.normalize(server.program.command) : [],
  );
  return files.map((file) => (commands.includes(file.path) ? { ...file, executable: true } : file));
}

/** The server whose transport the provider lacks, if that is why a config was refused. */
function serverBehind(error: unknown, servers: Server[]): Server | undefined {
  if (!(error instanceof ProtocolError) || error.code !== 'CAPABILITY_UNSUPPORTED') return undefined;
  const { missing, setting, transport } = error.details ?? {};
  if (Array.isArray(missing) && missing.includes('extension.mcp')) return servers[0];
  return servers.find(({ name, type }) => setting === `config.mcpServers.${name}` && transport === type);
}

function unsupportedTransport({ name, type, owner }: Server, base: string, why = ''): UhpError {
  const message = `The base ${base} cannot run the ${type} MCP server ${name}${why}. Disable it, or use another transport or harness.`;
  return new UhpError('unsupported_transport', message, {
    param: owner ? 'plugins' : 'mcp_servers',
    detail: { transport: type, base },
  });
}

function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.values(value).some((each) => each !== undefined) ? value : undefined;
}

/** Without the fields that are undefined. */
function plain(value: object): Json {
  return copyJson(value as Json);
}
