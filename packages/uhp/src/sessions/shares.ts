import { hash, randomBytes } from 'node:crypto';
import type { DocumentPlace, Store } from '@harness-runtime/core';
import { SYSTEM_TENANT } from '@harness-runtime/core/internal';

// A share is a document of its tenant. A link comes with no key, so a second document, of the whole deployment, says whose
// it is. That one alone opens nothing, and nor do both once the conversation is deleted.
const SHARES = 'uhp-shares';
const OWNERS = 'uhp-share-owners';

export type SharedSession = { tenant: string; conversationId: string };

type Share = { id: string };

export async function findShare(store: Store, session: SharedSession): Promise<string | undefined> {
  return ((await store.getDocument(session.tenant, sharePlaceOf(session))) as Share | undefined)?.id;
}

/** Gives the id of the session's share, which is made if there is none. Requests that overlap get the same. */
export async function publishShare(store: Store, session: SharedSession): Promise<string> {
  const existing = await findShare(store, session);
  if (existing) return existing;
  const id = `share_${randomBytes(32).toString('hex')}`;
  await store.saveDocument(SYSTEM_TENANT, ownerPlaceOf(id), session);
  const share = (await store.updateDocument(
    session.tenant,
    sharePlaceOf(session),
    (first) => first ?? { id },
  )) as Share;
  if (share.id !== id) await store.deleteDocument(SYSTEM_TENANT, ownerPlaceOf(id));
  return share.id;
}

/** Gives the id that no longer works, if there was one. */
export async function revokeShare(store: Store, session: SharedSession): Promise<string | undefined> {
  const id = await findShare(store, session);
  if (!id) return undefined;
  await store.deleteDocument(session.tenant, sharePlaceOf(session));
  await store.deleteDocument(SYSTEM_TENANT, ownerPlaceOf(id));
  return id;
}

export async function findSharedSession(store: Store, id: string): Promise<SharedSession | undefined> {
  const session = (await store.getDocument(SYSTEM_TENANT, ownerPlaceOf(id))) as SharedSession | undefined;
  return session && (await findShare(store, session)) === id ? session : undefined;
}

function sharePlaceOf({ conversationId }: SharedSession): DocumentPlace {
  return { collection: SHARES, id: conversationId };
}

function ownerPlaceOf(id: string): DocumentPlace {
  return { collection: OWNERS, id: hash('sha256', id) };
}
