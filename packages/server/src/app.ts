import type { Runtime, TenantRuntime } from '@harness-runtime/core';
import {
  isTerminalState,
  type OperationId,
  ProtocolError,
  ROUTES,
  type Route,
  validateRequest,
} from '@harness-runtime/protocol';
import { type Context, Hono } from 'hono';
import { type Authenticate, loopbackOnly } from './authenticate.ts';
import { EVENT_STREAM_HEADERS, eventStream } from './event-stream.ts';
import { type Call, HANDLERS } from './handlers.ts';
import { readBody, readLastEventId, readQuery } from './read-request.ts';

export interface AppOptions {
  /** `loopbackOnly()` by default. */
  authenticate?: Authenticate | undefined;
  /** How often an idle event stream sends a comment; 15 seconds by default. */
  keepAliveMs?: number | undefined;
}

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
  const { authenticate = loopbackOnly(), keepAliveMs = 15_000 } = options;
  const app = new Hono();

  function report(err: unknown, request: Request): ProtocolError {
    if (err instanceof ProtocolError) return err;
    runtime.logger.error(
      { err, method: request.method, path: new URL(request.url).pathname },
      'request failed',
    );
    return new ProtocolError(
      'INTERNAL_ERROR',
      "The server failed unexpectedly. The cause is in the server's log.",
    );
  }

  async function stream(scoped: TenantRuntime, id: string, request: Request): Promise<Response> {
    const query = validateRequest(ROUTES.listEvents.query, readQuery(request.url));
    const after = readLastEventId(request) ?? query.after ?? 0;
    const { state, lastSequence } = await scoped.getExecution(id);
    if (isTerminalState(state) && after >= lastSequence) return new Response(null, { status: 204 });
    const body = eventStream({
      follow: (signal) => scoped.streamEventBatches(id, { after, signal }),
      keepAliveMs,
      onError: (error) => report(error, request),
    });
    return new Response(body, { headers: EVENT_STREAM_HEADERS });
  }

  for (const [operationId, handle] of Object.entries(HANDLERS)) {
    const route: Route = ROUTES[operationId as OperationId];
    app.on(route.method, routerPath(route.path), async (context) => {
      const request = context.req.raw;
      const scoped = route.public ? runtime : runtime.forTenant(await authenticate(request));
      const id = parameter(context, 'id');
      if (route.streams && request.headers.get('accept')?.includes('text/event-stream')) {
        return stream(scoped, id, request);
      }
      const query = route.query && readQuery(request.url);
      const body = route.body && (await readBody(request));
      const reply = await handle({
        runtime: scoped,
        id,
        actionId: parameter(context, 'actionId'),
        query,
        body,
      } as Call);
      return new Response(route.reply ? JSON.stringify(reply) : null, {
        status: route.status,
        headers: JSON_HEADERS,
      });
    });
  }

  app.notFound(({ req }) =>
    problem(new ProtocolError('NOT_FOUND', `There is no route ${req.method} ${req.path.slice(0, 200)}.`)),
  );
  app.onError((error, { req }) => problem(report(error, req.raw)));
  return app;
}

/** Hono reads `:id:cancel` as one parameter that matches any segment, so a verb goes into the parameter's pattern. */
function routerPath(path: string): string {
  return path.replace(/\{(\w+)\}(:\w+)?/g, (_, name: string, verb = '') => `:${name}{[^/:]+${verb}}`);
}

function parameter(context: Context, name: string): string {
  const value = context.req.param(name) ?? '';
  const verb = /:\w+$/.exec(context.req.path)?.[0];
  return verb && value.endsWith(verb) ? value.slice(0, -verb.length) : value;
}

function problem(error: ProtocolError): Response {
  const headers = {
    ...JSON_HEADERS,
    ...(error.status === 401 && { 'www-authenticate': 'Bearer' }),
    ...((error.code === 'RATE_LIMITED' || error.code === 'STORE_UNAVAILABLE') && { 'retry-after': '1' }),
  };
  return new Response(JSON.stringify(error), { status: error.status, headers });
}
