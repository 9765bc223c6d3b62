import { join } from 'node:path';
import type { Provider } from '@harness-runtime/core';
import { findRelease } from '@harness-runtime/host';
import { mock } from '@harness-runtime/provider-mock';
import { acp } from '@harness-runtime/providers/acp';
import type { HarnessOptions } from '@harness-runtime/providers/catalogue';
import { command as commandProvider } from '@harness-runtime/providers/command';
import { remote } from '@harness-runtime/providers/remote';
import { terminal } from '@harness-runtime/providers/terminal';
import { messageOf, override } from '@harness-runtime/util/internal';
import { AGENT, findHarness, HARNESS_IDS, HARNESSES, type Harness } from '../harnesses.ts';
import { type FoundModule, findModule } from '../modules/find-module.ts';
import { importProvider, ModuleThrew } from '../modules/import-provider.ts';
import { keepFromRoots } from '../modules/module-safety.ts';
import { unloadedProvider } from '../modules/unloaded-provider.ts';
import { keyIn } from './endpoints.ts';
import { KEYS, type ProviderConfig, TRANSPORTS } from './provider-schema.ts';
import type { ConfigSource } from './read-file.ts';
import { pathFrom } from './yaml-file.ts';

export interface ConfiguredProvider {
  provider: Provider;
  /** Absent for the mock, a terminal, a remote and a module. */
  harness?: Harness;
  module?: FoundModule;
  /** Why the module gave no provider, so that this one only takes its place. */
  loadError?: ModuleThrew;
  /** The program that the config file names. */
  command?: string | undefined;
  /** Where its own sign-in is kept. */
  loginDirectory?: string;
}

/** One provider's part of the config file. */
interface Section {
  id: string;
  config: ProviderConfig;
  source: ConfigSource;
  dataDir: string;
  refuse(key: string | undefined, problem: string): never;
}

/** Every built-in provider, as the config file sets it up, then the file's further ones, then the mock. */
export async function providersOf(
  source: ConfigSource | undefined,
  dataDir: string,
): Promise<ConfiguredProvider[]> {
  const sections = Object.entries(source?.content.providers ?? {}).flatMap(([id, config]): Section[] => {
    if (!source) return [];
    const refuse = (key: string | undefined, problem: string): never =>
      source.refuse(['providers', id, ...(key ? [key] : [])], problem);
    return [{ id, config: config ?? {}, source, dataDir, refuse }];
  });
  const configured = (await Promise.all(sections.map(configure))).filter((each) => each !== undefined);
  const builtIn = HARNESSES.map(
    (harness) =>
      configured.find(({ provider }) => provider.manifest.id === harness.id) ?? create(harness, {}, dataDir),
  );
  return [...new Set([...builtIn, ...configured]), { provider: mock() }];
}

async function configure(section: Section): Promise<ConfiguredProvider | undefined> {
  const { id, config, source, dataDir, refuse } = section;
  if (id === 'mock')
    return Object.keys(config).length === 0 ? undefined : refuse(undefined, 'takes no settings');
  const isBuiltIn = id === 'terminal' || findHarness(id) !== undefined;
  const { type = isBuiltIn ? id : undefined, model, env, contextWindow } = config;
  if (isBuiltIn && type !== id) refuse('type', 'cannot change a built-in provider. Give this one another id');
  const command = config.command?.includes('/') ? pathFrom(source.path, config.command) : config.command;

  if (type === 'acp' || type === 'command') return ownHarness(section, type, command);
  if (type === 'remote') return { provider: await remoteOf(section) };
  if (type === 'module') return moduleOf(section);
  if (type === 'terminal') return terminalOf(section, command);
  const harness =
    findHarness(type ?? '') ??
    refuse(undefined, `is not built in, so it needs a type: ${[...TRANSPORTS, ...HARNESS_IDS].join(', ')}`);
  allowOnly(section, harness === AGENT ? KEYS.agent : KEYS.harness, harness.id);
  const options = { id, model, env, command, contextWindow };
  return create(harness, options, dataDir);
}

function create(
  harness: Harness,
  options: HarnessOptions & { command?: string | undefined },
  dataDir: string,
): ConfiguredProvider {
  const { release, command: onPath = '' } = harness;
  const installed = async (): Promise<string> => (release && (await findRelease(release))) ?? onPath;
  const loginDirectory = join(dataDir, 'logins', harness.id);
  const { command } = options;
  const provider = harness.create({ ...options, command: command ?? installed, loginDirectory });
  return { harness, command, loginDirectory, provider };
}

/** The same entry as a built-in one, so it is detected, installed and launched in the same way. */
function ownHarness(
  section: Section,
  type: 'acp' | 'command',
  program: string | undefined,
): ConfiguredProvider {
  const { id, config, dataDir, refuse } = section;
  allowOnly(section, KEYS[type], type);
  const entry = { ...config, id, command: program ?? refuse(undefined, 'needs a command, which starts it') };
  const harness: Harness = {
    ...entry,
    create: (options) => (type === 'acp' ? acp : commandProvider)(entry, options),
  };
  const isInstallable = entry.release !== undefined || entry.installHint !== undefined;
  const configured = create(harness, isInstallable ? {} : { command: entry.command }, dataDir);
  if (config.model !== undefined && !configured.provider.settings?.model)
    refuse('model', 'cannot be passed: put {{model}} in its args, env or files');
  if (config.endpoint !== undefined && !config.modelApis)
    refuse(
      'endpoint',
      'cannot be passed: list its modelApis, and put {{baseUrl}} and {{apiKey}} in its env or files',
    );
  if (config.modelApis && !/\{\{\s*(baseUrl|origin)\s*\}\}/.test(JSON.stringify(config)))
    refuse(
      'modelApis',
      'needs {{baseUrl}} or {{origin}} in its args, env or files, or its calls would not be metered',
    );
  return configured;
}

async function moduleOf(section: Section): Promise<ConfiguredProvider> {
  const { id, config, source, refuse } = section;
  allowOnly(section, KEYS.module, 'module');
  const { module: name = refuse(undefined, 'needs a module: the name of a package, or a path'), model } =
    config;
  const module = await findModule(name, source.path).catch((error) => refuse('module', messageOf(error)));
  await keepFromRoots(module, source, (problem) => refuse('module', problem));
  const provider = await importProvider(module, config.options, (keys, problem) =>
    source.refuse(['providers', id, ...keys], problem),
  ).catch((error) => {
    if (error instanceof ModuleThrew) return error;
    throw error;
  });
  if (provider instanceof ModuleThrew) return { module, provider: unloadedProvider(id), loadError: provider };
  const { manifest, settings } = provider;
  if (model !== undefined && !settings?.model)
    refuse('model', 'cannot be passed: the provider does not declare settings.model');
  if (config.endpoint !== undefined && !settings?.modelApis?.length)
    refuse('endpoint', 'cannot be passed: the provider lists no settings.modelApis');
  return {
    module,
    provider: override(provider, {
      manifest: { ...manifest, id },
      settings: { ...settings, ...(model !== undefined && { model: { default: model } }) },
    }),
  };
}

function remoteOf(section: Section): Promise<Provider> {
  const { id, config, source, refuse } = section;
  allowOnly(section, KEYS.remote, 'remote');
  const { url = refuse(undefined, 'needs the url of the other server'), apiKeyEnv, providerId = id } = config;
  return remote({ id, url, providerId, apiKey: apiKeyEnv && keyIn(apiKeyEnv, source, ['providers', id]) });
}

function terminalOf(section: Section, command: string | undefined): ConfiguredProvider | undefined {
  const { id, config, refuse } = section;
  allowOnly(section, KEYS.terminal, 'terminal');
  if (config.enabled === undefined)
    refuse(undefined, 'gives every caller a shell, so it needs enabled: true or false');
  if (!config.enabled) return undefined;
  return { command, provider: terminal({ id, command, args: config.args?.flat(), env: config.env }) };
}

function allowOnly({ config, refuse }: Section, keys: string[], type: string): void {
  const stray = Object.keys(config).find((key) => key !== 'type' && !keys.includes(key));
  if (stray) refuse(stray, `is not for the type ${type}, which takes: ${keys.join(', ')}`);
}
