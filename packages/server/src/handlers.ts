import type { Caller, TenantRuntime } from '@harness-runtime/core';
import { type OperationId, ROUTES, type Route } from '@harness-runtime/protocol';
import type { ScopedRuntime } from './fair-share/scope.ts';

export interface Call {
  /** Acts for the caller. */
  runtime: ScopedRuntime;
  caller: Caller;
  /** Those of the route's path, decoded. */
  parameters: Record<string, string>;
  /** As they came, for a route that has them. Whoever uses them validates them. */
  query: unknown;
  body: unknown;
  request: Request;
  /** @internal Aborts when the caller's tenant is erased. Whatever may take long stops then. */
  revoked?: AbortSignal | undefined;
  /**
   * A reply of server-sent events, from frames that may come in parts. It sends keep-alive comments, takes frames only as fast as the
   * client does, and aborts the signal when the client leaves or its credential lapses.
   */
  stream(follow: (signal: AbortSignal) => AsyncIterable<string>): Response;
}

/** A route with what answers it. A `Response` is sent as it is, and any other result as JSON. */
export interface RouteHandler {
  route: Route;
  handle(call: Call): Promise<unknown>;
}

type Handler = (
  runtime: TenantRuntime,
  given: { id: string; actionId: string; ruleId: string; query: never; body: never },
) => Promise<unknown>;

const HANDLERS: Record<OperationId, Handler> = {
  getHealth: async () => ({ status: 'ok' }),
  getRuntime: (runtime) => runtime.getRuntime(),
  getCapabilities: (runtime) => runtime.getCapabilities(),
  getProvider: (runtime, { id }) => runtime.getProvider(id),
  createConversation: (runtime, { body }) => runtime.createConversation(body),
  listConversations: (runtime, { query }) => runtime.listConversations(query),
  getConversation: (runtime, { id }) => runtime.getConversation(id),
  updateConversation: (runtime, { id, body }) => runtime.updateConversation(id, body),
  rewindConversation: (runtime, { id, body }) => runtime.rewindConversation(id, body),
  listRules: (runtime, { id }) => runtime.listRules(id),
  deleteRule: (runtime, { id, ruleId }) => runtime.deleteRule(id, ruleId),
  deleteConversation: (runtime, { id }) => runtime.deleteConversation(id),
  forkConversation: (runtime, { id, body }) => runtime.forkConversation(id, body),
  startExecution: (runtime, { body }) => runtime.startExecution(body),
  listExecutions: (runtime, { query }) => runtime.listExecutions(query),
  getExecution: (runtime, { id }) => runtime.getExecution(id),
  cancelExecution: (runtime, { id, body }) => runtime.cancelExecution(id, body),
  steerExecution: (runtime, { id, body }) => runtime.steerExecution(id, body),
  listConversationEvents: (runtime, { id, query }) => runtime.listConversationEvents(id, query),
  listEvents: (runtime, { id, query }) => runtime.listEvents(id, query),
  listArtifacts: (runtime, { id, query }) => runtime.listArtifacts(id, query),
  listActions: (runtime, { query }) => runtime.listActions(query),
  respondToAction: (runtime, { id, actionId, body }) => runtime.respondToAction(id, actionId, body),
};

export const PORTABLE_HANDLERS: RouteHandler[] = Object.entries(HANDLERS).map(([operationId, handle]) => ({
  route: ROUTES[operationId as OperationId],
  handle: ({ runtime, parameters, query, body }) =>
    handle(runtime, { ...parameters, query, body } as Parameters<Handler>[1]),
}));
