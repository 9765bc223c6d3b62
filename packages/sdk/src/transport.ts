import {
  IdSchema,
  ProblemSchema,
  ProtocolError,
  type Route,
  validateRequest,
} from '@harness-runtime/protocol';
import { TenantIdSchema } from '@harness-runtime/protocol/deployment';
import { describeIssues, findIssues } from '@harness-runtime/protocol/internal';
import type { z } from 'zod';
import { ClientError } from './client-error.ts';
import { Exchange } from './exchange.ts';
import { backOff, isTransient, withRetryAfter } from './retry.ts';

export interface ClientOptions {
  /** Such as `http://127.0.0.1:4310`. It may have a path. */
  baseUrl: string;
  apiKey?: string | undefined;
  headers?: Record<string, string> | undefined;
  fetch?: ((request: Request) => Response | Promise<Response>) | undefined;
  /** Further tries after a lost connection, RATE_LIMITED or STORE_UNAVAILABLE; 4 by default. */
  maxRetries?: number | undefined;
  /** The longest silence from the server before a connection counts as lost; 60 seconds by default. */
  timeoutMs?: number | undefined;
  /** How long an event stream that has lost its connection keeps trying; 5 minutes by default. */
  reconnectMs?: number | undefined;
}

export interface RequestOptions {
  /** Stops the request and its retries, which then reject with the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface Call {
  route: Route;
  parameters?: Record<string, string>;
  query?: object;
  body?: object;
  headers?: Record<string, string> | undefined;
  /** A path that the server gave, in place of the route's. */
  path?: string;
  /** A repeat would make a second thing, so it is tried again only after the server has refused it. */
  once?: true;
  signal?: AbortSignal | undefined;
}

export interface OpenReply {
  response: Response;
  /** Whoever receives it closes it. */
  exchange: Exchange;
}

/** Sends calls and checks both directions against the route table. */
export class Transport {
  readonly maxRetries: number;
  readonly reconnectMs: number;
  readonly #timeoutMs: number;
  readonly #baseUrl: string;
  readonly #headers: Headers;
  readonly #fetch: NonNullable<ClientOptions['fetch']>;

  constructor(options: ClientOptions) {
    if (!/^https?:\/\/[^/?#]+[^?#]*$/.test(options.baseUrl) || !URL.canParse(options.baseUrl)) {
      throw new TypeError(
        `baseUrl must look like http://127.0.0.1:4310, but it is ${JSON.stringify(options.baseUrl)}.`,
      );
    }
    this.#baseUrl = options.baseUrl.replace(/\/$/, '');
    this.#headers = new Headers(options.headers);
    if (options.apiKey) this.#headers.set('authorization', `Bearer ${options.apiKey.trim()}`);
    const send = options.fetch;
    this.#fetch = (request) => (send ? send(request) : fetch(request));
    this.#timeoutMs = options.timeoutMs ?? 60_000;
    this.maxRetries = options.maxRetries ?? 4;
    this.reconnectMs = options.reconnectMs ?? 300_000;
  }

  request<Reply>(call: Call): Promise<Reply> {
    return this.#withRetries(call, async (attempt) => {
      try {
        return await this.#requestOnce<Reply>(call);
      } catch (error) {
        // The try whose reply was lost had already deleted it.
        const gone =
          error instanceof ProtocolError && error.code === 'NOT_FOUND' && call.route.method === 'DELETE';
        if (gone && attempt > 0) return undefined as Reply;
        throw error;
      }
    });
  }

  /** Retries until the reply begins. A body that breaks off later fails its reader. */
  download(call: Call): Promise<Response> {
    return this.#withRetries(call, async () => {
      const { response, exchange } = await this.open(call, call.route.download?.mediaType ?? '*/*');
      return exchange.stream(response);
    });
  }

  /** One try. Throws for a status that is not 2xx. */
  async open(call: Call, accept: string): Promise<OpenReply> {
    const { route, body, signal } = call;
    const url = this.#urlOf(call);
    const headers = new Headers(this.#headers);
    for (const [name, value] of Object.entries(call.headers ?? {})) headers.set(name, value);
    headers.set('accept', accept);
    if (route.body) headers.set('content-type', 'application/json');
    const text = route.body ? JSON.stringify(validateRequest(route.body, body)) : null;

    const exchange = new Exchange(url, this.#timeoutMs, signal);
    try {
      const request = new Request(url, {
        method: route.method,
        headers,
        body: body instanceof FormData ? body : text,
        signal: exchange.signal,
      });
      // `fetch` does not tell how an upload advances, and a server is silent until it has all of it.
      // It is also silent while it clones, copies or pushes a workspace, which a retry would only begin again.
      const isSlow =
        route.upload ||
        route.patient ||
        route.feature === 'fork' ||
        (body !== undefined && 'workspace' in body);
      const response = await exchange.wait(() => this.#fetch(request), { bounded: !isSlow });
      if (response.ok) return { response, exchange };
      throw withRetryAfter(refusal(response.status, await exchange.wait(() => response.text())), response);
    } catch (error) {
      exchange.close();
      throw error;
    }
  }

  async #withRetries<Reply>(call: Call, tryOnce: (attempt: number) => Promise<Reply>): Promise<Reply> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await tryOnce(attempt);
      } catch (error) {
        const mayHaveTakenEffect = call.once && !(error instanceof ProtocolError);
        if (!isTransient(error) || mayHaveTakenEffect || attempt >= this.maxRetries) throw error;
        await backOff(error, attempt, call.signal);
      }
    }
  }

  async #requestOnce<Reply>(call: Call): Promise<Reply> {
    const { response, exchange } = await this.open(call, 'application/json');
    const text = await exchange.wait(() => response.text()).finally(() => exchange.close());
    const { reply, method, path } = call.route;
    return (reply && parseReply(reply, text, `reply to ${method} ${path}`)) as Reply;
  }

  #urlOf({ route, parameters = {}, query = {}, path: given }: Call): URL {
    // No valid id is `.` or `..`, so none can leave its segment. That of a tenant may need encoding.
    const schema = route.path.startsWith('/v1/tenants/') ? TenantIdSchema : IdSchema;
    const path =
      given ??
      route.path.replace(/\{(\w+)\}/g, (_, name: string) =>
        name === 'path'
          ? encodePath(parameters.path)
          : encodeURIComponent(validateRequest(schema, parameters[name], name)),
      );
    const url = new URL(this.#baseUrl + path);
    for (const [name, value] of Object.entries(route.query ? validateRequest(route.query, query) : {})) {
      if (typeof value === 'object' && value !== null)
        for (const [key, each] of Object.entries(value)) url.searchParams.set(`${name}.${key}`, each);
      else if (value !== undefined) url.searchParams.set(name, String(value));
    }
    return url;
  }
}

/** A URL would resolve `.` and `..` away, and so reach another route. */
function encodePath(path: string | undefined): string {
  const segments = typeof path === 'string' && path.isWellFormed() ? path.split('/') : [''];
  if (segments.some((segment) => ['', '.', '..'].includes(segment))) {
    throw new ProtocolError(
      'VALIDATION_ERROR',
      `${JSON.stringify(path)} is not a path in a workspace. Give it from the workspace's root, with no ".", ".." or empty part.`,
    );
  }
  return segments.map(encodeURIComponent).join('/');
}

/** Gives the value as it came, so fields of later versions are kept. */
export function parseReply<Value>(schema: z.ZodType<Value>, text: string, what: string): Value {
  const value = parseJson(text);
  const why =
    value === undefined ? `it is not JSON: ${text.slice(0, 200)}` : describeIssues(findIssues(schema, value));
  if (why)
    throw new ClientError('INVALID_REPLY', `The server's ${what} does not follow the contract: ${why}`);
  return value as Value;
}

function refusal(status: number, text: string): Error {
  const { data: problem } = ProblemSchema.safeParse(parseJson(text));
  if (problem) return new ProtocolError(problem.code, problem.message, { details: problem.details, status });
  // A proxy answers with these, in its own words, while the server behind it is away.
  const code = [429, 502, 503, 504].includes(status) ? 'CONNECTION_FAILED' : 'INVALID_REPLY';
  return new ClientError(
    code,
    `The server answered ${status} with no error of the contract: ${text.slice(0, 200)}`,
  );
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
