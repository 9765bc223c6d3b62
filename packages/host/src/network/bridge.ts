import { randomBytes } from 'node:crypto';
import type { Socket as DatagramSocket } from 'node:dgram';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { type EventData, ProtocolError } from '@harness-runtime/protocol';
import type { Environment } from '../environment.ts';
import type { Launch } from '../launch.ts';
import { Connections } from './connections.ts';
import { Dialer } from './dialer.ts';
import { explain, Refusal } from './failure.ts';
import { serveNames } from './name-server.ts';
import type { NamespaceSupply } from './namespace.ts';
import { createProxy, splice } from './proxy.ts';
import { destinationOf, including, LOOPBACK, loopbackPorts, type NetworkRule } from './rule.ts';
import { checkOwnVariables, secretProxies, throughProxy, withoutProxies } from './variables.ts';

/** Above the ports that Linux hands out, and none that a program is known to want. */
const PROXY_PORT = 61_080;
const DNS_PORT = 53;
const MAX_REFUSALS = 10;

/** How one session's processes reach what lies outside them. */
export interface Bridge {
  /** Where it is present, it is awaited before `join`. */
  prepare?(): Promise<void>;
  /** What to change of a launch that has these variables. */
  join(env: Environment): Pick<Launch, 'env' | 'through'>;
  /** Throws for a provider's variable that cannot work in this network. */
  checkVariables?(own: Environment): Promise<void> | void;
  /** Why the rule forbids this URL, if it does. */
  refusalOf?(url: string): Promise<string | undefined>;
  /** Tells of the first few refusals since the last call, of those that a client may not have shown. */
  takeNotices?(): EventData<'notice'>[];
  /** Connects to a port of the session's own loopback, where it has one. */
  connect?(port: number): Promise<Socket>;
  close(): Promise<void>;
}

/** A network of the session's own, from which the model, the listed ports and a proxy are the only ways out. */
export async function openPrivateBridge(
  namespaces: NamespaceSupply,
  configured: NetworkRule,
  serverEnv: Environment,
  modelUrl: string | undefined,
  tenant: string,
): Promise<Bridge> {
  const namespace = await namespaces.take().catch(failToOpen);
  const rule = including(configured, modelUrl);
  const connections = new Connections(tenant);
  const servers = new Map(loopbackPorts(rule).map((port) => [port, createForwarder(port, connections)]));
  const hasProxy = rule.anyPublic || configured.entries.length > 0 || rule.entries.length > servers.size;
  let proxyPort = PROXY_PORT;
  while (servers.has(proxyPort)) proxyPort++;
  let names: DatagramSocket | undefined;

  async function connectInside(port: number): Promise<Socket> {
    if (servers.has(port)) throw Object.assign(new Error('It leads outside.'), { code: 'ECONNREFUSED' });
    return connections.add(await namespace.sockets.connect(port));
  }
  async function close(): Promise<void> {
    names?.close();
    await Promise.all([connections.close(), namespace.close()]);
  }

  const dialer = new Dialer({ rule, env: serverEnv, connectInside });
  const refusals = new Set<string>();
  const onRefusal = (text: string): void => void (refusals.size < MAX_REFUSALS && refusals.add(text));
  if (hasProxy) servers.set(proxyPort, createProxy(dialer, { onRefusal, connections }));
  try {
    for (const [port, server] of servers)
      connections.accept(server.listen(await namespace.sockets.listen(port)));
    // Where the machine refuses that port, names still work through the proxy.
    if (hasProxy) names = await namespace.sockets.bind(DNS_PORT).catch(() => undefined);
    if (names) serveNames(names, (name) => dialer.allowedAddresses(name));
    namespace.sockets.stop();
  } catch (error) {
    await close();
    failToOpen(error as Error);
  }
  return {
    join: (env) => ({
      env: hasProxy ? throughProxy(env, proxyPort) : withoutProxies(env),
      through: namespace.entry(),
    }),
    checkVariables: (own) => checkOwnVariables(rule, own),
    async refusalOf(url) {
      const destination = destinationOf(url);
      const outcome =
        destination && (await dialer.route(destination, url.startsWith('http:')).catch((error) => error));
      return outcome instanceof Refusal ? explain(outcome).text : undefined;
    },
    takeNotices() {
      const taken = [...refusals].map((message) => ({ code: 'NETWORK_REFUSED', message }));
      refusals.clear();
      return taken;
    },
    connect: connectInside,
    close,
  };
}

/** The machine's own network. A proxy that has a password is reached through one of ours, which adds it. */
export async function openSharedBridge(serverEnv: Environment, tenant: string): Promise<Bridge> {
  const secret = secretProxies(serverEnv);
  if (secret.length === 0) return { join: (env) => ({ env }), close: async () => {} };
  // Every user of this machine can reach the port, so it has a password that ends with the session.
  const credentials = `harness:${randomBytes(16).toString('hex')}`;
  const connections = new Connections(tenant);
  const proxy = createProxy(new Dialer({ env: serverEnv }), { token: btoa(credentials), connections });
  await once(connections.accept(proxy).listen(0, LOOPBACK), 'listening');
  const url = `http://${credentials}@${LOOPBACK}:${(proxy.address() as AddressInfo).port}`;
  return {
    join(env) {
      const inherited = secret.filter((name) => env[name] === serverEnv[name]);
      return { env: { ...env, ...Object.fromEntries(inherited.map((name) => [name, url])) } };
    },
    close: () => connections.close(),
  };
}

function failToOpen(cause: Error): never {
  const message = `No network could be made for sandbox.network (${cause.message}).`;
  throw new ProtocolError('PROVIDER_UNAVAILABLE', message, { cause });
}

function createForwarder(port: number, connections: Connections): Server {
  return createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    if (client.destroyed) return;
    const upstream = connect({ host: LOOPBACK, port, allowHalfOpen: true, noDelay: true });
    client.once('close', () => upstream.destroySoon());
    splice(client, connections.add(upstream));
  });
}
