import type { DocumentPlace, Fence, Store } from '../ports/store.ts';

/** One provider in one conversation. */
interface Owner {
  tenant: string;
  conversationId: string;
  providerId: string;
}

export async function getResumeToken(store: Store, owner: Owner): Promise<string | undefined> {
  return (await store.getDocument(owner.tenant, placeOf(owner))) as string | undefined;
}

export function saveResumeToken(store: Store, owner: Owner, token: string, fence?: Fence): Promise<void> {
  const { tenant, conversationId } = owner;
  return store.saveDocument(tenant, { ...placeOf(owner), conversationId }, token, fence);
}

function placeOf({ conversationId, providerId }: Owner): DocumentPlace {
  return { collection: 'resume-tokens', id: `${conversationId}/${providerId}` };
}
