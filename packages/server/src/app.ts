import type { Runtime } from '@harness-runtime/core';
import { type Execution, ProtocolError, ROUTES } from '@harness-runtime/protocol';
import { etagOf, type Versioned } from '@harness-runtime/protocol/internal';
import { type Context, Hono } from 'hono';
import { type Admission, type Authenticate, loopbackOnly } from './authenticate.ts';
import { allowOrigins } from './cors.ts';
import type { Dialect } from './dialect.ts';
import { conversationSource, type EventSource, executionSource } from './event-sources.ts';
import { EVENT_STREAM_HEADERS, eventStream } from './event-stream.ts';
import { BodyRoom } from './fair-share/body-room.ts';
import { scope, sharesOf } from './fair-share/scope.ts';
import { type Call, PORTABLE_HANDLERS, type RouteHandler } from './handlers.ts';
import { jsonReply } from './json-reply.ts';
import { readQuery } from './read-request.ts';
import { POLLED_PATHS, receive } from './receive.ts';
import { RequestLog } from './request-log.ts';

export interface AppOptions {
  /** `loopbackOnly({ corsOrigins })` by default. */
  authenticate?: Authenticate | undefined;
  /** The origins whose pages may call the server, such as `https://app.example.com`. None by default. */
  corsOrigins?: readonly string[] | undefined;
  /** Further routes, such as those of the deployment layer. They pass the same authentication. */
  handlers?: readonly RouteHandler[] | undefined;
  /** For those of the handlers that speak another protocol. */
  dialects?: readonly Dialect[] | undefined;
  /** Answers a GET that no route takes, with no authentication, or gives nothing for a 404. */
  pages?: ((request: Request) => Promise<Response | undefined>) | undefined;
  /** How often an idle event stream sends a comment; 15 seconds by default. */
  keepAliveMs?: number | undefined;
}

const PARAMETER = /\{(\w+)\}(:\w+)?/g;
/** The caller of a public route, which reads no tenant's records. */
const NOBODY = '';

const JSON_HEADERS = {
  'content-type': 'application/json',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
};

/**
 * The portable routes on a runtime.
 *
 * @example
 * await listen(createApp(runtime, { authenticate: requireKey(key) }), { port: 4310 });
 */
export function createApp(runtime: Runtime, options: AppOptions = {}): Hono {
  const { corsOrigins = [], keepAliveMs = 15_000, handlers = [], dialects = [] } = options;
  const { authenticate = loopbackOnly({ corsOrigins }) } = options;
  const app = new Hono();
  const shares = sharesOf(runtime);
  const room = new BodyRoom(shares);
  const dialectHeaders = dialects.flatMap(({ headers }) => Object.keys(headers));
  if (corsOrigins.length > 0) app.use(allowOrigins(corsOrigins, dialectHeaders));

  function streamOf(source: EventSource, admission: Admission, log: RequestLog): Response {
    const { onLapse, tenant } = admission;
    const share = shares.of(tenant);
    const onError = (error: unknown): unknown => log.refusalFor(error);
    const body = eventStream({ ...source, keepAliveMs, onLapse, onError, share });
    return new Response(body, { headers: EVENT_STREAM_HEADERS });
  }

  async function serve(
    { route, handle }: RouteHandler,
    context: Context,
    log: RequestLog,
  ): Promise<Response> {
    const request = context.req.raw;
    const identity = route.public ? NOBODY : await authenticate(request, route);
    const admission: Admission = typeof identity === 'string' ? { tenant: identity, admin: false } : identity;
    const caller = { tenant: admission.tenant, admin: admission.admin, id: admission.id };
    log.fields.tenant = caller.tenant;
    if (caller.id !== undefined) log.fields.callerId = caller.id;
    if (route.admin && !caller.admin)
      throw new ProtocolError('FORBIDDEN', `${route.method} ${route.path} needs an admin key.`);
    const parameters = parametersOf(route.path, context);
    if (route.path.startsWith('/v1/executions/'))
      log.fields.executionId = (parameters.id ?? '').slice(0, 128);

    const scoped = scope(runtime, caller);
    const query = route.query && readQuery(request.url);
    const body = await receive(request, route, { tenant: caller.tenant, share: scoped.share, room });
    const asked: Call = {
      runtime: scoped,
      caller,
      parameters,
      query,
      body,
      request,
      stream: (follow) => streamOf({ follow }, admission, log),
    };
    const call = admission.review ? await admission.review(asked) : asked;
    if (route.streams && request.headers.get('accept')?.includes('text/event-stream')) {
      const source = await (route === ROUTES.listEvents ? executionSource : conversationSource)(call);
      return source ? streamOf(source, admission, log) : new Response(null, { status: 204 });
    }

    const reply = await (admission.around ? admission.around(call, handle) : handle(call));
    if (reply instanceof Response) return reply;
    if (route === ROUTES.startExecution) log.fields.executionId = (reply as Execution).id;
    if (!route.reply) return new Response(null, { status: route.status, headers: JSON_HEADERS });
    const headers = route.versioned ? { ...JSON_HEADERS, etag: etagOf(reply as Versioned) } : JSON_HEADERS;
    return jsonReply(reply, route.status, headers, scoped.share);
  }

  async function logged(context: Context, answer: (log: RequestLog) => Promise<Response>): Promise<Response> {
    const { raw: request, path } = context.req;
    const log = new RequestLog(runtime.logger, request, path);
    const dialect = dialects.find(({ basePath }) => `${path}/`.startsWith(`${basePath}/`));
    const response = await answer(log).catch((error) => {
      const refusal = log.refusalFor(error);
      return problem(refusal, dialect ? dialect.refusalOf(refusal, request) : refusal);
    });
    for (const [name, valueFor] of Object.entries(dialect?.headers ?? {}))
      response.headers.set(name, valueFor(request));
    response.headers.set('x-request-id', log.fields.requestId);
    if (!POLLED_PATHS.has(log.fields.path) || !response.ok) log.answered(response.status);
    return response;
  }

  for (const handler of [...PORTABLE_HANDLERS, ...handlers]) {
    const { method, path } = handler.route;
    app.on(method, routerPath(path), (context) => logged(context, (log) => serve(handler, context, log)));
  }
  app.notFound((context) =>
    logged(context, async ({ fields }) => {
      const page = ['GET', 'HEAD'].includes(fields.method) && (await options.pages?.(context.req.raw));
      if (page) return page;
      throw new ProtocolError('NOT_FOUND', `There is no route ${fields.method} ${fields.path}.`);
    }),
  );
  return app;
}

/** Hono reads `:id:cancel` as one parameter that matches any segment, so a verb goes into the parameter's pattern. */
function routerPath(path: string): string {
  return path.replace(
    PARAMETER,
    (_, name: string, verb = '') => `:${name}{${name === 'path' ? '[^]+' : `[^/:]+${verb}`}}`,
  );
}

function parametersOf(path: string, { req }: Context): Record<string, string> {
  return Object.fromEntries(
    [...path.matchAll(PARAMETER)].map(([, name = '', verb = '']) => {
      const value = req.param(name) ?? '';
      return [name, value.slice(0, value.length - verb.length)];
    }),
  );
}

function problem(error: ProtocolError, body: unknown): Response {
  const mayRetry = error.code === 'RATE_LIMITED' || error.code === 'STORE_UNAVAILABLE';
  const seconds = error.details?.retryAfterSeconds;
  const headers = {
    ...JSON_HEADERS,
    ...(error.status === 401 && { 'www-authenticate': 'Bearer' }),
    ...(mayRetry && { 'retry-after': String(typeof seconds === 'number' ? Math.ceil(seconds) : 1) }),
  };
  return new Response(JSON.stringify(body), { status: error.status, headers });
}
