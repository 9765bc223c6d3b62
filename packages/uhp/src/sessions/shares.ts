import { hash, randomBytes } from 'node:crypto';
import type { Store } from '@harness-runtime/core';
import { SYSTEM_TENANT } from '@harness-runtime/core/store';

// A share is a document of its conversation, so it goes with it however that is deleted. A link comes with no key, so
// a second document, of the whole deployment, says whose it is. That one alone opens nothing.
const SHARES = 'uhp-shares';
const OWNERS = 'uhp-share-owners';

export type SharedSession = { tenant: string; conversationId: string };

export async function findShare(
  store: Store,
  { tenant, conversationId }: SharedSession,
): Promise<string | undefined> {
  const share = await store.getDocument(tenant, { collection: SHARES, id: conversationId });
  return (share as { id: string } | undefined)?.id;
}

/** Gives the id of the session's share, which is made if there is none. */
export async function publishShare(store: Store, session: SharedSession): Promise<string> {
  const existing = await findShare(store, session);
  if (existing) return existing;
  const { tenant, conversationId } = session;
  const id = `share_${randomBytes(32).toString('hex')}`;
  await store.saveDocument(SYSTEM_TENANT, ownerPlaceOf(id), session);
  await store.saveDocument(tenant, { collection: SHARES, id: conversationId, conversationId }, { id });
  return id;
}

/** Gives the id that no longer works, if there was one. */
export async function revokeShare(store: Store, session: SharedSession): Promise<string | undefined> {
  const id = await findShare(store, session);
  if (!id) return undefined;
  await store.deleteDocument(session.tenant, { collection: SHARES, id: session.conversationId });
  await store.deleteDocument(SYSTEM_TENANT, ownerPlaceOf(id));
  return id;
}

export async function findSharedSession(store: Store, id: string): Promise<SharedSession | undefined> {
  const session = (await store.getDocument(SYSTEM_TENANT, ownerPlaceOf(id))) as SharedSession | undefined;
  return session && (await findShare(store, session)) === id ? session : undefined;
}

function ownerPlaceOf(id: string): { collection: string; id: string } {
  return { collection: OWNERS, id: hash('sha256', id) };
}
