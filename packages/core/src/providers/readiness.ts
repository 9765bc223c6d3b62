import { ProtocolError, type ProviderStatus, type Readiness } from '@harness-runtime/protocol';
import { messageOf } from '../errors.ts';
import type { Gateway } from '../ports/gateway.ts';
import type { Host } from '../ports/host.ts';
import type { Probe, Provider } from '../ports/provider.ts';
import type { WorkQueue } from '../ports/work-queue.ts';
import type { ProviderRegistry } from './registry.ts';

const ALWAYS_READY: Probe = { readiness: { installed: true, authenticated: true } };
const NO_WORKER: Probe = {
  readiness: { installed: false, authenticated: false, installHint: 'harness serve --role worker' },
};
/** How soon a worker notices that a harness has been installed, or signed in to. */
const PROBE_AGAIN_MS = 60_000;

interface Surroundings {
  host: Host;
  gateway: Gateway | undefined;
  /** Knows the other workers. */
  queue: WorkQueue | undefined;
  isWorker: boolean;
}

/** What is known of which providers can run, on this machine and on other workers. */
export class ProviderReadiness {
  readonly #providers: ProviderRegistry;
  readonly #probing = new Map<string, Promise<Probe>>();
  readonly #lastProbes = new Map<string, { probe: Probe; at: number; isDoubted?: boolean }>();
  readonly #host: Host;
  readonly #gateway: Gateway | undefined;
  readonly #queue: WorkQueue | undefined;
  readonly #isWorker: boolean;

  constructor(providers: ProviderRegistry, { host, gateway, queue, isWorker }: Surroundings) {
    this.#providers = providers;
    this.#host = host;
    this.#gateway = gateway;
    this.#queue = queue;
    this.#isWorker = isWorker;
  }

  /** Looks afresh on this machine. Other workers are as they last said. */
  async status(id: string): Promise<ProviderStatus> {
    const provider = this.#providers.get(id);
    const [{ readiness, models = [] }, ofEndpoint = []] = await Promise.all([
      this.#bestProbe(provider, () => this.#probe(provider)),
      this.#gateway?.listModels(provider),
    ]);
    return {
      ...structuredClone(provider.manifest),
      readiness,
      models: [...models, ...ofEndpoint.filter((model) => !models.some((known) => known.id === model.id))],
    };
  }

  /** On this machine. */
  async assertReady(provider: Provider): Promise<void> {
    const { readiness } = await this.#withGateway(provider, await this.#probeUnlessReady(provider));
    if (!isReady(readiness)) throw notReady(provider, readiness);
  }

  /** Throws why the first is not ready, unless one of them is, on any worker. */
  async assertAnyReady(ids: readonly string[]): Promise<void> {
    const refusals: unknown[] = [];
    for (const id of ids) {
      try {
        const provider = this.#providers.get(id);
        const { readiness } = await this.#bestProbe(provider, () => this.#probeUnlessReady(provider));
        if (isReady(readiness)) return;
        refusals.push(notReady(provider, readiness));
      } catch (error) {
        refusals.push(error);
      }
    }
    throw refusals[0];
  }

  doubt(id: string): void {
    const last = this.#lastProbes.get(id);
    if (last) last.isDoubted = true;
  }

  async isOnlyElsewhere(id: string): Promise<boolean> {
    const provider = this.#providers.find(id);
    if (provider && (await this.#isKnownReady(provider))) return false;
    return (
      provider !== undefined && (await this.#elsewhere(provider)).some(({ readiness }) => isReady(readiness))
    );
  }

  /** What the last probes found on this machine. It starts none. */
  async known(): Promise<{ probes: Record<string, Probe>; ready: string[] }> {
    const ready: string[] = [];
    for (const provider of this.#providers.all())
      if (await this.#isKnownReady(provider)) ready.push(provider.manifest.id);
    return { probes: Object.fromEntries([...this.#lastProbes].map(([id, { probe }]) => [id, probe])), ready };
  }

  /** Probes those that are not known to be ready, if that is due. True when every provider has had a probe. */
  probeInBackground(onProbed: () => void): boolean {
    for (const provider of this.#providers.all()) {
      const { id } = provider.manifest;
      const last = this.#lastProbes.get(id);
      if (this.#probing.has(id) || (last && !last.isDoubted && performance.now() - last.at < PROBE_AGAIN_MS))
        continue;
      this.#probeUnlessReady(provider).then(
        (probe) => probe === last?.probe || onProbed(),
        () => onProbed(),
      );
    }
    return this.#lastProbes.size === this.#providers.all().length;
  }

  /** A probe may start a process, so a provider that was ready is not probed again until `doubt` is called. */
  async #probeUnlessReady(provider: Provider): Promise<Probe> {
    const last = this.#lastProbes.get(provider.manifest.id);
    return last && !last.isDoubted && (await this.#isKnownReady(provider))
      ? last.probe
      : this.#probe(provider);
  }

  async #isKnownReady(provider: Provider): Promise<boolean> {
    const last = this.#lastProbes.get(provider.manifest.id);
    if (!last?.probe.readiness.installed) return false;
    return isReady((await this.#withGateway(provider, last.probe)).readiness);
  }

  /** This machine's if it is ready here, and else that of the worker where it is nearest to ready. */
  async #bestProbe(provider: Provider, probeHere: () => Promise<Probe>): Promise<Probe> {
    const here = this.#isWorker ? [await this.#withGateway(provider, await probeHere())] : [];
    if (here[0] && isReady(here[0].readiness)) return here[0];
    const probes = [...here, ...(await this.#elsewhere(provider))];
    return (
      probes.find(({ readiness }) => isReady(readiness)) ??
      probes.find(({ readiness }) => readiness.installed) ??
      probes[0] ??
      NO_WORKER
    );
  }

  async #elsewhere(provider: Provider): Promise<Probe[]> {
    const probes = (await this.#queue?.probesOf(provider.manifest.id)) ?? [];
    return Promise.all(probes.map((probe) => this.#withGateway(provider, probe)));
  }

  async #withGateway(provider: Provider, probe: Probe): Promise<Probe> {
    if (probe.readiness.authenticated || !(await this.#gateway?.serves(provider))) return probe;
    const { authHint: _authHint, ...rest } = probe.readiness;
    return { ...probe, readiness: { ...rest, authenticated: true } };
  }

  #probe(provider: Provider): Promise<Probe> {
    const { id } = provider.manifest;
    const probing = this.#probing.get(id) ?? this.#runProbe(provider).finally(() => this.#probing.delete(id));
    this.#probing.set(id, probing);
    return probing;
  }

  async #runProbe({ manifest: { id }, probe }: Provider): Promise<Probe> {
    const remember = (found: Probe): Probe => {
      this.#lastProbes.set(id, { probe: found, at: performance.now() });
      return found;
    };
    try {
      return remember((await probe?.(this.#host)) ?? ALWAYS_READY);
    } catch (cause) {
      remember({ readiness: { installed: false, authenticated: false } });
      throw new ProtocolError('PROVIDER_UNAVAILABLE', `Could not check provider ${id}: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
}

function isReady({ installed, authenticated }: Readiness): boolean {
  return installed && authenticated;
}

function notReady({ manifest: { id, topologies } }: Provider, readiness: Readiness): ProtocolError {
  const isRemote = topologies.every((each) => each === 'remote');
  const missing = isRemote ? 'cannot be reached' : 'is not installed';
  const why = readiness.installed
    ? `has no credentials. ${readiness.authHint ?? ''}`
    : `${readiness === NO_WORKER.readiness ? 'is on no worker' : missing}. ${readiness.installHint ? `Run: ${readiness.installHint}` : ''}`;
  return new ProtocolError('PROVIDER_UNAVAILABLE', `Provider ${id} ${why}`.trim(), {
    details: { providerId: id, readiness: JSON.parse(JSON.stringify(readiness)) },
  });
}
