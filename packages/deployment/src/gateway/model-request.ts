import type { IncomingMessage } from 'node:http';
import type { ModelApi } from '@harness-runtime/core';
import { isOpenAiAddress } from '@harness-runtime/formats/internal';
import { JsonGauge, type JsonLimits } from '@harness-runtime/protocol/internal';
import type { Delivery } from './delivery.ts';
import type { KeyedEndpoint } from './endpoint-directory.ts';
import { isForwarded } from './endpoint-headers.ts';
import { FORMATS } from './formats/index.ts';
import type { Parser } from './parsing/parser.ts';
import type { PreparedCall, RawCall } from './parsing/prepare-call.ts';

const MAX_BODY_MIB = 32;
export const MAX_CALL_BYTES = MAX_BODY_MIB * 2 ** 20;
/** A call holds a whole conversation and the schema of every tool, so it gets more room than a request of the API. */
const JSON_LIMITS: JsonLimits = { maxJsonValues: 250_000, maxJsonDepth: 256 };
const MAX_MODEL_LENGTH = 256;
// Other parameters can trim the usage from a reply.
const FORWARDED_QUERY =
  /^(alt=sse|(beta|limit|after_id|before_id|pageSize|pageToken|client_version)=[\w.%=-]*)$/;

/** An answer of the gateway's own, which reaches the harness in the shape of its vendor's errors. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export interface ModelRequest {
  method: string;
  /** Under the endpoint's base URL, with the query. */
  path: string;
  headers: Record<string, string>;
  body: PreparedCall | undefined;
  /** Present when the call is billable. */
  model: string | undefined;
  /** Present when the reply cannot go to the harness as it is. */
  deliver?: Delivery;
}

/** The path is never decoded or normalised, so what is matched is what is sent. */
export function routeOf({ method, url = '' }: IncomingMessage): string {
  return `${method} ${url.split('?', 1)[0]}`;
}

/** Every value that stands where some vendor's SDK puts a key. */
export function keysIn(request: IncomingMessage): string[] {
  const {
    authorization,
    'x-api-key': anthropic,
    'x-goog-api-key': google,
    'api-key': azure,
  } = request.headers;
  const inQuery = new URLSearchParams(queryOf(request)).get('key');
  return [authorization?.replace(/^Bearer +/i, ''), anthropic, google, azure, inQuery].filter(
    (key) => typeof key === 'string',
  );
}

export interface RequestContext {
  token: string;
  endpoint: KeyedEndpoint['endpoint'];
  /** Those of the request's body. */
  chunks: AsyncIterable<Uint8Array>;
  parser: Parser;
}

/** Gives what may be sent on, without the token. Throws a `Refusal` for anything else. */
export async function readModelRequest(
  request: IncomingMessage,
  context: RequestContext,
): Promise<ModelRequest> {
  const { token, endpoint } = context;
  const format = FORMATS[endpoint.api];
  const route = routeOf(request);
  const billable = matchRoute(request, route, endpoint.api);
  const [method = '', path = ''] = route.split(' ');
  const query = queryOf(request)
    .split('&')
    .filter((pair) => FORWARDED_QUERY.test(pair) && !pair.includes(token))
    .join('&');
  const headers = Object.entries(request.headers)
    .map(([name, value]) => [name, String(value)] as const)
    .filter(([name, value]) => isForwarded(name) && !value.includes(token));
  const body = method === 'POST' ? await prepareBody(request, context, billable !== undefined) : undefined;
  return {
    method,
    path: path.slice(format.basePath.length) + (query && `?${query}`),
    headers: Object.fromEntries(headers),
    body,
    model: billable ? checkModel(billable.groups?.model ?? body?.model) : undefined,
  };
}

/** Gives the match of a billable route, and nothing for a free one. Throws a `Refusal` for any other. */
export function matchRoute(
  request: IncomingMessage,
  route: string,
  api: ModelApi,
): RegExpExecArray | undefined {
  if (request.headers.upgrade?.toLowerCase() === 'websocket') {
    throw new Refusal(426, 'The model gateway does not carry WebSockets. Send the call over HTTP.');
  }
  const { billable, free } = FORMATS[api];
  const match = billable.exec(route);
  if (match || free.test(route)) return match ?? undefined;
  throw new Refusal(
    404,
    `The model gateway does not serve ${route.slice(0, 200)}. It serves only this API's routes for generating, counting tokens and listing models.`,
  );
}

function queryOf({ url = '' }: IncomingMessage): string {
  return url.includes('?') ? url.slice(url.indexOf('?') + 1) : '';
}

function checkModel(model: unknown): string {
  if (typeof model === 'string' && model.length <= MAX_MODEL_LENGTH && /^\P{Cc}+$/u.test(model)) return model;
  throw new Refusal(400, `Name a model, in at most ${MAX_MODEL_LENGTH} characters.`);
}

async function prepareBody(
  request: IncomingMessage,
  context: RequestContext,
  isBillable: boolean,
): Promise<PreparedCall> {
  const { call, values } = await readRawCall(request, context, isBillable);
  const prepared = await context.parser.prepareCall(call, values);
  if ('refusal' in prepared) throw new Refusal(400, prepared.refusal);
  return prepared;
}

/** The body, not yet parsed, and how many JSON values it has. */
export async function readRawCall(
  request: IncomingMessage,
  { endpoint: { api, baseUrl }, chunks }: RequestContext,
  isBillable: boolean,
): Promise<{ call: RawCall; values: number }> {
  if ((request.headers['content-encoding'] ?? 'identity') !== 'identity') {
    throw new Refusal(415, 'The model gateway takes no compressed requests. Send plain JSON.');
  }
  const { bytes, values } = await readBody(chunks);
  const isForOpenAi = isOpenAiAddress(baseUrl);
  return { call: { bytes, api, isBillable, isForOpenAi }, values };
}

/** Into one buffer that grows in place, which a thread can take over with no copy. */
async function readBody(chunks: RequestContext['chunks']): Promise<{ bytes: ArrayBuffer; values: number }> {
  const gauge = new JsonGauge(JSON_LIMITS);
  const bytes = new ArrayBuffer(0, { maxByteLength: MAX_CALL_BYTES });
  for await (const chunk of chunks) {
    const size = bytes.byteLength + chunk.length;
    if (size > MAX_CALL_BYTES) {
      throw new Refusal(
        413,
        `The request is over the model gateway's limit of ${MAX_BODY_MIB} MiB. Send fewer or smaller attachments.`,
      );
    }
    gauge.add(chunk);
    if (gauge.passed) {
      const unit = gauge.passed === 'maxJsonValues' ? 'JSON values' : 'levels of nesting';
      throw new Refusal(
        gauge.passed === 'maxJsonValues' ? 413 : 400,
        `The request is over the model gateway's limit of ${JSON_LIMITS[gauge.passed]} ${unit}.`,
      );
    }
    bytes.resize(size);
    new Uint8Array(bytes).set(chunk, size - chunk.length);
  }
  return { bytes, values: gauge.values };
}
