import type { ServerResponse } from 'node:http';
import { ProtocolError, ROUTES } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import type { Role } from './roles.ts';

const { getReadiness, getMetrics } = DEPLOYMENT_ROUTES;
const WORKER_PATHS: string[] = [ROUTES.getHealth.path, getReadiness.path, getMetrics.path];

export interface RequestFilter {
  admit(request: Request, outgoing: ServerResponse, answer: () => Promise<Response>): Promise<Response>;
  /** Resolves when no request is being answered and none will be. Event streams, which resume, are not waited for. */
  close(): Promise<void>;
}

/** Which requests a node of this role lets through to the app. */
export function requestFilterOf(role: Role): RequestFilter {
  if (role === 'api') return apiFilter();
  return {
    async admit(request, _, answer) {
      if (role === 'all' || WORKER_PATHS.includes(new URL(request.url).pathname)) return answer();
      const message = `This node is a worker, which serves only ${WORKER_PATHS.join(', ')}. Call an API node.`;
      return problem(new ProtocolError('NOT_FOUND', message, { details: { role } }));
    },
    async close() {},
  };
}

function apiFilter(): RequestFilter {
  const inFlight = new Set<Promise<void>>();
  let state: 'open' | 'closing' | 'closed' = 'open';
  return {
    async admit(request, outgoing, answer) {
      if (
        state === 'closed' ||
        (state === 'closing' && new URL(request.url).pathname === getReadiness.path)
      ) {
        const message = 'This node is stopping, and did nothing. Send the request again.';
        const refusal = new ProtocolError('STORE_UNAVAILABLE', message, { details: { phase: 'stopping' } });
        return problem(refusal, { 'retry-after': '1', connection: 'close' });
      }
      const { promise: sent, resolve } = Promise.withResolvers<void>();
      inFlight.add(sent);
      void sent.then(() => inFlight.delete(sent));
      outgoing.once('close', resolve);
      const response = await answer();
      if (response.headers.get('content-type') === 'text/event-stream') resolve();
      if (state !== 'open') outgoing.shouldKeepAlive = false;
      return response;
    },
    async close() {
      // While a slow upload ends, whoever has not yet seen the readiness check fail is still served.
      state = 'closing';
      await Promise.all(inFlight);
      state = 'closed';
      await Promise.all(inFlight);
    },
  };
}

function problem(error: ProtocolError, headers: Record<string, string> = {}): Response {
  return Response.json(error, { status: error.status, headers: { 'cache-control': 'no-store', ...headers } });
}
