import { hasCode } from '@harness-runtime/util/internal';
import type { Services } from '../services.ts';
import { cancelExecution } from './control.ts';
import { deleteConversation } from './end-conversation.ts';
import { finishRemovalsOf } from './remove-bytes.ts';

const CANCELS_AT_ONCE = 100;
const DELETIONS_AT_ONCE = 10;

/** The core's part in erasing a tenant. Each method may be repeated, and stops soon after the signal aborts. */
export interface ConversationEraser {
  /** Ends all the tenant's work, and deletes its conversations with their files. */
  deleteAll(tenant: string, signal: AbortSignal): Promise<void>;
  /**
   * Removes the files that a crash or a failure left, and so must not overlap a clone or a fork of the tenant.
   * False if a provider still has a copy on another machine.
   */
  finish(tenant: string, signal: AbortSignal): Promise<boolean>;
}

export function createConversationEraser(services: Services, recovered: Promise<void>): ConversationEraser {
  const { store } = services;

  /** Newest first, so that ending a running execution does not start a queued one. */
  async function cancelAll(tenant: string, signal: AbortSignal): Promise<void> {
    const live = (await store.listUnfinished()).filter((each) => each.tenant === tenant).reverse();
    const data = { reason: 'The tenant is being erased.' };
    while (live.length > 0) {
      signal.throwIfAborted();
      await finishAll(
        live.splice(0, CANCELS_AT_ONCE).map(({ id }) => cancelExecution(store, tenant, id, data)),
      );
    }
  }

  return {
    async deleteAll(tenant, signal) {
      await recovered;
      await cancelAll(tenant, signal);
      for (;;) {
        const { conversations } = await store.listConversations(tenant, { limit: DELETIONS_AT_ONCE });
        if (conversations.length === 0) return;
        signal.throwIfAborted();
        await finishAll(conversations.map(({ id }) => deleteConversation(services, tenant, id)));
      }
    },
    finish: (tenant, signal) => finishRemovalsOf(services, tenant, signal),
  };
}

/** Leaves nothing running when it rejects. A record that retention or a request has deleted meanwhile is no failure. */
async function finishAll(work: Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(work))
    if (outcome.status === 'rejected' && !hasCode(outcome.reason, 'NOT_FOUND')) throw outcome.reason;
}
