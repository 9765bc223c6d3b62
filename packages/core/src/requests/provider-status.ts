import { ProtocolError, type ProviderStatus } from '@harness-runtime/protocol';
import type { Caller } from '../ports/caller.ts';
import type { Dispatcher } from '../ports/dispatcher.ts';
import type { Probe } from '../ports/provider.ts';
import { isReady, notReady } from '../providers/readiness.ts';
import type { Services } from '../services.ts';

/** Looks afresh. A provider that this caller may not use, or whose probe throws, is shown as not ready, with the reason. */
export async function providerStatus(
  services: Services,
  dispatcher: Dispatcher,
  caller: Caller,
  id: string,
): Promise<ProviderStatus> {
  const provider = services.providers.get(id);
  const [{ readiness, models = [] }, ofEndpoint = [], refusal] = await Promise.all([
    dispatcher.probe(provider, () => services.readiness.probe(provider).catch(failedProbe)),
    services.gateway?.listModels(provider),
    services.admission?.admit(caller, provider).catch((error) => {
      if (!(error instanceof ProtocolError)) throw error;
      return error;
    }),
  ]);
  return {
    ...structuredClone(provider.manifest),
    readiness: refusal ? { ...readiness, authenticated: false, authHint: refusal.message } : readiness,
    models: [...models, ...ofEndpoint.filter((model) => !models.some((known) => known.id === model.id))],
  };
}

function failedProbe(error: Error): Probe {
  return { readiness: { installed: true, authenticated: false, authHint: error.message } };
}

/** Throws why the first is not ready, unless one of them is ready somewhere. */
export async function assertAnyReady(
  { providers, readiness }: Services,
  dispatcher: Dispatcher,
  ids: readonly string[],
): Promise<void> {
  const refusals: unknown[] = [];
  for (const provider of ids.map((id) => providers.get(id))) {
    try {
      const probe = await dispatcher.probe(provider, () => readiness.probeUnlessReady(provider));
      if (isReady(probe.readiness)) return;
      refusals.push(notReady(provider, probe));
    } catch (error) {
      refusals.push(error);
    }
  }
  throw refusals[0];
}
