import type { Dispatcher } from 'undici';

const LOOPBACK = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost\.?)$/;

/** Reaches an endpoint through the proxy that the environment names. One on this machine is called directly. */
export class Connections {
  #direct: Dispatcher | undefined;
  #byEnvironment: Dispatcher | undefined;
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

  /** The variable that names the proxy through which a call to this address has gone, if it has. */
  proxyVariableOf({ origin, protocol, hostname }: URL): string | undefined {
    if (LOOPBACK.test(hostname) || this.#exempt.has(origin)) return undefined;
    const forHttps = protocol === 'https:' ? ['https_proxy', 'HTTPS_PROXY'] : [];
    return [...forHttps, 'http_proxy', 'HTTP_PROXY'].find((name) => process.env[name]);
  }

  async close(): Promise<void> {
    await Promise.all([this.#direct?.destroy(), this.#byEnvironment?.destroy()]);
  }
}
