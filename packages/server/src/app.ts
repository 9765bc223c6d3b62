import type { Runtime, TenantRuntime } from '@harness-runtime/core';
import {
  type Execution,
  isTerminalState,
  ProtocolError,
  ROUTES,
  validateRequest,
} from '@harness-runtime/protocol';
import { type Context, Hono } from 'hono';
import { type Authenticate, loopbackOnly } from './authenticate.ts';
import { EVENT_STREAM_HEADERS, eventStream } from './event-stream.ts';
import { PORTABLE_HANDLERS, type RouteHandler } from './handlers.ts';
import { readBody, readLastEventId, readQuery } from './read-request.ts';
import { RequestLog } from './request-log.ts';

export interface AppOptions {
  /** `loopbackOnly()` by default. */
  authenticate?: Authenticate | undefined;
  /** Further routes, such as those of the deployment layer. They pass the same authentication. */
  handlers?: readonly RouteHandler[] | undefined;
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
  const { authenticate = loopbackOnly(), keepAliveMs = 15_000, handlers = [] } = options;
  const app = new Hono();

  async function stream(
    scoped: TenantRuntime,
    id: string,
    request: Request,
    log: RequestLog,
  ): Promise<Response> {
    const query = validateRequest(ROUTES.listEvents.query, readQuery(request.url));
    const after = readLastEventId(request) ?? query.after ?? 0;
    const { state, lastSequence } = await scoped.getExecution(id);
    if (isTerminalState(state) && after >= lastSequence) return new Response(null, { status: 204 });
    const body = eventStream({
      follow: (signal) => scoped.streamEventBatches(id, { after, signal }),
      keepAliveMs,
      onError: (error) => log.refusalFor(error),
    });
    return new Response(body, { headers: EVENT_STREAM_HEADERS });
  }

  async function serve(
    { route, handle }: RouteHandler,
    context: Context,
    log: RequestLog,
  ): Promise<Response> {
    const request = context.req.raw;
    const identity = route.public ? NOBODY : await authenticate(request);
    const caller = typeof identity === 'string' ? { tenant: identity, admin: false } : identity;
    log.fields.tenant = caller.tenant;
    const scoped = runtime.forTenant(caller.tenant, caller);
    const parameters = parametersOf(route.path, context);
    const { id = '' } = parameters;
    if (route.path.startsWith('/v1/executions/')) log.fields.executionId = id.slice(0, 128);
    if (route.streams && request.headers.get('accept')?.includes('text/event-stream'))
      return stream(scoped, id, request, log);

    const query = route.query && readQuery(request.url);
    const body = route.body && (await readBody(request));
    const reply = await handle({ runtime: scoped, caller, parameters, query, body, request });
    if (reply instanceof Response) return reply;
    if (route === ROUTES.startExecution) log.fields.executionId = (reply as Execution).id;
    return new Response(route.reply ? JSON.stringify(reply) : null, {
      status: route.status,
      headers: JSON_HEADERS,
    });
  }

  async function logged(context: Context, answer: (log: RequestLog) => Promise<Response>): Promise<Response> {
    const log = new RequestLog(runtime.logger, context.req.raw, context.req.path);
    const response = await answer(log).catch((error) => problem(log.refusalFor(error)));
    response.headers.set('x-request-id', log.fields.requestId);
    if (log.fields.path !== ROUTES.getHealth.path) log.answered(response.status);
    return response;
  }

  for (const handler of [...PORTABLE_HANDLERS, ...handlers]) {
    const { method, path } = handler.route;
    app.on(method, routerPath(path), (context) => logged(context, (log) => serve(handler, context, log)));
  }
  app.notFound((context) =>
    logged(context, async ({ fields }) => {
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

function problem(error: ProtocolError): Response {
  const headers = {
    ...JSON_HEADERS,
    ...(error.status === 401 && { 'www-authenticate': 'Bearer' }),
    ...((error.code === 'RATE_LIMITED' || error.code === 'STORE_UNAVAILABLE') && { 'retry-after': '1' }),
  };
  return new Response(JSON.stringify(error), { status: error.status, headers });
}
