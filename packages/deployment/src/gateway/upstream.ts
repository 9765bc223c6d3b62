import { addAbortListener } from 'node:events';
import type { IncomingHttpHeaders } from 'node:http';
import { pipeline, Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { EnvHttpProxyAgent } from 'undici';
import type { KeyedEndpoint } from './endpoint-directory.ts';
import { FORMATS } from './formats/index.ts';
import { redact } from './redact.ts';

const DECODERS = new Map([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

const CAUSES: Record<string, string> = {
  UND_ERR_ABORTED: 'the proxy refused it',
  UND_ERR_PRX_CONN: 'the proxy closed the connection',
  UND_ERR_CONNECT_TIMEOUT: 'connecting took too long',
  UND_ERR_SOCKET: 'it closed the connection',
};

interface UpstreamRequest {
  method: string;
  /** Under the endpoint's base URL, with any query. */
  path: string;
  headers?: Record<string, string>;
  body?: string | undefined;
  signal: AbortSignal;
  /** Called once there is a connection, as the body begins to go out. */
  onSending?: () => void;
}

export interface UpstreamReply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

/** The one place where a real key is put on a request. */
export class Upstream {
  #agent: EnvHttpProxyAgent | undefined;

  /** Waits for as long as the endpoint is silent. Rejects, saying why, when it cannot be reached or redirects. */
  async send({ endpoint, apiKey }: KeyedEndpoint, request: UpstreamRequest): Promise<UpstreamReply> {
    const format = FORMATS[endpoint.api];
    const { origin, pathname } = new URL(endpoint.baseUrl);
    // On first use, so that no command starts slower for it, and a malformed proxy variable fails only model calls.
    const undici = await import('undici');
    this.#agent ??= new undici.EnvHttpProxyAgent({ proxyTunnel: false });
    const { method, signal, onSending } = request;
    const bytes = request.body === undefined ? undefined : Buffer.from(request.body);
    const answer = this.#agent.request({
      method,
      origin,
      path: pathname.replace(/\/+$/, '') + request.path,
      headers: {
        ...format.defaultHeaders,
        ...request.headers,
        ...(bytes && { 'content-type': 'application/json', 'content-length': String(bytes.length) }),
        ...(apiKey && format.keyHeader(apiKey)),
        'accept-encoding': 'identity',
      },
      body: bytes && Readable.from(announced(bytes, onSending)),
      signal,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    const { statusCode: status, headers, body } = await untilAborted(answer, signal);
    // Whoever reads the body hears of its errors. One that is dropped unread must not end the process.
    body.on('error', () => {});
    if (status >= 300 && status < 400) {
      body.destroy();
      throw new Error(`it redirects (${status}), and a key never follows a redirect`);
    }
    const decoder = DECODERS.get(String(headers['content-encoding']));
    return { status, headers, body: decoder ? pipeline(body, decoder(), () => {}) : body };
  }

  async close(): Promise<void> {
    await this.#agent?.destroy();
  }
}

function* announced(bytes: Buffer, onSending: (() => void) | undefined): Iterable<Buffer> {
  onSending?.();
  yield bytes;
}

/** While it is still connecting, undici takes no notice of an abort. */
function untilAborted<Value>(answer: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const listening = addAbortListener(signal, () => reject(signal.reason));
    answer.then(resolve, reject).finally(() => listening[Symbol.dispose]());
  });
}

/** It may reach a tenant, so it names the kind of a network failure and not the address. */
export function describeFailure({ endpoint, apiKey }: KeyedEndpoint, error: unknown): string {
  const { code, message } = error as Partial<NodeJS.ErrnoException>;
  const cause = redact(typeof code === 'string' ? (CAUSES[code] ?? code) : String(message), apiKey);
  return `The model endpoint "${endpoint.id}" could not be reached: ${cause}. Check its baseUrl, and the server's network and proxy settings.`;
}
