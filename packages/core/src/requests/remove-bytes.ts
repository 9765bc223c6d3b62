import { CORE_COLLECTIONS, type DocumentOf, documentsOf } from '../ports/collections.ts';
import { SYSTEM_TENANT } from '../ports/store.ts';
import { deleteCopies } from '../run/copies-elsewhere.ts';
import type { Services } from '../services.ts';
import { MAX_PAGE_SIZE } from './limits.ts';

const { tombstones } = CORE_COLLECTIONS;

/** Longer than any clone or deletion takes. A younger tombstone may be another node's work in progress. */
const ABANDONED_AFTER_MS = 60 * 60_000;

/** Before the records go, with their tenant; or directly after, without. */
export function markForRemoval({ store }: Services, id: string, tenant: string | null): Promise<void> {
  return documentsOf(store, tombstones).save(id, { id, tenant, markedAt: Date.now() });
}

export async function unmark({ store }: Services, id: string): Promise<void> {
  await documentsOf(store, tombstones).remove(id);
}

/** On whichever node it is warm. */
export async function endHarness({ sessions, store }: Services, id: string): Promise<void> {
  await Promise.all([sessions.close(id), store.cluster?.evict(id)]);
}

/** For a conversation that the store does not have. */
export async function removeBytes(services: Services, id: string): Promise<void> {
  await endHarness(services, id);
  await services.files?.removeConversation(id);
  await services.host.removeConversation(id);
  for (const observer of services.observers) await observer.conversationRemoved?.(id);
  if (await deleteCopies(services, id)) await unmark(services, id);
}

/** Completes the deletions that an earlier server began or that failed, now and each hour. The result stops it. */
export function startFinishingRemovals(services: Services): () => Promise<void> {
  const { store, logger } = services;
  const finish = (leastAgeMs: number): Promise<void> =>
    finishRemovals(services, leastAgeMs).catch((err) => logger.error({ err }, 'could not finish a deletion'));
  let finishing = finish(store.cluster ? ABANDONED_AFTER_MS : -Infinity);
  const timer = setInterval(() => {
    finishing = finishing.then(() => finish(ABANDONED_AFTER_MS));
  }, ABANDONED_AFTER_MS).unref();
  return () => {
    clearInterval(timer);
    return finishing;
  };
}

/** Whatever their age, since the tenant has nothing in progress. False if one is left, for a copy on another machine. */
export async function finishRemovalsOf(
  services: Services,
  tenant: string,
  signal: AbortSignal,
): Promise<boolean> {
  const { store } = services;
  let isAnyLeft = false;
  let cursor: string | undefined;
  do {
    const page = await store.listDocuments(SYSTEM_TENANT, tombstones.name, { cursor, limit: MAX_PAGE_SIZE });
    for (const { id, tenant: owner } of page.values as DocumentOf<typeof tombstones>[]) {
      // Retention does not say whose a conversation was.
      if (owner !== tenant && owner !== null) continue;
      signal.throwIfAborted();
      await removeBytes(services, id);
      isAnyLeft ||= owner !== null && (await documentsOf(store, tombstones).get(id)) !== undefined;
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return !isAnyLeft;
}

async function finishRemovals(services: Services, leastAgeMs: number): Promise<void> {
  const { store } = services;
  const { values } = await store.listDocuments(SYSTEM_TENANT, tombstones.name, { limit: MAX_PAGE_SIZE });
  for (const { id, tenant, markedAt } of values as DocumentOf<typeof tombstones>[]) {
    if (Date.now() - markedAt < leastAgeMs) continue;
    const stillExists = tenant !== null && (await store.getConversation(tenant, id));
    await (stillExists ? unmark(services, id) : removeBytes(services, id));
  }
}
