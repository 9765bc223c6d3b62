import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { connect as connectTls } from 'node:tls';
import ipaddr from 'ipaddr.js';
import type { Environment } from '../environment.ts';
import { Failure } from './failure.ts';
import { authorityOf, type Destination } from './rule.ts';

/** A proxy that the server's environment names. Errors give its variable, and nothing of its URL. */
export interface OperatorProxy {
  variable: string;
  protocol: string;
  host: string;
  port: number;
  username: string;
  password: string;
}

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 };
const SOCKS_PORT = 1080;

/** The proxy through which the server's environment sends this connection, if any. */
export function proxyFor(
  env: Environment,
  destination: Destination,
  isPlain: boolean,
): OperatorProxy | undefined {
  const order = isPlain ? ['http_proxy', 'all_proxy'] : ['https_proxy', 'all_proxy', 'http_proxy'];
  const variable = order.flatMap((name) => [name, name.toUpperCase()]).find((name) => env[name]);
  if (!variable || isExempt(env.no_proxy ?? env.NO_PROXY ?? '', destination)) return undefined;
  const url = proxyUrlOf(env[variable] ?? '');
  if (!url || !/^(https?|socks(4a?|5h?)?):$/.test(url.protocol))
    throw new Failure(`The server's ${variable} is not the URL of an HTTP or SOCKS proxy`);
  return {
    variable,
    protocol: url.protocol,
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port) || (DEFAULT_PORTS[url.protocol] ?? SOCKS_PORT),
    username: percentDecode(url.username),
    password: percentDecode(url.password),
  };
}

export function proxyUrlOf(value: string): URL | null {
  return URL.parse(value.includes('://') ? value : `http://${value}`);
}

/** Takes the spellings of curl and of Go: a domain with or without `.` or `*.`, an address, a range, and a port. */
function isExempt(list: string, { host, port }: Destination): boolean {
  return list
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      if (entry === '*') return true;
      if (ipaddr.isValidCIDR(entry)) {
        const range = ipaddr.parseCIDR(entry);
        const address = isIP(host) ? ipaddr.parse(host) : undefined;
        return address?.kind() === range[0].kind() && address.match(range);
      }
      const [, name = entry, digits] = (!isIP(entry) && /^(.+):(\d+)$/.exec(entry)) || [];
      const domain = name.replace(/^\*?\.|^\[|\]$|\.$/g, '');
      return Number(digits ?? port) === port && (host === domain || host.endsWith(`.${domain}`));
    });
}

export function isSocks({ protocol }: OperatorProxy): boolean {
  return protocol.startsWith('socks');
}

export function tokenOf({ username, password }: OperatorProxy): string | undefined {
  return username || password ? Buffer.from(`${username}:${password}`).toString('base64') : undefined;
}

export function credentialsOf(proxy: OperatorProxy): Record<string, string> {
  const token = tokenOf(proxy);
  return token ? { 'proxy-authorization': `Basic ${token}` } : {};
}

export function proxyFailure({ variable }: OperatorProxy, cause: string): Failure {
  return new Failure(`The proxy in the server's ${variable} ${cause}`);
}

export async function connectToProxy(proxy: OperatorProxy, signal: AbortSignal): Promise<Socket> {
  const options = { host: proxy.host, port: proxy.port, noDelay: true, allowHalfOpen: true, signal };
  const isSecure = proxy.protocol === 'https:';
  const socket = isSecure
    ? connectTls({ ...options, ...(!isIP(proxy.host) && { servername: proxy.host }) })
    : connect(options);
  socket.on('error', () => {});
  await once(socket, isSecure ? 'secureConnect' : 'connect').catch(({ code }) => {
    throw proxyFailure(proxy, `cannot be reached: ${code}`);
  });
  return socket;
}

/** Has the proxy at the other end of `socket` join it to the destination, by name, so that the proxy's own rules hold. */
export async function tunnel(socket: Socket, proxy: OperatorProxy, destination: Destination): Promise<void> {
  if (isSocks(proxy)) {
    const { SocksClient } = await import('socks');
    const { host, port, username: userId, password } = proxy;
    const type = proxy.protocol.startsWith('socks4') ? 4 : 5;
    await SocksClient.createConnection({
      command: 'connect',
      proxy: { host, port, type, userId, password },
      destination,
      existing_socket: socket,
    }).catch(() => {
      throw proxyFailure(proxy, 'refused the connection');
    });
    return;
  }
  const path = authorityOf(destination);
  const headers = { host: path, connection: 'keep-alive', ...credentialsOf(proxy) };
  const asking = request({ createConnection: () => socket, method: 'CONNECT', path, headers }).end();
  const [{ statusCode }, , head] = (await once(asking, 'connect').catch(({ code }) => {
    throw proxyFailure(proxy, `broke off: ${code}`);
  })) as [IncomingMessage, Socket, Buffer];
  if (statusCode !== 200) throw proxyFailure(proxy, `answered ${statusCode}`);
  socket.unshift(head);
}
