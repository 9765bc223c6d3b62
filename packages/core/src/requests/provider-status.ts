import { ProtocolError, type ProviderStatus } from '@harness-runtime/protocol';
import type { Caller } from '../ports/caller.ts';
import type { Dispatcher } from '../ports/dispatcher.ts';
import type { EndpointChoice } from '../ports/gateway.ts';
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
  const asked = { tenant: caller.tenant, provider };
  const { readiness, models = [] } = await dispatcher.probe(asked, () =>
    services.readiness.probe(asked).catch(failedProbe),
  );
  const wanted = services.readiness.withCredentials(asked);
  const [ofEndpoint = [], refusal] = await Promise.all([
    services.gateway?.listModels(wanted),
    services.admission?.admit(caller, wanted).catch((error) => {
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
  { readiness }: Services,
  dispatcher: Dispatcher,
  choices: readonly EndpointChoice[],
): Promise<void> {
  const refusals: unknown[] = [];
  for (const wanted of choices) {
    try {
      const probe = await dispatcher.probe(wanted, () => readiness.probeUnlessReady(wanted));
      if (isReady(probe.readiness)) return;
      refusals.push(notReady(wanted.provider, probe));
    } catch (error) {
      refusals.push(error);
    }
  }
  throw refusals[0];
}
