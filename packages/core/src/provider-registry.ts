import {
  describeIssues,
  findIssues,
  type Manifest,
  ManifestSchema,
  ProtocolError,
  type ProviderStatus,
  type Readiness,
  supports,
} from '@harness-runtime/protocol';
import { messageOf } from './errors.ts';
import type { Gateway } from './gateway.ts';
import type { Host } from './host.ts';
import type { Probe, Provider } from './provider.ts';
import type { WorkQueue } from './store/work-queue.ts';
import { clip } from './text.ts';

const ALWAYS_READY: Probe = { readiness: { installed: true, authenticated: true } };
const NO_WORKER: Probe = {
  readiness: { installed: false, authenticated: false, installHint: 'harness serve --role worker' },
};
/** How soon a worker notices that a harness has been installed, or signed in to. */
const PROBE_AGAIN_MS = 60_000;

interface Surroundings {
  persistent: boolean;
  hasFiles: boolean;
  gateway: Gateway | undefined;
  /** Knows the other workers. */
  queue: WorkQueue | undefined;
  isWorker: boolean;
}

/** The providers of a runtime, and what is known of their readiness. */
export class ProviderRegistry {
  readonly #providers = new Map<string, Provider>();
  readonly #probing = new Map<string, Promise<Probe>>();
  readonly #lastProbes = new Map<string, { probe: Probe; at: number; isDoubted?: boolean }>();
  readonly #host: Host;
  readonly #gateway: Gateway | undefined;
  readonly #queue: WorkQueue | undefined;
  readonly #isWorker: boolean;

  constructor(providers: readonly Provider[], host: Host, surroundings: Surroundings) {
    this.#host = host;
    this.#gateway = surroundings.gateway;
    this.#queue = surroundings.queue;
    this.#isWorker = surroundings.isWorker;
    for (const provider of providers) {
      const issues = findIssues(ManifestSchema, provider.manifest, 'manifest');
      if (issues.length > 0) throw new TypeError(`A provider is not valid: ${describeIssues(issues)}.`);
      const { id } = provider.manifest;
      if (this.#providers.has(id))
        throw new TypeError(`Two providers have the id ${id}. Give one another id.`);
      this.#providers.set(id, {
        manifest: asServed(provider.manifest, host, surroundings),
        settings: provider.settings ?? {},
        ...(provider.probe && { probe: provider.probe.bind(provider) }),
        open: (context) => provider.open(context),
      });
    }
  }

  manifests(): Manifest[] {
    return [...this.#providers.values()].map(({ manifest }) => structuredClone(manifest));
  }

  find(id: string): Provider | undefined {
    return this.#providers.get(id);
  }

  get(id: string): Provider {
    const provider = this.find(id);
    if (provider) return provider;
    const known = [...this.#providers.keys()];
    throw new ProtocolError(
      'PROVIDER_NOT_FOUND',
      `There is no provider ${JSON.stringify(clip(id, 128))}. This server has: ${known.join(', ') || 'none'}.`,
      { details: { known } },
    );
  }

  /** Looks afresh on this machine. Other workers are as they last said. */
  async status(id: string): Promise<ProviderStatus> {
    const provider = this.get(id);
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
        const provider = this.get(id);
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
    const provider = this.find(id);
    if (provider && (await this.#isKnownReady(provider))) return false;
    return (
      provider !== undefined && (await this.#elsewhere(provider)).some(({ readiness }) => isReady(readiness))
    );
  }

  /** What the last probes found on this machine. It starts none. */
  async known(): Promise<{ probes: Record<string, Probe>; ready: string[] }> {
    const ready: string[] = [];
    for (const [id, provider] of this.#providers) if (await this.#isKnownReady(provider)) ready.push(id);
    return { probes: Object.fromEntries([...this.#lastProbes].map(([id, { probe }]) => [id, probe])), ready };
  }

  /** Probes those that are not known to be ready, if that is due. True when every provider has had a probe. */
  probeInBackground(onProbed: () => void): boolean {
    for (const [id, provider] of this.#providers) {
      const last = this.#lastProbes.get(id);
      if (this.#probing.has(id) || (last && !last.isDoubted && performance.now() - last.at < PROBE_AGAIN_MS))
        continue;
      this.#probeUnlessReady(provider).then(
        (probe) => probe === last?.probe || onProbed(),
        () => onProbed(),
      );
    }
    return this.#lastProbes.size === this.#providers.size;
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

function notReady({ manifest: { id } }: Provider, readiness: Readiness): ProtocolError {
  const why = readiness.installed
    ? `has no credentials. ${readiness.authHint ?? ''}`
    : `is ${readiness === NO_WORKER.readiness ? 'on no worker' : 'not installed'}. ${readiness.installHint ? `Run: ${readiness.installHint}` : ''}`;
  return new ProtocolError('PROVIDER_UNAVAILABLE', `Provider ${id} ${why}`.trim(), {
    details: { providerId: id, readiness: JSON.parse(JSON.stringify(readiness)) },
  });
}

/** With what the runtime adds to a provider, and what its store takes away. */
function asServed(manifest: Manifest, { sandbox }: Host, { persistent, hasFiles }: Surroundings): Manifest {
  const capabilities: Manifest['capabilities'] = { ...manifest.capabilities, 'event.replay': 'native' };
  if (!persistent && supports(manifest, 'action.durable')) capabilities['action.durable'] = 'degraded';
  if (sandbox && manifest.topologies.includes('subprocess')) capabilities['extension.sandbox'] = 'emulated';
  const fork = supports(manifest, 'conversation.continuity') ? ['conversation.fork'] : [];
  // A remote provider works in another machine's workspace.
  const sharesFiles = hasFiles && !manifest.topologies.includes('remote');
  for (const name of sharesFiles ? ['input.file', 'artifact.list', ...fork] : []) {
    if (!supports(manifest, name)) capabilities[name] = 'emulated';
  }
  return { ...manifest, capabilities };
}
