import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import { connect, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { isPrivateAddress } from '../private-address.ts';
import { type AllowList, destinationOf, isListed } from './network-rule.ts';

class Refusal extends Error {}

/** An HTTP proxy, CONNECT included, that reaches only what is listed. */
export function createProxy(list: AllowList): Server {
  const server = createServer({ requestTimeout: 0 }, (incoming, response) => {
    forward(list, incoming, response).catch((error) => {
      const { status, text } = explain(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, { 'content-type': 'text/plain' }).end(text);
    });
  });
  return server.on('connect', (incoming, client, head) => {
    client.on('error', () => {});
    dial(list, `https://${incoming.url}`, client).then(
      (upstream) => {
        client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
        upstream.write(head);
        splice(client, upstream);
      },
      (error) => {
        const { status, reason, text } = explain(error);
        client.end(
          `HTTP/1.1 ${status} ${reason}\r\ncontent-length: ${Buffer.byteLength(text)}\r\n\r\n${text}`,
        );
        client.resume();
      },
    );
  });
}

export function splice(one: Duplex, other: Duplex): void {
  pipeline(one, other, () => {});
  pipeline(other, one, () => {});
}

async function forward(list: AllowList, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
  const url = URL.parse(incoming.url ?? '');
  if (url?.protocol !== 'http:') throw new Refusal('The proxy takes a full http:// URL, or CONNECT.');
  const upstream = await dial(list, url.href, response);
  const headers = Object.entries(incoming.headers).filter(([name]) => !name.startsWith('proxy-'));
  const outgoing = request({
    createConnection: () => upstream,
    method: incoming.method,
    path: url.pathname + url.search,
    headers: { ...Object.fromEntries(headers), host: url.host, connection: 'close' },
  });
  incoming.pipe(outgoing);
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    outgoing.on('response', resolve).on('error', reject);
    outgoing.on('close', () => reject(new Error('The connection closed.')));
  });
  response.writeHead(reply.statusCode ?? 502, reply.rawHeaders).flushHeaders();
  pipeline(reply, response, () => {});
}

/** Connects to the very addresses that it judged, so a second look-up cannot swap them. */
async function dial(list: AllowList, url: string, client: Duplex | ServerResponse): Promise<Socket> {
  const destination = destinationOf(url);
  if (!destination) throw new Refusal('The request names no host.');
  const { host, port } = destination;
  if (!isListed(list, destination))
    throw new Refusal(
      `The sandbox may not reach ${host}:${port}. The operator can add it to sandbox.network.`,
    );
  const addresses = (await lookup(host, { all: true })).filter(
    ({ address }) => isListed(list, { host: address, port }) || !isPrivateAddress(address),
  );
  if (addresses.length === 0)
    throw new Refusal(`${host} has a private address. The operator can add that address to sandbox.network.`);
  if (client.destroyed) throw new Error('The client has left.');
  const abandoned = new AbortController();
  client.once('close', () => abandoned.abort());
  const upstream = connect({
    host,
    port,
    noDelay: true,
    allowHalfOpen: true,
    autoSelectFamily: true,
    signal: abandoned.signal,
    lookup: (_host, _options, found) => process.nextTick(found, null, addresses),
  });
  upstream.on('error', () => {});
  await once(upstream, 'connect');
  return upstream;
}

/** Many clients show only the status line of a refused CONNECT, so that names the setting too. */
function explain(error: NodeJS.ErrnoException): { status: number; reason: string; text: string } {
  if (error instanceof Refusal)
    return { status: 403, reason: 'Refused by sandbox.network', text: `${error.message}\n` };
  const text = `The sandbox's proxy could not reach the host: ${error.code ?? error.message}\n`;
  return { status: 502, reason: 'Bad Gateway', text };
}
