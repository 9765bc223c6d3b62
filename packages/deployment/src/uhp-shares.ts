import { hash, randomBytes } from 'node:crypto';
import type { Store } from '@harness-runtime/core';
import type { DocumentOf } from '@harness-runtime/core/internal';
import { COLLECTIONS } from './collections.ts';
import { recordsOf } from './records.ts';

// A share is a document of its tenant and one of the whole deployment. The second alone opens nothing, and nor do both
// once the conversation is deleted. The store can tie neither to the conversation, so `forgetShare` removes them.
const { uhpShares, uhpShareOwners, uhpShareTenants } = COLLECTIONS;

export type SharedSession = DocumentOf<typeof COLLECTIONS.uhpShareOwners>;

export async function findShare(store: Store, session: SharedSession): Promise<string | undefined> {
  return (await recordsOf(store, uhpShares, session.tenant).get(session.conversationId))?.id;
}

/** Gives the id of the session's share, which is made if there is none. Requests that overlap get the same. */
export async function publishShare(store: Store, session: SharedSession): Promise<string> {
  const existing = await findShare(store, session);
  if (existing) return existing;
  const id = `share_${randomBytes(32).toString('hex')}`;
  const owners = recordsOf(store, uhpShareOwners);
  await recordsOf(store, uhpShareTenants).save(session.conversationId, session.tenant);
  await owners.save(digestOf(id), session);
  const shares = recordsOf(store, uhpShares, session.tenant);
  const share = await shares.update(session.conversationId, (first) => first ?? { id });
  if (share.id !== id) await owners.remove(digestOf(id));
  return share.id;
}

/** Gives the id that no longer works, if there was one. */
export async function revokeShare(store: Store, session: SharedSession): Promise<string | undefined> {
  const id = await findShare(store, session);
  if (!id) return undefined;
  await recordsOf(store, uhpShares, session.tenant).remove(session.conversationId);
  await recordsOf(store, uhpShareOwners).remove(digestOf(id));
  return id;
}

/** For a conversation that has been deleted. */
export async function forgetShare(store: Store, conversationId: string): Promise<void> {
  const tenants = recordsOf(store, uhpShareTenants);
  const tenant = await tenants.get(conversationId);
  if (tenant === undefined) return;
  await revokeShare(store, { tenant, conversationId });
  await tenants.remove(conversationId);
}

export async function findSharedSession(store: Store, id: string): Promise<SharedSession | undefined> {
  const session = await recordsOf(store, uhpShareOwners).get(digestOf(id));
  if (!session || (await recordsOf(store, COLLECTIONS.erasing).get(session.tenant))) return undefined;
  return (await findShare(store, session)) === id ? session : undefined;
}

function digestOf(id: string): string {
  return hash('sha256', id);
}
