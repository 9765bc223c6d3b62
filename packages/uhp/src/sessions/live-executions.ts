import type { Store } from '@harness-runtime/core';
import { isTerminalState } from '@harness-runtime/protocol';

interface LiveExecutions {
  /** Of the newest execution, live or not. */
  latestId: string | undefined;
  liveIds: string[];
}

/** Newest first. It reads the store itself, since a cancel must not wait for its tenant's credit as a list does. */
export async function findLiveExecutions(
  store: Store,
  tenant: string,
  conversationId: string,
): Promise<LiveExecutions> {
  const found: LiveExecutions = { latestId: undefined, liveIds: [] };
  let cursor: string | undefined;
  do {
    const page = await store.listExecutions(tenant, { conversationId, cursor, limit: 1 });
    for (const { id, state, startedAt } of page.executions) {
      found.latestId ??= id;
      if (!isTerminalState(state)) found.liveIds.push(id);
      // Executions run in order, so all before one that has run are over.
      else if (startedAt) return found;
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return found;
}
