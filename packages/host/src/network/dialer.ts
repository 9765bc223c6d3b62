import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import type { Environment } from '../environment.ts';
import { Failure, Refusal } from './failure.ts';
import { connectToProxy, isSocks, type OperatorProxy, proxyFor, tunnel } from './operator-proxy.ts';
import { addressesOf } from './resolve.ts';
import {
  authorityOf,
  type Destination,
  isLoopback,
  isNamedAsPrivate,
  LOOPBACK,
  listedAs,
  mayTry,
  mayUse,
  type NetworkRule,
  withoutAlias,
} from './rule.ts';

const WEB_PORTS = [80, 443];
const PRIVATE_NAME = /^[^.]*$|\.(internal|intranet|private|corp|home|lan|local|localdomain|arpa|svc)$/;
const REMEMBER_MS = 30_000;
const MAX_REMEMBERED = 256;
const MAX_HOST_LENGTH = 253;
/** A look-up holds a socket, and goes on after its client has left. */
const MAX_LOOKUPS = 64;

interface Route {
  proxy: OperatorProxy | undefined;
  /** Absent where no rule applies. */
  addresses?: string[];
}

export interface Dialed {
  socket: Socket;
  /** Present when the socket leads to this proxy, which takes a request with a full URL. */
  proxy?: OperatorProxy;
}

interface DialerOptions {
  /** Absent under the network `open`. */
  rule?: NetworkRule;
  /** The server's, which may name proxies. */
  env: Environment;
  /** Connects to a port of the conversation's own loopback. */
  connectInside?(port: number): Promise<Socket>;
}

/** Makes the connections that one session asks its proxy for. */
export class Dialer {
  readonly #options: DialerOptions;
  /** Where DNS is silent, as it may be behind a proxy, each connection would otherwise wait for it. */
  readonly #resolved = new Map<string, { addresses: Promise<string[]>; until: number }>();
  #lookups = 0;

  constructor(options: DialerOptions) {
    this.#options = options;
  }

  /** `request` is one of plain HTTP, and `tunnel` is anything. The signal ends the socket. */
  async dial(destination: Destination, kind: 'request' | 'tunnel', signal: AbortSignal): Promise<Dialed> {
    const { rule, connectInside } = this.#options;
    // Not every client heeds NO_PROXY.
    if (rule && connectInside && isLoopback(destination.host) && !mayTry(rule, destination)) {
      const socket = await connectInside(destination.port).catch(() => {
        throw new Refusal(
          `nothing listens on port ${destination.port} of this conversation's own loopback. For that port of the server's machine, the operator can add ${LOOPBACK}:${destination.port} to that setting.`,
        );
      });
      if (signal.aborted) socket.destroy();
      signal.addEventListener('abort', () => socket.destroy());
      return { socket };
    }
    const { proxy, addresses } = await this.route(destination, kind === 'request' || destination.port === 80);
    signal.throwIfAborted();
    if (!proxy) return { socket: await connectDirectly(destination, addresses, signal) };
    const socket = await connectToProxy(proxy, signal);
    if (kind === 'request' && !isSocks(proxy)) return { socket, proxy };
    await tunnel(socket, proxy, destination).catch((error) => {
      socket.destroy();
      throw error;
    });
    return { socket };
  }

  /** Throws a `Refusal` where the rule forbids the destination. It connects to nothing. */
  async route(destination: Destination, isPlain: boolean): Promise<Route> {
    const { rule, env } = this.#options;
    const { host, port } = destination;
    if (host.length > MAX_HOST_LENGTH) throw new Refusal('the name of the host is too long.');
    const proxy = isLoopback(host) ? undefined : proxyFor(env, destination, isPlain);
    if (!rule) return { proxy };
    const remedy = `The operator can add ${authorityOf(destination)} to that setting.`;
    if (!mayTry(rule, destination))
      throw new Refusal(`${host} is ${rule.anyPublic ? 'a private address' : 'not listed'}. ${remedy}`);

    const found = await this.#resolve(withoutAlias(host), listedAs(rule, destination) === 'itself');
    const addresses = found.filter((address) => mayUse(rule, destination, address));
    // A proxy resolves the name again, and may take any of its addresses.
    if (addresses.length < found.length && (proxy || addresses.length === 0)) {
      const own = isNamedAsPrivate(rule, destination) && 'The operator can add that address to that setting.';
      throw new Refusal(`${host} has a private address. ${own || remedy}`);
    }
    if (found.length > 0) return { proxy, addresses };
    if (!proxy) {
      // A retry must not meet a passing fault of DNS again.
      this.#resolved.clear();
      throw new Failure(`${host} was not found. If it is a private host, it must be in sandbox.network.`);
    }
    if (listedAs(rule, destination) || (WEB_PORTS.includes(port) && !PRIVATE_NAME.test(host)))
      return { proxy };
    throw new Refusal(`${host} does not resolve on the server, and may be private. ${remedy}`);
  }

  /** The addresses of a name that the rule allows on some port. No other name is looked up. */
  async allowedAddresses(host: string): Promise<string[]> {
    const { rule } = this.#options;
    if (isLoopback(host)) return [LOOPBACK];
    if (!rule) return [];
    const tried = [...WEB_PORTS, ...rule.entries.flatMap(({ port }) => port ?? [])].map((port) => ({
      host,
      port,
    }));
    const destination =
      tried.find((each) => listedAs(rule, each)) ?? tried.find((each) => mayTry(rule, each));
    if (!destination) return [];
    const found = await this.#resolve(host, listedAs(rule, destination) === 'itself');
    return found.filter((address) => mayUse(rule, destination, address));
  }

  #resolve(host: string, isOperators: boolean): Promise<string[]> {
    if (isIP(host)) return Promise.resolve([host]);
    const key = `${host} ${isOperators}`;
    const known = this.#resolved.get(key);
    if (known && known.until > Date.now()) return known.addresses;
    if (this.#lookups >= MAX_LOOKUPS)
      throw new Failure(`The conversation is already looking up ${MAX_LOOKUPS} names. Try again.`);
    this.#lookups++;
    if (this.#resolved.size >= MAX_REMEMBERED) this.#resolved.clear();
    const addresses = addressesOf(host, isOperators).finally(() => this.#lookups--);
    this.#resolved.set(key, { addresses, until: Date.now() + REMEMBER_MS });
    return addresses;
  }
}

/** Connects to the very addresses that were judged, so a second look-up cannot swap them. */
async function connectDirectly(
  { host, port }: Destination,
  addresses: string[] | undefined,
  signal: AbortSignal,
): Promise<Socket> {
  const found = addresses?.map((address) => ({ address, family: isIP(address) }));
  const socket = connect({
    host,
    port,
    signal,
    noDelay: true,
    allowHalfOpen: true,
    autoSelectFamily: true,
    ...(found && { lookup: (_host, _options, give) => process.nextTick(give, null, found) }),
  });
  socket.on('error', () => {});
  await once(socket, 'connect');
  return socket;
}
