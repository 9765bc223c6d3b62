import { ProtocolError, type Readiness } from '@harness-runtime/protocol';
import { messageOf } from '@harness-runtime/util/internal';
import type { EndpointChoice, Gateway } from '../ports/gateway.ts';
import type { Host } from '../ports/host.ts';
import type { Probe, Provider } from '../ports/provider.ts';

const ALWAYS_READY: Probe = { readiness: { installed: true, authenticated: true } };

/** Which providers can run on this machine. */
export class ProviderReadiness {
  /** By provider, as the harness itself reported it. */
  readonly lastProbes = new Map<string, { probe: Probe; at: number; isDoubted?: boolean }>();
  readonly #probing = new Map<string, Promise<Probe>>();
  readonly #host: Host;
  readonly #gateway: Gateway | undefined;

  constructor(host: Host, gateway: Gateway | undefined) {
    this.#host = host;
    this.#gateway = gateway;
  }

  /** Looks afresh. Callers share a probe that is under way. */
  async probe(wanted: EndpointChoice): Promise<Probe> {
    const { provider } = wanted;
    const { id } = provider.manifest;
    const probing = this.#probing.get(id) ?? this.#runProbe(provider).finally(() => this.#probing.delete(id));
    this.#probing.set(id, probing);
    return this.withGateway(wanted, await probing);
  }

  /** A probe may start a process, so a provider that was ready is not probed again until `doubt` is called. */
  async probeUnlessReady(wanted: EndpointChoice): Promise<Probe> {
    const last = this.lastProbes.get(wanted.provider.manifest.id);
    const known = last && !last.isDoubted && (await this.withGateway(wanted, last.probe));
    return known && isReady(known.readiness) ? known : this.probe(wanted);
  }

  async assertReady(wanted: EndpointChoice): Promise<void> {
    const probe = await this.probeUnlessReady(wanted);
    if (!isReady(probe.readiness)) throw notReady(wanted.provider, probe);
  }

  /** Adds what the last probe on this machine found. */
  withCredentials(wanted: EndpointChoice): EndpointChoice {
    const last = this.lastProbes.get(wanted.provider.manifest.id);
    return { ...wanted, hasOwnCredentials: last?.probe.readiness.authenticated };
  }

  doubt(id: string): void {
    const last = this.lastProbes.get(id);
    if (last) last.isDoubted = true;
  }

  /** A provider that the gateway serves needs no credentials of its own. */
  async withGateway(wanted: EndpointChoice, probe: Probe): Promise<Probe> {
    if (probe.readiness.authenticated || !(await this.#gateway?.serves(wanted))) return probe;
    const { authHint: _authHint, ...rest } = probe.readiness;
    return { ...probe, readiness: { ...rest, authenticated: true } };
  }

  async #runProbe({ manifest: { id }, probe }: Provider): Promise<Probe> {
    const remember = (found: Probe): Probe => {
      this.lastProbes.set(id, { probe: found, at: performance.now() });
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

/** What a worker must offer to run this choice. With an endpoint of its own, it is enough that the harness is installed. */
export function needOf({
  providerId,
  endpoint,
}: {
  providerId: string;
  endpoint?: string | undefined;
}): string {
  return endpoint ? `${providerId}@endpoint` : providerId;
}

export function providerIdIn(need: string): string {
  return need.replace(/@.*/, '');
}

export function isReady({ installed, authenticated }: Readiness): boolean {
  return installed && authenticated;
}

export function notReady(
  { manifest: { id, topologies } }: Provider,
  { readiness, absence }: Probe,
): ProtocolError {
  const isRemote = topologies.every((each) => each === 'remote');
  const missing = absence ?? (isRemote ? 'cannot be reached' : 'is not installed');
  const why = readiness.installed
    ? `has no credentials. ${readiness.authHint ?? ''}`
    : `${missing}. ${readiness.installHint ? `Run: ${readiness.installHint}` : ''}`;
  return new ProtocolError('PROVIDER_UNAVAILABLE', `Provider ${id} ${why}`.trim(), {
    details: { providerId: id, readiness: JSON.parse(JSON.stringify(readiness)) },
  });
}
