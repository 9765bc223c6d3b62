import type { Provider } from '@harness-runtime/core';
import type { DeploymentOptions } from '@harness-runtime/deployment';
import { findRelease, type SandboxOptions } from '@harness-runtime/host';
import { mock } from '@harness-runtime/provider-mock';
import { acp } from '@harness-runtime/providers/acp';
import type { HarnessOptions } from '@harness-runtime/providers/claude-code';
import { UsageError } from '../exit.ts';
import { findHarness, HARNESS_IDS, HARNESSES, type Harness } from '../harnesses.ts';
import { gatewaySettings } from './endpoints.ts';
import { type ConfigSource, readConfigFile } from './read-file.ts';
import type { ConfigFile, ProviderEntry } from './schema.ts';
import { pathFrom } from './yaml-file.ts';

export interface ConfiguredProvider {
  provider: Provider;
  /** Absent for the mock and for a user's own agent. */
  harness?: Harness;
  /** The program that the config file names. */
  command?: string | undefined;
}

export interface Settings extends Pick<ConfigFile, 'store' | 'server' | 'uhp'> {
  providers: ConfiguredProvider[];
  sandbox?: SandboxOptions | undefined;
  deployment?: Partial<DeploymentOptions> | undefined;
  /** The config file that was read. */
  file?: string | undefined;
}

/** Every built-in provider, as the config file and the environment set it up, and the file's further ones. */
export async function loadSettings(configOption: string | undefined): Promise<Settings> {
  const source = await readConfigFile(configOption);
  const configured = source ? configuredProviders(source) : [];
  const builtIn = HARNESSES.map(
    (harness) =>
      configured.find(({ provider }) => provider.manifest.id === harness.id) ?? createProvider(harness, {}),
  );
  const { limits, workspaces, files, sandbox, prices, tenants, webhooks, store, server, uhp } =
    source?.content ?? {};
  const paths = (given?: string[] | null): string[] =>
    given?.map((path) => pathFrom(source?.path ?? '', path)) ?? [];
  return {
    providers: [...new Set([...builtIn, ...configured]), { provider: mock() }],
    sandbox: { ...sandbox, readable: paths(sandbox?.readable) },
    deployment: {
      ...gatewaySettings(source),
      limits: limits ?? undefined,
      roots: paths(workspaces?.roots),
      gitHosts: workspaces?.gitHosts ?? undefined,
      maxUploadBytes: files?.maxUploadBytes,
      prices: prices ?? undefined,
      tenantDefaults: tenants?.defaults ?? undefined,
      webhooks: webhooks ?? undefined,
    },
    store,
    server,
    uhp,
    file: source?.path,
  };
}

export function requireProviders({ providers }: Settings, ids: string[]): void {
  const known = providers.map(({ provider }) => provider.manifest.id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined)
    throw new UsageError(`There is no provider "${unknown}". The choices are: ${known.join(', ')}.`);
}

function configuredProviders(source: ConfigSource): ConfiguredProvider[] {
  return Object.entries(source.content.providers ?? {}).flatMap(([id, given]) => {
    const entry = given ?? {};
    if (id === 'mock') {
      return Object.keys(entry).length === 0 ? [] : source.refuse(['providers', id], 'takes no settings');
    }
    if (entry.type !== undefined && entry.type !== id && findHarness(id)) {
      source.refuse(['providers', id, 'type'], 'cannot change a built-in provider. Give this one another id');
    }
    if (entry.type === 'acp') return ownAgent(source, id, entry);
    const harness = harnessOf(source, id, entry);
    if (entry.args) source.refuse(['providers', id, 'args'], 'is only for the type acp. Remove it');
    return createProvider(harness, {
      id,
      model: entry.model,
      env: entry.env ?? undefined,
      command: entry.command && programPath(entry.command, source.path),
    });
  });
}

function ownAgent(source: ConfigSource, id: string, entry: ProviderEntry): ConfiguredProvider {
  for (const key of ['endpoint', 'model'] as const) {
    if (entry[key] === undefined) continue;
    source.refuse(
      ['providers', id, key],
      'cannot be passed to an agent of the type acp. Use its args or env',
    );
  }
  const program =
    entry.command ?? source.refuse(['providers', id], 'needs a command, which starts the agent');
  const command = programPath(program, source.path);
  return { command, provider: acp({ id, command, args: entry.args ?? [], env: entry.env ?? {} }) };
}

function createProvider(
  harness: Harness,
  options: HarnessOptions & { command?: string | undefined },
): ConfiguredProvider {
  const { command } = options;
  const installed = async (): Promise<string> => (await findRelease(harness.release)) ?? harness.program;
  return { harness, command, provider: harness.create({ ...options, command: command ?? installed }) };
}

function harnessOf(source: ConfigSource, id: string, { type = id }: ProviderEntry): Harness {
  return (
    findHarness(type) ??
    source.refuse(['providers', id], `is not built in, so it needs a type: ${HARNESS_IDS.join(', ')} or acp`)
  );
}

function programPath(command: string, configPath: string): string {
  return command.includes('/') ? pathFrom(configPath, command) : command;
}
