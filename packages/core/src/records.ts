import type { Conversation, Execution } from '@harness-runtime/protocol';
import { notFound } from './errors.ts';
import type { Store } from './store/store.ts';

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
