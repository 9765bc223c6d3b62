import type { Store } from '@harness-runtime/core';
import { CORE_COLLECTIONS, documentsOf } from '@harness-runtime/core/internal';
import { quoted } from '@harness-runtime/formats/internal';

/** Leaves room for later turns in a transcript. */
const MAX_IMPORT_LENGTH = 48_000;

/** Gives a new conversation a past, as a fork has. False, with nothing saved, if it would have to be cut for length. */
export async function importHistory(
  store: Store,
  tenant: string,
  conversationId: string,
  messages: readonly { role: 'user' | 'assistant'; text: string }[],
): Promise<boolean> {
  const turn = messages.map(({ role, text }) => quoted(role, text, MAX_IMPORT_LENGTH)).join('\n');
  if (turn.length > MAX_IMPORT_LENGTH) return false;
  const histories = documentsOf(store, CORE_COLLECTIONS.history, tenant);
  await histories.save(conversationId, { turns: [turn], complete: true }, { conversationId });
  return true;
}
