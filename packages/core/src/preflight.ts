import {
  type Capability,
  type Config,
  ProtocolError,
  type StartExecutionRequest,
  type Submission,
  supports,
  validateRequest,
} from '@harness-runtime/protocol';
import { compileOutputSchema } from './output-schema.ts';
import { allowsEverything } from './policy/decide.ts';
import type { Provider } from './provider.ts';

/** Checks a request against its provider and fills in the defaults. It throws before anything is stored. */
export function preflight(request: StartExecutionRequest, provider: Provider): Submission {
  const { config = {}, requiredCapabilities = [], metadata = {}, conversationId, input } = request;
  const model = config.model ?? provider.settings?.model?.default;
  const policy = { ...config.policy, default: config.policy?.default ?? 'ask' };
  const effectiveConfig = { ...config, ...(model && { model }), policy };

  checkCapabilities(provider, requiredCapabilities, effectiveConfig);
  checkServerSettings(request);
  checkProviderSettings(provider, config);
  if (config.outputSchema) compileOutputSchema(config.outputSchema);
  return {
    conversationId,
    providerId: provider.manifest.id,
    input,
    requiredCapabilities,
    effectiveConfig,
    metadata,
  };
}

export function unsupportedSetting(setting: string, by = 'This server'): ProtocolError {
  return new ProtocolError('CAPABILITY_UNSUPPORTED', `${by} cannot honour ${setting}. Leave it out.`, {
    details: { setting },
  });
}

function checkCapabilities({ manifest }: Provider, required: string[], config: Config): void {
  const implied: [Capability, boolean, string][] = [
    ['policy.enforce', !allowsEverything(config.policy ?? {}), 'set config.policy to {"default": "allow"}'],
    ['output.structured', config.outputSchema !== undefined, 'leave out config.outputSchema'],
    ['extension.skills', hasEntries(config.skills), 'leave out config.skills'],
    ['extension.mcp', hasEntries(config.mcpServers), 'leave out config.mcpServers'],
  ];
  const needs = new Map<string, string>([
    ...implied.filter(([, needed]) => needed).map(([name, , remedy]) => [name, remedy] as const),
    ...required.map((name) => [name, 'drop it from requiredCapabilities'] as const),
  ]);
  const missing = [...needs].filter(([name]) => !supports(manifest, name));
  if (missing.length === 0) return;
  const list = missing.map(([name, remedy]) => `${name} (${remedy})`).join(', ');
  throw new ProtocolError(
    'CAPABILITY_UNSUPPORTED',
    `Provider ${manifest.id} does not support ${list}. Another provider may.`,
    { details: { providerId: manifest.id, missing: missing.map(([name]) => name) } },
  );
}

function checkServerSettings({ input, config = {} }: StartExecutionRequest): void {
  const unserved = {
    'a file part in input': typeof input !== 'string' && input.some(({ type }) => type === 'file'),
    'config.skills': hasEntries(config.skills),
    'config.mcpServers': hasEntries(config.mcpServers),
    'config.fallbacks': hasEntries(config.fallbacks),
    'config.limits.maxTokens': config.limits?.maxTokens !== undefined,
    'config.limits.maxCostUsd': config.limits?.maxCostUsd !== undefined,
  };
  for (const [setting, given] of Object.entries(unserved)) if (given) throw unsupportedSetting(setting);
}

function checkProviderSettings({ manifest, settings = {} }: Provider, config: Config): void {
  const by = `Provider ${manifest.id}`;
  for (const name of ['model', 'instructions'] as const) {
    if (config[name] !== undefined && !settings[name]) throw unsupportedSetting(`config.${name}`, by);
  }
  if (settings.options) validateRequest(settings.options, config.options ?? {}, 'config.options');
  else if (hasEntries(config.options)) throw unsupportedSetting('config.options', by);
}

function hasEntries(collection: object | undefined): boolean {
  return collection !== undefined && Object.keys(collection).length > 0;
}
