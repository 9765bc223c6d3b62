import { once } from 'node:events';
import { mkdir, open, rm } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { type AllowList, destinationOf, LOOPBACK } from './network-rule.ts';
import { createProxy, splice } from './proxy.ts';

/** Where the bridge's directory appears inside. Each socket in it is named after the port that leads to it. */
export const BRIDGE_MOUNT = '/run/harness-bridge';

const PROXY_PORT = 3128;
const MAX_CONNECTIONS = 256;

/** Runs inside. It is text, because a bundle has no files beside it. */
const RELAY = `const net = require('node:net'), { pipeline } = require('node:stream');
const listening = require('node:fs').readdirSync('${BRIDGE_MOUNT}').map((port) => new Promise((resolve) => {
  net.createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    const far = net.connect({ path: '${BRIDGE_MOUNT}/' + port, allowHalfOpen: true });
    pipeline(near, far, () => {});
    pipeline(far, near, () => {});
  }).listen(Number(port), '${LOOPBACK}', resolve);
}));
Promise.all(listening).then(() => console.log());`;

const START = `{ /usr/bin/env -i "$1" -e "$2" </dev/null & } | read -r ready || exit 1; shift 2; exec "$@"`;

/** The only ways out of a sandbox that has a network of its own. */
interface Bridge {
  directory: string;
  /** Put before a command, it starts that command once the ports are open. */
  prefix: string[];
  env: Record<string, string>;
  close(): Promise<void>;
}

/** Resolves `undefined` when there is nothing to reach. */
export async function openBridge(
  directory: string,
  list: AllowList,
  gatewayUrl = '',
): Promise<Bridge | undefined> {
  const servers = new Map<number, Server>();
  for (const { host, port } of [...list, destinationOf(gatewayUrl) ?? { host: '', port: 0 }])
    if (host === LOOPBACK && port) servers.set(port, createForwarder(port));
  let proxyPort = PROXY_PORT;
  while (servers.has(proxyPort)) proxyPort++;
  if (list.length > 0) servers.set(proxyPort, createProxy(list));
  if (servers.size === 0) return undefined;

  await mkdir(directory, { recursive: true, mode: 0o700 });
  // The path of a socket may have only 107 bytes, so the directory is named by its descriptor.
  const handle = await open(directory);
  const sockets = new Set<Socket>();
  async function close(): Promise<void> {
    const closing = [...servers.values()].map((server) => new Promise((resolve) => server.close(resolve)));
    for (const socket of sockets) socket.destroy();
    await Promise.all(closing);
    await handle.close();
    await rm(directory, { recursive: true, force: true });
  }

  try {
    for (const [port, server] of servers) {
      server.maxConnections = MAX_CONNECTIONS;
      server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
      server.on('error', () => {});
      await once(server.listen(`/proc/self/fd/${handle.fd}/${port}`), 'listening');
    }
  } catch (error) {
    await close();
    throw error;
  }
  const prefix = ['/bin/sh', '-c', START, 'sh', process.execPath, RELAY];
  return { directory, prefix, env: list.length > 0 ? proxyVariables(proxyPort) : {}, close };
}

function createForwarder(port: number): Server {
  return createServer({ allowHalfOpen: true }, (client) => {
    const upstream = connect({ host: LOOPBACK, port, allowHalfOpen: true, noDelay: true });
    client.once('close', () => upstream.destroySoon());
    splice(client, upstream);
  });
}

function proxyVariables(port: number): Record<string, string> {
  const url = `http://${LOOPBACK}:${port}`;
  const direct = `localhost,${LOOPBACK},::1`;
  return {
    ...{ HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: direct, NODE_USE_ENV_PROXY: '1' },
    ...{ http_proxy: url, https_proxy: url, no_proxy: direct },
  };
}
