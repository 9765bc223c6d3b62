import type { TenantRuntime } from '@harness-runtime/core';
import type { ProfileLibrary } from '@harness-runtime/deployment/internal';
import { type Config, ProtocolError, type ProviderStatus, supports } from '@harness-runtime/protocol';
import { UhpError } from '../errors.ts';
import { OWN_CHOICE_OF_MODEL } from '../harness-directory.ts';
import type { HarnessRecord } from './harness-record.ts';
import type { ModelList } from './schemas.ts';

export const UNASKED: Config = { policy: { default: 'allow' } };

/** Checked afresh. Those that take skills come first, since clients build on the first, and so the mock comes last. */
export async function installedBases(runtime: TenantRuntime): Promise<ProviderStatus[]> {
  const { providers } = await runtime.getCapabilities();
  const statuses = await Promise.all(providers.map(({ id }) => statusOf(runtime, id)));
  const rank = (base: ProviderStatus): number =>
    base.id === 'mock' ? 2 : Number(!supports(base, 'extension.skills'));
  return statuses
    .flatMap((status) => (status?.readiness.installed ? status : []))
    .sort((one, other) => rank(one) - rank(other));
}

export async function readyBases(runtime: TenantRuntime): Promise<ProviderStatus[]> {
  return (await installedBases(runtime)).filter(isReady);
}

/** Nothing for a provider that is not there, or that could not be checked. */
export function statusOf(runtime: TenantRuntime, base: string): Promise<ProviderStatus | undefined> {
  return runtime.getProvider(base).catch((error) => {
    if (error instanceof ProtocolError && error.code.startsWith('PROVIDER_')) return undefined;
    throw error;
  });
}

export async function assertSupported(runtime: TenantRuntime, base: string): Promise<void> {
  const status = await statusOf(runtime, base);
  if (isReady(status)) return;
  const why = status?.readiness.installed && status.readiness.authHint ? ` ${status.readiness.authHint}` : '';
  const supported = (await readyBases(runtime)).map(({ id }) => id);
  const message = `The base ${JSON.stringify(base)} is not ready on this server. These are: ${supported.join(', ') || 'none'}.${why}`;
  throw new UhpError('unsupported_base', message, { param: 'base', detail: { supported } });
}

/** The model of a task that names none, where the runtime knows it. */
export function defaultModelOf(
  runtime: TenantRuntime,
  { base, saved }: Pick<HarnessRecord, 'base' | 'saved'>,
): string | undefined {
  return saved?.config.model ?? unlessRefused(() => runtime.checkConfig(base, UNASKED).model);
}

/**
 * False if the base takes no model, or lists its models and this is none of them. One id may be part of the other,
 * since a list may have only an alias such as `sonnet`, or only a dated name.
 */
export function mayRun(runtime: TenantRuntime, { id, models }: ProviderStatus, model: string): boolean {
  if (!unlessRefused(() => runtime.checkConfig(id, { ...UNASKED, model }))) return false;
  if (models.length === 0 || model === defaultModelOf(runtime, { base: id })) return true;
  return models.some((known) => known.id.includes(model) || model.includes(known.id));
}

export function takesEndpoint(runtime: TenantRuntime, base: string, endpoint: string): boolean {
  return unlessRefused(() => runtime.checkConfig(base, { ...UNASKED, endpoint })) !== undefined;
}

export function modelRefusal(
  code: 'model_unavailable' | 'model_not_available',
  { id, models }: ProviderStatus,
  model: string,
): UhpError {
  const known = models
    .slice(0, 10)
    .map((each) => each.id)
    .join(', ');
  const message = `The base ${id} does not run the model ${JSON.stringify(model.slice(0, 256))}. Name none${known && `, or one such as ${known}`}.`;
  return new UhpError(code, message, { param: code === 'model_unavailable' ? 'model' : 'default_model' });
}

export function modelsOf(
  runtime: TenantRuntime,
  profiles: ProfileLibrary,
  record: HarnessRecord,
  status: ProviderStatus | undefined,
): ModelList {
  const { base, saved } = record;
  const chosen = defaultModelOf(runtime, record);
  const { models: known = [] } = status ?? {};
  const all =
    chosen && !known.some(({ id }) => id === chosen) ? [{ id: chosen, name: undefined }, ...known] : known;
  const isAllowed = (saved && !saved.unasked) || passes(() => profiles.assertMayRunUnasked(base));
  const isFixed = saved !== undefined && !saved.binding?.lenient;
  return {
    default: chosen ?? OWN_CHOICE_OF_MODEL,
    models: all.map(({ id, name }) => ({
      id,
      available: isReady(status) && isAllowed && (!isFixed || id === chosen),
      label: name,
      backend: base,
      default: id === chosen,
    })),
  };
}

function isReady(status: ProviderStatus | undefined): boolean {
  return status?.readiness.installed === true && status.readiness.authenticated;
}

function passes(check: () => void): boolean {
  return unlessRefused(() => check() === undefined) === true;
}

function unlessRefused<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof ProtocolError) return undefined;
    throw error;
  }
}
