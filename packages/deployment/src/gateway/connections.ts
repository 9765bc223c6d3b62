import { isIP } from 'node:net';
import type { buildConnector, Dispatcher, Pool } from 'undici';
import { publicAddressesOf } from '../public-lookup.ts';

const MAX_ADDRESSES = 4;
const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];
const LOOPBACK = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost\.?)$/;

/** Reaches an endpoint through the proxy that the environment names. One on this machine is called directly. */
export class Connections {
  #direct: Dispatcher | undefined;
  #byEnvironment: Dispatcher | undefined;
  #toPublic: Dispatcher | undefined;
  /** The origins that NO_PROXY has exempted. */
  readonly #exempt = new Set<string>();

  /** Made on first use, so that no command starts slower for it, and a malformed proxy variable fails only model calls. */
  async dispatcherFor({ hostname }: URL): Promise<Dispatcher> {
    const { Agent, buildConnector, EnvHttpProxyAgent } = await import('undici');
    if (LOOPBACK.test(hostname)) {
      this.#direct ??= new Agent();
      return this.#direct;
    }
    if (this.#byEnvironment) return this.#byEnvironment;
    const connect = buildConnector({});
    this.#byEnvironment = new EnvHttpProxyAgent({
      proxyTunnel: false,
      // Undici calls this only for a connection that passes by the proxy.
      connect: (options, callback) => {
        this.#exempt.add(`${options.protocol}//${options.host}`);
        connect(options, callback);
      },
    });
    return this.#byEnvironment;
  }

  /** For a tenant's endpoint. It connects to public addresses alone, and has a proxy tunnel to the very one that it judged. */
  async publicDispatcher(): Promise<Dispatcher> {
    const { buildConnector, EnvHttpProxyAgent, Pool } = await import('undici');
    if (PROXY_VARIABLES.some((name) => /^socks/i.test(process.env[name] ?? '')))
      throw new Error("a SOCKS proxy looks names up for itself, and so cannot carry a tenant's calls");
    if (this.#toPublic) return this.#toPublic;
    const direct = buildConnector({});
    this.#toPublic = new EnvHttpProxyAgent({
      factory: (origin, options: Pool.Options) => {
        const { connect: tunnel } = options;
        const isProxied = typeof tunnel === 'function';
        if (!isProxied && this.proxyVariableOf(new URL(origin))) this.#exempt.add(new URL(origin).origin);
        return new Pool(origin, { ...options, connect: toPublicOnly(isProxied ? tunnel : direct) });
      },
    });
    return this.#toPublic;
  }

  /** The variable that names the proxy through which a call to this address has gone, if it has. */
  proxyVariableOf({ origin, protocol, hostname }: URL): string | undefined {
    if (LOOPBACK.test(hostname) || this.#exempt.has(origin)) return undefined;
    return PROXY_VARIABLES.slice(protocol === 'https:' ? 0 : 2).find((name) => process.env[name]);
  }

  async close(): Promise<void> {
    await Promise.all([this.#direct?.destroy(), this.#byEnvironment?.destroy(), this.#toPublic?.destroy()]);
  }
}

/** Looks the name up once, and gives `connect` the addresses in its place. A certificate must still be for the name. */
function toPublicOnly(connect: buildConnector.connector): buildConnector.connector {
  return (options, callback) => {
    const { hostname: name, port } = options;
    const tryEach = ([address = '', ...rest]: string[]): void => {
      const host = (isIP(address) === 6 ? `[${address}]` : address) + (port ? `:${port}` : '');
      connect(
        { ...options, host, hostname: address, ...(!isIP(name) && { servername: name }) },
        (...result) => (result[0] && rest.length > 0 ? tryEach(rest) : callback(...result)),
      );
    };
    publicAddressesOf(name)
      .then((addresses) => tryEach(addresses.slice(0, MAX_ADDRESSES)))
      .catch((error) => callback(error, null));
  };
}
