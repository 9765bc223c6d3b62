import type { IncomingMessage } from 'node:http';
import { JsonGauge, type JsonLimits } from '@harness-runtime/protocol/internal';
import { isForwarded } from './endpoint-headers.ts';
import { type Body, type Format, isBody } from './formats/format.ts';

const MAX_BODY_MIB = 32;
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
  body: Body | undefined;
  /** Present when the call is billable. */
  model: string | undefined;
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

/** Gives what may be sent on, without the token. Throws a `Refusal` for anything else. */
export async function readModelRequest(
  request: IncomingMessage,
  format: Format,
  token: string,
): Promise<ModelRequest> {
  if (request.headers.upgrade?.toLowerCase() === 'websocket') {
    throw new Refusal(426, 'The model gateway does not carry WebSockets. Send the call over HTTP.');
  }
  const route = routeOf(request);
  const billable = format.billable.exec(route);
  if (!billable && !format.free.test(route)) {
    throw new Refusal(
      404,
      `The model gateway does not serve ${route.slice(0, 200)}. It serves only this API's routes for generating, counting tokens and listing models.`,
    );
  }
  const [method = '', path = ''] = route.split(' ');
  const query = queryOf(request)
    .split('&')
    .filter((pair) => FORWARDED_QUERY.test(pair) && !pair.includes(token))
    .join('&');
  const headers = Object.entries(request.headers)
    .map(([name, value]) => [name, String(value)] as const)
    .filter(([name, value]) => isForwarded(name) && !value.includes(token));
  const body = method === 'POST' ? await readBody(request) : undefined;
  const refused = format.refusedFields.find((field) => body?.[field]);
  if (refused) {
    throw new Refusal(
      400,
      `The model gateway does not pass on "${refused}", which could spend or read past its meter. Send the whole request without it.`,
    );
  }
  return {
    method,
    path: path.slice(format.basePath.length) + (query && `?${query}`),
    headers: Object.fromEntries(headers),
    body: billable && body && format.prepare ? format.prepare(body) : body,
    model: billable ? checkModel(billable.groups?.model ?? body?.model) : undefined,
  };
}

function queryOf({ url = '' }: IncomingMessage): string {
  return url.includes('?') ? url.slice(url.indexOf('?') + 1) : '';
}

function checkModel(model: unknown): string {
  if (typeof model === 'string' && model.length <= MAX_MODEL_LENGTH && /^\P{Cc}+$/u.test(model)) return model;
  throw new Refusal(400, `Name a model, in at most ${MAX_MODEL_LENGTH} characters.`);
}

async function readBody(request: IncomingMessage): Promise<Body> {
  if ((request.headers['content-encoding'] ?? 'identity') !== 'identity') {
    throw new Refusal(415, 'The model gateway takes no compressed requests. Send plain JSON.');
  }
  const limit = MAX_BODY_MIB * 2 ** 20;
  const gauge = new JsonGauge(JSON_LIMITS);
  const chunks: Buffer[] = [];
  let bytes = 0;
  // An oversized body is read to its end, so that the harness gets the error and not a reset.
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes > limit) continue;
    gauge.add(chunk);
    if (!gauge.passed) chunks.push(chunk);
  }
  if (bytes > limit) {
    throw new Refusal(
      413,
      `The request is over the model gateway's limit of ${MAX_BODY_MIB} MiB. Send fewer or smaller attachments.`,
    );
  }
  if (gauge.passed) {
    const unit = gauge.passed === 'maxJsonValues' ? 'JSON values' : 'levels of nesting';
    throw new Refusal(
      gauge.passed === 'maxJsonValues' ? 413 : 400,
      `The request is over the model gateway's limit of ${JSON_LIMITS[gauge.passed]} ${unit}.`,
    );
  }
  try {
    const body: unknown = JSON.parse(Buffer.concat(chunks).toString());
    if (isBody(body)) return body;
  } catch {
    // Refused below, like JSON of another kind.
  }
  throw new Refusal(400, 'The request body must be a JSON object.');
}
