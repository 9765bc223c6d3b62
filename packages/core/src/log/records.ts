import type { Conversation, Execution } from '@harness-runtime/protocol';
import { notFound } from '../errors.ts';
import type { LogExtent, Store } from '../ports/store.ts';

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
