import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Conversation, Execution, ExecutionEvent } from '@harness-runtime/protocol';
import { notFound } from '../errors.ts';
import type { LogExtent, Store } from '../ports/store.ts';
import { MAX_PAGE_SIZE } from '../requests/limits.ts';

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

export async function requireExtent(store: Store, tenant: string, id: string): Promise<LogExtent> {
  const found = await (store.getLogExtent ? store.getLogExtent(tenant, id) : store.getExecution(tenant, id));
  if (!found) throw notFound('execution', id);
  return { state: found.state, lastSequence: found.lastSequence };
}

/** A log from its start, until it has reached `lastSequence`. */
export async function* pagesOf(
  store: Store,
  tenant: string,
  { id, lastSequence }: Pick<Execution, 'id' | 'lastSequence'>,
): AsyncGenerator<ExecutionEvent[]> {
  for (let cursor = 0; cursor < lastSequence; ) {
    // A long log must not hold up every other stream while it is read.
    if (cursor > 0) await nextTurn();
    const events = await store.readEvents(tenant, id, cursor, MAX_PAGE_SIZE);
    yield events.filter(({ sequence }) => sequence <= lastSequence);
    cursor = events.at(-1)?.sequence ?? lastSequence;
  }
}
