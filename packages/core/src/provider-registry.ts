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
import { clip } from './text.ts';

const ALWAYS_READY: Probe = { readiness: { installed: true, authenticated: true } };

interface Surroundings {
  persistent: boolean;
  hasFiles: boolean;
  gateway: Gateway | undefined;
}

/** The providers of a runtime, and what is known of their readiness. */
export class ProviderRegistry {
  readonly #providers = new Map<string, Provider>();
  readonly #probing = new Map<string, Promise<Probe>>();
  /** The last probe of each provider that was found installed. */
  readonly #installed = new Map<string, Readiness>();
  readonly #host: Host;
  readonly #gateway: Gateway | undefined;

  constructor(providers: readonly Provider[], host: Host, surroundings: Surroundings) {
    this.#host = host;
    this.#gateway = surroundings.gateway;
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

  /** Always looks afresh. */
  async status(id: string): Promise<ProviderStatus> {
    const provider = this.get(id);
    const [{ readiness, models = [] }, ofEndpoint = []] = await Promise.all([
      this.#probe(provider),
      this.#gateway?.listModels(provider),
    ]);
    return {
      ...structuredClone(provider.manifest),
      readiness: await this.#withGateway(provider, readiness),
      models: [...models, ...ofEndpoint.filter((model) => !models.some((known) => known.id === model.id))],
    };
  }

  /** A probe may start a process, so a provider that was ready is not probed again until `doubt` is called. */
  async assertReady(provider: Provider): Promise<void> {
    const { id } = provider.manifest;
    const known = this.#installed.get(id);
    if (known && (await this.#withGateway(provider, known)).authenticated) return;
    const readiness = await this.#withGateway(provider, (await this.#probe(provider)).readiness);
    if (readiness.installed && readiness.authenticated) return;
    const why = readiness.installed
      ? `has no credentials. ${readiness.authHint ?? ''}`
      : `is not installed. ${readiness.installHint ? `Run: ${readiness.installHint}` : ''}`;
    throw new ProtocolError('PROVIDER_UNAVAILABLE', `Provider ${id} ${why}`.trim(), {
      details: { providerId: id, readiness: JSON.parse(JSON.stringify(readiness)) },
    });
  }

  /** Throws why the first is not ready, unless one of them is. */
  async assertAnyReady(ids: readonly string[]): Promise<void> {
    const refusals: unknown[] = [];
    for (const id of ids) {
      try {
        return await this.assertReady(this.get(id));
      } catch (error) {
        refusals.push(error);
      }
    }
    throw refusals[0];
  }

  doubt(id: string): void {
    this.#installed.delete(id);
  }

  async #withGateway(provider: Provider, readiness: Readiness): Promise<Readiness> {
    if (readiness.authenticated || !(await this.#gateway?.serves(provider))) return readiness;
    const { authHint: _authHint, ...rest } = readiness;
    return { ...rest, authenticated: true };
  }

  #probe(provider: Provider): Promise<Probe> {
    const { id } = provider.manifest;
    const probing = this.#probing.get(id) ?? this.#runProbe(provider).finally(() => this.#probing.delete(id));
    this.#probing.set(id, probing);
    return probing;
  }

  async #runProbe({ manifest: { id }, probe }: Provider): Promise<Probe> {
    try {
      const result = (await probe?.(this.#host)) ?? ALWAYS_READY;
      if (result.readiness.installed) this.#installed.set(id, result.readiness);
      else this.#installed.delete(id);
      return result;
    } catch (cause) {
      this.#installed.delete(id);
      throw new ProtocolError('PROVIDER_UNAVAILABLE', `Could not check provider ${id}: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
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
