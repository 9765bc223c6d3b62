import type { IncomingHttpHeaders } from 'node:http';
import { pipeline, Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Endpoint } from '@harness-runtime/protocol/deployment';
import type { LoopShare } from '@harness-runtime/server/internal';
import { untilAborted } from '@harness-runtime/util/internal';
import type { Dispatcher } from 'undici';
import { PrivateAddressError, resolvesToPrivate } from '../public-lookup.ts';
import { Connections } from './connections.ts';
import type { KeyedEndpoint } from './endpoint-directory.ts';
import { headersFor } from './endpoint-headers.ts';
import { redact } from './redact.ts';
import { ReplyRoom } from './reply-room.ts';

const DECODERS = new Map([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** As long as the vendors' own SDKs wait. */
const TENANT_SILENCE_MS = 10 * 60_000;

const CAUSES: Record<string, string> = {
  UND_ERR_ABORTED: 'it refused to connect',
  UND_ERR_PRX_CONN: 'it closed the connection',
  UND_ERR_CONNECT_TIMEOUT: 'connecting took too long',
  UND_ERR_HEADERS_TIMEOUT: `it was silent for ${TENANT_SILENCE_MS / 60_000} minutes`,
  UND_ERR_SOCKET: 'it closed the connection',
  ERR_INVALID_URL: 'its address is not a URL',
};
/** A proxy's own answers to a call over plain HTTP. An endpoint's errors are JSON, and a proxy's are not. */
const PROXY_STATUSES = [403, 407, 502, 503, 504];

/** The call went to the proxy that `variable` names, and got no further. */
class ProxyFailure extends Error {
  readonly variable: string;

  constructor(variable: string, cause: unknown) {
    super('The proxy failed.', { cause });
    this.variable = variable;
  }
}

interface UpstreamRequest {
  method: string;
  /** Under the endpoint's base URL, with any query. */
  path: string;
  headers?: Record<string, string>;
  /** Each part is taken out and freed as it is sent, so that a call does not keep its body while it waits for the reply. */
  body?: Uint8Array<ArrayBuffer>[] | undefined;
  signal: AbortSignal;
  /** Called once there is a connection, as the body begins to go out. */
  onSending?: () => void;
  onSent?: () => void;
}

export interface UpstreamReply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Destroy it once it is dealt with, even if it was read to its end. */
  body: Readable;
}

/** The one place where a real key is put on a request. */
export class Upstream {
  readonly #connections = new Connections();
  readonly #replies: ReplyRoom;
  readonly #privateHosts: readonly string[];

  /** A tenant's endpoint may be at a private address only on one of `privateHosts`. */
  constructor(shares: LoopShare, privateHosts: readonly string[] = []) {
    this.#replies = new ReplyRoom(shares);
    this.#privateHosts = privateHosts.map((host) => host.toLowerCase());
  }

  /** Says why, if `send` would now refuse this endpoint for its address. */
  async whyPrivate(endpoint: Endpoint): Promise<string | undefined> {
    const { hostname } = new URL(endpoint.baseUrl);
    const isRefused = this.#isPublicOnly(endpoint) && (await resolvesToPrivate(hostname));
    return isRefused ? describePrivate(endpoint) : undefined;
  }

  /** Waits for as long as an operator's endpoint is silent. Rejects, saying why, when it cannot be reached or redirects. */
  async send(keyed: KeyedEndpoint, request: UpstreamRequest): Promise<UpstreamReply> {
    const url = new URL(keyed.endpoint.baseUrl);
    const answer = await this.#request(url, keyed, request).catch((error) => {
      const proxy = this.#connections.proxyVariableOf(url);
      throw proxy && !(error instanceof PrivateAddressError) ? new ProxyFailure(proxy, error) : error;
    });
    const { statusCode: status, headers, body } = answer;
    // Whoever reads the body hears of its errors. One that is dropped unread must not end the process.
    body.on('error', () => {});
    const proxy = url.protocol === 'http:' && this.#connections.proxyVariableOf(url);
    if (proxy && PROXY_STATUSES.includes(status) && !String(headers['content-type']).includes('json')) {
      body.destroy();
      throw new ProxyFailure(proxy, new Error(`it answered ${status}`));
    }
    if (status >= 300 && status < 400) {
      body.destroy();
      throw new Error(`it redirects (${status}), and a key never follows a redirect`);
    }
    const decoder = DECODERS.get(String(headers['content-encoding']));
    const decoded = decoder ? pipeline(body, decoder(), () => {}) : body;
    const { tenant } = keyed.endpoint;
    return { status, headers, body: tenant === undefined ? decoded : this.#replies.admit(tenant, decoded) };
  }

  close(): Promise<void> {
    return this.#connections.close();
  }

  #isPublicOnly({ tenant, baseUrl }: Endpoint): boolean {
    if (tenant === undefined) return false;
    const { hostname, port, protocol } = new URL(baseUrl);
    const withPort = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
    return !this.#privateHosts.some((host) => host === hostname || host === withPort);
  }

  async #request(url: URL, keyed: KeyedEndpoint, request: UpstreamRequest): Promise<Dispatcher.ResponseData> {
    const { method, path, signal, body } = request;
    const length = body?.reduce((sum, part) => sum + part.length, 0);
    const query = url.search && (path.includes('?') ? '&' : '?') + url.search.slice(1);
    const dispatcher = await (this.#isPublicOnly(keyed.endpoint)
      ? this.#connections.publicDispatcher()
      : this.#connections.dispatcherFor(url));
    const timeoutMs = keyed.endpoint.tenant === undefined ? 0 : TENANT_SILENCE_MS;
    const answer = dispatcher.request({
      method,
      origin: url.origin,
      path: url.pathname.replace(/\/+$/, '') + path + query,
      headers: {
        ...headersFor(keyed, request.headers),
        ...(body && { 'content-type': 'application/json', 'content-length': String(length) }),
        'accept-encoding': 'identity',
      },
      body: body && Readable.from(announced(body, request), { highWaterMark: 1 }),
      signal,
      headersTimeout: timeoutMs,
      bodyTimeout: timeoutMs,
    });
    // While it is still connecting, undici takes no notice of an abort.
    return untilAborted(answer, signal, 0);
  }
}

async function* announced(
  parts: Uint8Array<ArrayBuffer>[],
  { onSending, onSent }: UpstreamRequest,
): AsyncIterable<Uint8Array> {
  onSending?.();
  for (let part = parts.shift(); part; part = parts.shift()) {
    // The socket gets a copy that dies young. As garbage, the parts would still be there while the reply is parsed.
    const copy = part.slice();
    part.buffer.transfer(0);
    yield copy;
    // A quick endpoint would take it all in one turn of the event loop.
    if (parts.length > 0) await nextTurn();
  }
  onSent?.();
}

function describePrivate({ id, baseUrl }: Endpoint): string {
  return `The model endpoint "${id}" is refused: ${new URL(baseUrl).hostname} is a private address, or resolves to one. Use a public one, or have the operator add it to tenants.privateEndpointHosts.`;
}

/** It may reach a tenant, so it names the kind of a network failure and not the address. */
export function describeFailure(keyed: KeyedEndpoint, error: unknown): string {
  if (error instanceof PrivateAddressError) return describePrivate(keyed.endpoint);
  const failure = error instanceof ProxyFailure ? error.cause : error;
  const { code, message = '' } = failure as Partial<NodeJS.ErrnoException>;
  // Undici tells a proxy's status only in its message.
  const [, status] = /^Proxy .*\((\d{3})\)/.exec(message) ?? [];
  const kind = typeof code === 'string' ? (CAUSES[code] ?? code) : message;
  const cause = status ? `it answered ${status}` : redact(kind, keyed);
  const subject = `The model endpoint "${keyed.endpoint.id}" could not be reached`;
  return error instanceof ProxyFailure
    ? `${subject} through the proxy in the server's ${error.variable}: ${cause}. Check that proxy, or add the endpoint's host to NO_PROXY.`
    : `${subject}: ${cause}. Check its baseUrl, and the server's network.`;
}
