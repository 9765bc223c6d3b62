import { CORE_COLLECTIONS, documentsOf } from '../ports/collections.ts';
import type { Store } from '../ports/store.ts';

/** One provider in one conversation. */
interface Owner {
  tenant: string;
  conversationId: string;
  providerId: string;
}

export function getResumeToken(store: Store, owner: Owner): Promise<string | undefined> {
  return documentsOf(store, CORE_COLLECTIONS.resumeTokens, owner.tenant).get(idOf(owner));
}

export function saveResumeToken(store: Store, owner: Owner, token: string, lease?: string): Promise<void> {
  const { tenant, conversationId } = owner;
  return documentsOf(store, CORE_COLLECTIONS.resumeTokens, tenant).save(idOf(owner), token, {
    conversationId,
    lease,
  });
}

function idOf({ conversationId, providerId }: Owner): string {
  return `${conversationId}/${providerId}`;
}
