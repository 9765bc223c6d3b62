import type { Probe, Provider } from '@harness-runtime/core';
import { type EndpointChoice, isReady, type Services, SYSTEM_TENANT } from '@harness-runtime/core/internal';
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

  async isReadyOnlyElsewhere(id: string): Promise<boolean> {
    const provider = this.#services.providers.find(id);
    if (!provider || (await this.#isKnownReady(provider))) return false;
    return (await this.#elsewhere({ tenant: SYSTEM_TENANT, provider })).some(({ readiness }) =>
      isReady(readiness),
    );
  }

  /** What the last probes found on this machine. It starts none. */
  async known(): Promise<{ probes: Record<string, Probe>; ready: string[] }> {
    const { providers, readiness } = this.#services;
    const ready: string[] = [];
    for (const provider of providers.all())
      if (await this.#isKnownReady(provider)) ready.push(provider.manifest.id);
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

  async #isKnownReady(provider: Provider): Promise<boolean> {
    const { readiness } = this.#services;
    const last = readiness.lastProbes.get(provider.manifest.id);
    if (!last?.probe.readiness.installed) return false;
    return isReady((await readiness.withGateway({ tenant: SYSTEM_TENANT, provider }, last.probe)).readiness);
  }

  async #elsewhere(wanted: EndpointChoice): Promise<Probe[]> {
    const probes = await this.#queue.probesOf(wanted.provider.manifest.id);
    return Promise.all(probes.map((probe) => this.#services.readiness.withGateway(wanted, probe)));
  }
}
