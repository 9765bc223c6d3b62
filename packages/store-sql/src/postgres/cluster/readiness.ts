import type { Probe, Provider } from '@harness-runtime/core';
import {
  type EndpointChoice,
  isReady,
  needOf,
  providerIdIn,
  type Services,
  SYSTEM_TENANT,
} from '@harness-runtime/core/internal';
import type { WorkQueue } from './queue/work-queue.ts';

const NO_WORKER: Probe = {
  readiness: { installed: false, authenticated: false, installHint: 'harness serve --role worker' },
  absence: 'is on no worker',
};
/** How soon a worker notices that a harness has been installed, or signed in to. */
const PROBE_AGAIN_MS = 60_000;

/** Which providers can run on which worker. Other workers are as they last said. */
export class ClusterReadiness {
  readonly #services: Services;
  readonly #queue: WorkQueue;
  readonly #probing = new Set<string>();

  constructor(services: Services, queue: WorkQueue) {
    this.#services = services;
    this.#queue = queue;
  }

  /** This machine's if it is ready here, and else that of the worker where it is nearest to ready. */
  async best(wanted: EndpointChoice, here: Probe | undefined): Promise<Probe> {
    if (here && isReady(here.readiness)) return here;
    const probes = [...(here ? [here] : []), ...(await this.#elsewhere(wanted))];
    return (
      probes.find(({ readiness }) => isReady(readiness)) ??
      probes.find(({ readiness }) => readiness.installed) ??
      probes[0] ??
      NO_WORKER
    );
  }

  async isReadyOnlyElsewhere(need: string): Promise<boolean> {
    const { providers, readiness } = this.#services;
    const id = providerIdIn(need);
    const provider = providers.find(id);
    if (!provider) return false;
    const isMetBy = async (probe: Probe | undefined): Promise<boolean> =>
      (await this.#offersOf(provider, probe)).includes(need);
    if (await isMetBy(readiness.lastProbes.get(id)?.probe)) return false;
    return (await Promise.all((await this.#queue.probesOf(id)).map(isMetBy))).includes(true);
  }

  /** What the last probes found on this machine. It starts none. */
  async known(): Promise<{ probes: Record<string, Probe>; ready: string[] }> {
    const { providers, readiness } = this.#services;
    const ready: string[] = [];
    for (const provider of providers.all())
      ready.push(...(await this.#offersOf(provider, readiness.lastProbes.get(provider.manifest.id)?.probe)));
    return {
      probes: Object.fromEntries([...readiness.lastProbes].map(([id, { probe }]) => [id, probe])),
      ready,
    };
  }

  /** Probes those that are not known to be ready, if that is due. True when every provider has had a probe. */
  probeInBackground(onProbed: () => void): boolean {
    const { providers, readiness } = this.#services;
    for (const provider of providers.all()) {
      const { id } = provider.manifest;
      const last = readiness.lastProbes.get(id);
      const isFresh = last && !last.isDoubted && performance.now() - last.at < PROBE_AGAIN_MS;
      if (isFresh || this.#probing.has(id)) continue;
      this.#probing.add(id);
      void Promise.allSettled([readiness.probeUnlessReady({ tenant: SYSTEM_TENANT, provider })]).then(() => {
        this.#probing.delete(id);
        if (readiness.lastProbes.get(id) !== last) onProbed();
      });
    }
    return readiness.lastProbes.size === providers.all().length;
  }

  /** The needs that a worker with this probe meets, as `needOf` writes them. */
  async #offersOf(provider: Provider, probe: Probe | undefined): Promise<string[]> {
    if (!probe?.readiness.installed) return [];
    const providerId = provider.manifest.id;
    const { readiness } = await this.#services.readiness.withGateway(
      { tenant: SYSTEM_TENANT, provider },
      probe,
    );
    return [
      ...(isReady(readiness) ? [needOf({ providerId })] : []),
      ...(provider.settings?.modelApis?.length ? [needOf({ providerId, endpoint: 'any' })] : []),
    ];
  }

  async #elsewhere(wanted: EndpointChoice): Promise<Probe[]> {
    const probes = await this.#queue.probesOf(wanted.provider.manifest.id);
    return Promise.all(probes.map((probe) => this.#services.readiness.withGateway(wanted, probe)));
  }
}
