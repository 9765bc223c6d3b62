import {
  type Action,
  type ActionResponse,
  type CancelExecutionRequest,
  type Conversation,
  type Execution,
  isTerminalState,
  ProtocolError,
} from '@harness-runtime/protocol';
import { checkResponse } from './answers.ts';
import { canonicalJson } from './canonical-json.ts';
import { hasCode, notFound } from './errors.ts';
import { MAX_PAGE_SIZE } from './limits.ts';
import { endHarness, markForRemoval, removeBytes } from './remove-bytes.ts';
import type { Services } from './services.ts';
import type { Store } from './store/store.ts';
import { clip } from './text.ts';

// Each of these appends to the log, and whoever runs the execution reacts. INVALID_STATE from the store means that
// another writer came first, so they look again.

export async function requireConversation(store: Store, tenant: string, id: string): Promise<Conversation> {
  const conversation = await store.getConversation(tenant, id);
  if (!conversation) throw notFound('conversation', id);
  return conversation;
}

export async function requireExecution(store: Store, tenant: string, id: string): Promise<Execution> {
  const execution = await store.getExecution(tenant, id);
  if (!execution) throw notFound('execution', id);
  return execution;
}

export async function cancelExecution(
  store: Store,
  tenant: string,
  id: string,
  data: CancelExecutionRequest,
): Promise<Execution> {
  for (;;) {
    const execution = await requireExecution(store, tenant, id);
    if (isTerminalState(execution.state) || execution.state === 'cancelling') return execution;
    const appended = await (execution.state === 'queued'
      ? store.append(tenant, id, [{ type: 'run.cancelled', data }], { ifState: 'queued' })
      : store.append(tenant, id, [{ type: 'run.cancelling', data }])
    ).catch(ignoreLostRace);
    if (appended) return appended;
  }
}

export async function respondToAction(
  store: Store,
  tenant: string,
  id: string,
  actionId: string,
  response: ActionResponse,
): Promise<Execution> {
  for (;;) {
    const action = await store.getAction(tenant, actionId);
    const execution = await requireExecution(store, tenant, id);
    if (action?.executionId !== id) {
      const message = `Execution ${id} has no action with the id ${JSON.stringify(clip(String(actionId), 128))}.`;
      throw new ProtocolError('ACTION_NOT_FOUND', message);
    }
    checkResponse(action, response);
    if (action.state !== 'pending') {
      if (action.response && canonicalJson(action.response) === canonicalJson(response)) return execution;
      throw alreadyResolved(action);
    }
    const appended = await store
      .append(tenant, id, [{ type: 'action.responded', data: { actionId, ...response } }])
      .catch(ignoreLostRace);
    if (appended) return appended;
  }
}

export async function deleteConversation(services: Services, tenant: string, id: string): Promise<void> {
  const { store } = services;
  await requireConversation(store, tenant, id);
  await markForRemoval(services, id, tenant);
  for (;;) {
    try {
      await store.deleteConversation(tenant, id);
      break;
    } catch (error) {
      ignoreLostRace(error);
      await endExecutions(services, tenant, id, 'The conversation was deleted.');
    }
  }
  await removeBytes(services, id);
}

export async function killConversation(
  services: Services,
  tenant: string,
  id: string,
  { reason = 'The conversation was killed.' }: CancelExecutionRequest,
): Promise<string[]> {
  await requireConversation(services.store, tenant, id);
  const cancelled: string[] = [];
  // One that was submitted meanwhile is cancelled too, or it would lose its harness mid-turn and fail.
  for (;;) {
    const ended = await endExecutions(services, tenant, id, reason);
    if (ended.length === 0) break;
    cancelled.unshift(...ended);
  }
  await endHarness(services, id);
  return cancelled;
}

/** Newest first, so that ending the running execution does not start a queued one. Gives those that it cancelled. */
async function endExecutions(
  { store, reader }: Services,
  tenant: string,
  conversationId: string,
  reason: string,
): Promise<string[]> {
  const cancelled: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await store.listExecutions(tenant, { conversationId, cursor, limit: MAX_PAGE_SIZE });
    for (const { id } of page.executions.filter(({ state }) => !isTerminalState(state))) {
      const { lastSequence, state } = await cancelExecution(store, tenant, id, { reason });
      if (state === 'cancelling' || state === 'cancelled') cancelled.push(id);
      for await (const _ of reader.follow(tenant, id, { after: lastSequence }));
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return cancelled;
}

function alreadyResolved({ id, state }: Action): ProtocolError {
  const what =
    state === 'withdrawn' ? 'was withdrawn and takes no answer' : 'has already been given another answer';
  return new ProtocolError('ACTION_ALREADY_RESOLVED', `Action ${id} ${what}.`, { details: { state } });
}

function ignoreLostRace(error: unknown): undefined {
  if (!hasCode(error, 'INVALID_STATE')) throw error;
}
