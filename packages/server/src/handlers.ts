import type { TenantRuntime } from '@harness-runtime/core';
import type { OperationId } from '@harness-runtime/protocol';

/** The runtime validates bodies and queries itself, so they reach it as they came. */
export interface Call {
  runtime: TenantRuntime;
  id: string;
  actionId: string;
  query: never;
  body: never;
}

export type Handler = (call: Call) => Promise<unknown>;

export const HANDLERS: Record<Exclude<OperationId, 'forkConversation'>, Handler> = {
  getHealth: async () => ({ status: 'ok' }),
  getRuntime: ({ runtime }) => runtime.getRuntime(),
  getCapabilities: ({ runtime }) => runtime.getCapabilities(),
  getProvider: ({ runtime, id }) => runtime.getProvider(id),
  createConversation: ({ runtime, body }) => runtime.createConversation(body),
  listConversations: ({ runtime, query }) => runtime.listConversations(query),
  getConversation: ({ runtime, id }) => runtime.getConversation(id),
  deleteConversation: ({ runtime, id }) => runtime.deleteConversation(id),
  startExecution: ({ runtime, body }) => runtime.startExecution(body),
  listExecutions: ({ runtime, query }) => runtime.listExecutions(query),
  getExecution: ({ runtime, id }) => runtime.getExecution(id),
  cancelExecution: ({ runtime, id, body }) => runtime.cancelExecution(id, body),
  listEvents: ({ runtime, id, query }) => runtime.listEvents(id, query),
  listArtifacts: ({ runtime, id, query }) => runtime.listArtifacts(id, query),
  listActions: ({ runtime, query }) => runtime.listActions(query),
  respondToAction: ({ runtime, id, actionId, body }) => runtime.respondToAction(id, actionId, body),
};
