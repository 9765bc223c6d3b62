import type { Services } from '../services.ts';
import { markForRemoval, removeBytes } from './remove-bytes.ts';

const BATCH_SIZE = 10;
const LONGEST_PAUSE_MS = 60 * 60_000;

/** Deletes conversations that have been idle for `retentionMs`, now and then. The returned function stops it. */
export function startRetention(services: Services, retentionMs: number): () => Promise<void> {
  const { store, logger } = services;
  let stopped = false;
  let timer: NodeJS.Timeout | undefined;

  async function deleteExpired(): Promise<void> {
    while (!stopped) {
      const ids = await store.deleteIdleConversations(
        new Date(Math.max(0, Date.now() - retentionMs)).toISOString(),
        BATCH_SIZE,
      );
      await Promise.all(ids.map((id) => markForRemoval(services, id, null)));
      for (const conversationId of ids) {
        await removeBytes(services, conversationId).catch((err) =>
          logger.error({ err, conversationId }, 'could not remove files'),
        );
        logger.info({ conversationId }, 'conversation expired');
      }
      if (ids.length < BATCH_SIZE) return;
    }
  }

  async function sweep(): Promise<void> {
    await deleteExpired().catch((err) => logger.error({ err }, 'could not delete expired conversations'));
    if (stopped) return;
    timer = setTimeout(
      () => {
        sweeping = sweep();
      },
      Math.min(retentionMs, LONGEST_PAUSE_MS),
    ).unref();
  }

  let sweeping = sweep();
  return () => {
    stopped = true;
    clearTimeout(timer);
    return sweeping;
  };
}
