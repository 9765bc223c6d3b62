import { allowsEverything } from '@harness-runtime/policy/internal';
import {
  type Capability,
  type Config,
  type EffectiveConfig,
  type Manifest,
  ProtocolError,
  supports,
  validateRequest,
} from '@harness-runtime/protocol';
import { NO_HOST } from '../ports/no-host.ts';
import type { Provider } from '../ports/provider.ts';
import type { Services } from '../services.ts';
import { describeExtensions, type Extensions, resolveExtensions } from './extensions.ts';
import { checkServerUrls } from './mcp-reach.ts';

/** A provider with the settings that are its own, and so do not pass to a fallback. */
export type ProviderChoice = Exclude<NonNullable<Config['fallbacks']>[number], string>;

/** What enforces each limit. */
const ENFORCERS: Record<keyof NonNullable<Config['limits']>, 'run' | 'gateway'> = {
  timeoutMs: 'run',
  maxSteps: 'run',
  maxTokens: 'gateway',
  maxCostUsd: 'gateway',
};

interface Checked {
  effectiveConfig: EffectiveConfig;
  extensions: Extensions;
}

/** Checks a config against its provider and each fallback, and fills in the defaults. It changes nothing. */
export function preflight(
  { providers, gateway, host }: Services,
  providerId: string,
  config: Config,
  required: string[] = [],
): Checked {
  const { skills: _skills, mcpServers: _mcpServers, ...plain } = config;
  const choices = providerChoicesOf(providerId, config);
  for (const choice of choices) checkCapabilities(providers.get(choice.providerId), required, config);
  if (!gateway && choices.some(({ endpoint }) => endpoint)) throw unsupportedSetting('config.endpoint');
  for (const limit of Object.keys(ENFORCERS) as (keyof typeof ENFORCERS)[]) {
    if (ENFORCERS[limit] === 'gateway' && !gateway && config.limits?.[limit] !== undefined)
      throw unsupportedSetting(`config.limits.${limit}`);
  }
  // Hooks and plugins run unasked, so only a sandbox can keep them from writing.
  if (config.mode === 'plan' && config.trustWorkspace && !host.sandbox?.hasReadOnlyScopes)
    throw unsupportedSetting('config.trustWorkspace', 'Without a sandbox, plan mode');
  if (config.check && host === NO_HOST) throw unsupportedSetting('config.check');
  if (config.mode === 'plan' && config.check && !host.sandbox?.hasReadOnlyScopes)
    throw unsupportedSetting('config.check', 'Without a sandbox, plan mode');
  const extensions = resolveExtensions(config);
  checkServerUrls(host, extensions);
  const [first, ...fallbacks] = choices.map((choice) => {
    const provider = providers.get(choice.providerId);
    checkSettings(
      provider,
      { ...choice, instructions: config.instructions, effort: config.effort },
      extensions,
    );
    const model = choice.model ?? provider.settings?.model?.default;
    return { ...choice, ...(model && { model }) };
  });

  const effectiveConfig = {
    ...plain,
    ...(first?.model && { model: first.model }),
    ...describeExtensions(extensions),
    policy: { ...config.policy, default: config.policy?.default ?? 'ask' },
    ...(config.fallbacks && { fallbacks }),
  };
  return { effectiveConfig, extensions };
}

/** The provider and then its fallbacks, in the order in which they are tried. */
export function providerChoicesOf(
  providerId: string,
  { model, endpoint, options, fallbacks = [] }: Pick<Config, 'model' | 'endpoint' | 'options' | 'fallbacks'>,
): ProviderChoice[] {
  return [
    { providerId, model, endpoint, options },
    ...fallbacks.map((each) => (typeof each === 'string' ? { providerId: each } : each)),
  ];
}

export function unsupportedSetting(setting: string, by = 'This server', inWords = setting): ProtocolError {
  return new ProtocolError('CAPABILITY_UNSUPPORTED', `${by} cannot honour ${inWords}. Leave it out.`, {
    details: { setting },
  });
}

function checkCapabilities({ manifest }: Provider, required: string[], config: Config): void {
  const implied: [Capability, boolean, string][] = [
    ['policy.enforce', !allowsEverything(config.policy ?? {}), 'set config.policy to {"default": "allow"}'],
    ['output.structured', config.outputSchema !== undefined, 'leave out config.outputSchema'],
    ['extension.skills', hasEntries(config.skills), 'leave out config.skills'],
    ['extension.mcp', hasEntries(config.mcpServers), 'leave out config.mcpServers'],
    ['extension.tools', hasEntries(config.tools), 'leave out config.tools'],
    ['execution.plan', config.mode === 'plan', 'leave out config.mode'],
    ['model.effort', config.effort !== undefined, 'leave out config.effort'],
    ['execution.resume', (config.recovery ?? 'never') !== 'never', 'leave out config.recovery'],
    ['execution.steer', (config.check?.maxAttempts ?? 1) > 1, 'leave out config.check.maxAttempts'],
    ['workspace.trust', config.trustWorkspace === true, 'leave out config.trustWorkspace'],
  ];
  const needs = new Map<string, string>([
    ...implied.filter(([, needed]) => needed).map(([name, , remedy]) => [name, remedy] as const),
    ...required.map((name) => [name, 'drop it from requiredCapabilities'] as const),
  ]);
  const missing = [...needs].filter(([name]) => !supports(manifest, name));
  if (missing.length > 0) throw lacksCapability(manifest, missing);
  if (config.check && manifest.topologies.includes('remote'))
    throw unsupportedSetting('config.check', `Provider ${manifest.id} works on another machine, and so`);
}

export function lacksCapability(
  manifest: Manifest,
  missing: [name: string, remedy: string][],
): ProtocolError {
  const list = missing.map(([name, remedy]) => `${name} (${remedy})`).join(', ');
  return new ProtocolError(
    'CAPABILITY_UNSUPPORTED',
    `Provider ${manifest.id} does not support ${list}. Another provider may.`,
    {
      details: { providerId: manifest.id, missing: missing.map(([name]) => name) },
    },
  );
}

function checkSettings(
  { manifest, settings = {} }: Provider,
  config: Pick<Config, 'model' | 'endpoint' | 'instructions' | 'effort' | 'options'>,
  { mcpServers = {} }: Extensions,
): void {
  const by = `Provider ${manifest.id}`;
  for (const name of ['model', 'instructions'] as const) {
    if (config[name] !== undefined && !settings[name]) throw unsupportedSetting(`config.${name}`, by);
  }
  if (config.endpoint && !settings.modelApis?.length)
    throw unsupportedSetting('config.endpoint', `${by} takes no endpoint, and so`);
  if (config.effort && settings.efforts?.includes(config.effort) === false) {
    const levels = settings.efforts.join(', ');
    throw unsupportedSetting('config.effort', `${by} has only the efforts ${levels}, and so`);
  }
  const model = config.model ?? settings.model?.default;
  if (config.effort && model && settings.modelsWithoutEffort?.test(model))
    throw unsupportedSetting('config.effort', `${by} has no effort for the model ${model}, and so`);
  for (const [name, server] of Object.entries(mcpServers)) {
    const { type } = server;
    if ('cwd' in server && !settings.mcpCwd) throw unsupportedSetting(`config.mcpServers.${name}.cwd`, by);
    if (settings.mcpTransports?.includes(type) === false) {
      const setting = `config.mcpServers.${name}`;
      const { code, message } = unsupportedSetting(setting, `${by} lacks the MCP transport ${type}, and so`);
      throw new ProtocolError(code, message, { details: { setting, transport: type } });
    }
  }
  if (settings.options) validateRequest(settings.options, config.options ?? {}, 'config.options');
  else if (hasEntries(config.options)) throw unsupportedSetting('config.options', by);
}

function hasEntries(collection: object | undefined): boolean {
  return collection !== undefined && Object.keys(collection).length > 0;
}
