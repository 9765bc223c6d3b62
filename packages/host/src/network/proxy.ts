import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import { type Duplex, pipeline } from 'node:stream';
import { discardUnreadBodies, limitPipelining } from '@harness-runtime/server/internal';
import type { Connections } from './connections.ts';
import type { Dialed, Dialer } from './dialer.ts';
import { explain, Refusal } from './failure.ts';
import { keepPace } from './keep-pace.ts';
import { credentialsOf, type OperatorProxy, proxyFailure, tokenOf } from './operator-proxy.ts';
import { destinationOf } from './rule.ts';
import { GIT_REFUSAL } from './variables.ts';

const MAX_ERROR_PAGE_BYTES = 256 * 1024;
const CHALLENGE = 'Basic realm="harness"';

interface ProxyOptions {
  /** Serves only who sends this as Basic credentials. */
  token?: string;
  /** Hears of a refused tunnel for TLS, of which some clients show nothing but the status. */
  onRefusal?(text: string): void;
  /** Is given the far end of each tunnel, which may outlast its client. */
  connections?: Connections;
}

/** An HTTP proxy, CONNECT included. */
export function createProxy(dialer: Dialer, { token, onRefusal, connections }: ProxyOptions): Server {
  const isStranger = ({ headers }: IncomingMessage): boolean =>
    token !== undefined && headers['proxy-authorization']?.replace(/^basic +/i, '') !== token;

  const server = createServer({ requestTimeout: 0 }, (incoming, response) => {
    if (isStranger(incoming))
      return void response.writeHead(407, { 'proxy-authenticate': CHALLENGE, connection: 'close' }).end();
    // It was sent before the last was answered. Each such request would cost a socket that no limit counts.
    if (!response.socket) return void response.writeHead(503, { connection: 'close' }).end();
    forward(dialer, incoming, response, connections?.pace).catch((error) => {
      const { status, text } = explain(error);
      if (response.headersSent) return void response.destroy();
      response.writeHead(status, text, { 'content-type': 'text/plain' }).end(`${text}\n`);
    });
  });
  return discardUnreadBodies(limitPipelining(server)).on('connect', (incoming, client, head) => {
    client.on('error', () => {});
    if (isStranger(incoming))
      return hangUp(
        client,
        `HTTP/1.1 407 Proxy Authentication Required\r\nproxy-authenticate: ${CHALLENGE}`,
        '',
      );
    dial(dialer, `https://${incoming.url}`, 'tunnel', client).then(
      ({ socket }) => {
        client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
        socket.write(head);
        connections?.add(socket);
        splice(client, socket, connections?.pace);
      },
      (error) => {
        const { status, text } = explain(error);
        const isRefusal = error instanceof Refusal;
        if (isRefusal && !incoming.url?.endsWith(':80')) onRefusal?.(text);
        const isGit = /^git\/\S+$/.test(incoming.headers['user-agent'] ?? '');
        hangUp(client, `HTTP/1.1 ${isRefusal && isGit ? GIT_REFUSAL : status} ${text}`, `${text}\n`);
      },
    );
  });
}

export function splice(one: Duplex, other: Duplex, pace?: Connections['pace']): void {
  // `pipeline` would throw.
  if (one.destroyed || other.destroyed) {
    one.destroy();
    other.destroy();
    return;
  }
  pipeline(one, other, () => {});
  pipeline(other, one, () => {});
  keepPace(one, other, pace);
  keepPace(other, one, pace);
}

function hangUp(client: Duplex, head: string, body: string): void {
  client.end(`${head}\r\nconnection: close\r\ncontent-length: ${body.length}\r\n\r\n${body}`);
  client.resume();
}

async function dial(
  dialer: Dialer,
  url: string,
  kind: 'request' | 'tunnel',
  client: Duplex | ServerResponse,
): Promise<Dialed> {
  const destination = destinationOf(url);
  if (!destination) throw new Refusal('the request names no host.');
  const abandoned = new AbortController();
  // A tunnel whose client has ended in good order may still hold bytes for the other side.
  const isDone = (): boolean => 'readableEnded' in client && client.readableEnded && client.writableEnded;
  client.once('close', () => isDone() || abandoned.abort());
  return dialer.dial(destination, kind, abandoned.signal);
}

async function forward(
  dialer: Dialer,
  incoming: IncomingMessage,
  response: ServerResponse,
  pace: Connections['pace'],
): Promise<void> {
  const url = URL.parse(incoming.url ?? '');
  if (url?.protocol !== 'http:') throw new Refusal('the proxy takes a full http:// URL, or CONNECT.');
  const { socket, proxy } = await dial(dialer, url.href, 'request', response);
  const hasSecret = proxy !== undefined && tokenOf(proxy) !== undefined;
  // Its answer is the request, with the credentials.
  if (hasSecret && incoming.method === 'TRACE') throw proxyFailure(proxy, 'is not sent TRACE');
  // No trailers are passed on, and on a promise of some Node may throw where nothing can catch it.
  const headers = Object.entries(incoming.headers).filter(
    ([name]) =>
      !name.startsWith('proxy-') && name !== 'trailer' && !(hasSecret && name === 'accept-encoding'),
  );
  const outgoing = request({
    createConnection: () => socket,
    method: incoming.method,
    path: (proxy ? url.origin : '') + url.pathname + url.search,
    headers: {
      ...Object.fromEntries(headers),
      ...(proxy && credentialsOf(proxy)),
      host: url.host,
      connection: 'close',
    },
  });
  keepPace(incoming, incoming.pipe(outgoing), pace);
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    outgoing.on('response', resolve).on('error', reject);
    outgoing.on('close', () => reject(new Error('The connection closed.')));
  });
  const { statusCode = 502, rawHeaders } = reply;
  if (proxy && statusCode === 407) throw proxyFailure(proxy, 'answered 407');
  const page = hasSecret && statusCode >= 400 ? await screenedPage(reply, proxy) : undefined;
  response.writeHead(statusCode, rawHeaders).flushHeaders();
  if (page) response.end(page);
  else
    keepPace(
      reply,
      pipeline(reply, response, () => {}),
      pace,
    );
}

/** A proxy's error page may quote the request. One that holds the credentials, or is too long to check, is not passed on. */
async function screenedPage(reply: IncomingMessage, proxy: OperatorProxy): Promise<Buffer> {
  const withheld = proxyFailure(proxy, `answered ${reply.statusCode}`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_ERROR_PAGE_BYTES) throw withheld;
  }
  const page = Buffer.concat(chunks);
  const text = `${reply.rawHeaders.join()}${page}`;
  // The page may escape the signs of base64, but leaves its letters.
  const letters = (tokenOf(proxy) ?? '').split(/[+/=]/).reduce((a, b) => (b.length > a.length ? b : a));
  if (text.includes(letters) || /proxy-authorization/i.test(text)) throw withheld;
  return page;
}
