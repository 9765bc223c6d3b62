import type { EventData } from '@harness-runtime/protocol';
import type { DocumentPlace, Store } from './store/store.ts';

const MAX_NAMES = 10;

/** Keeps the names in the store, since the session may end by a crash, and the next turn may run on another node. */
export async function saveBackground(
  store: Store,
  tenant: string,
  conversationId: string,
  names: readonly string[],
): Promise<void> {
  const place = placeOf(conversationId);
  if (names.length === 0) await store.deleteDocument(tenant, place);
  else await store.saveDocument(tenant, { ...place, conversationId }, [...names]);
}

/** Gives the names that were saved last, and forgets them. */
export async function takeBackground(
  store: Store,
  tenant: string,
  conversationId: string,
): Promise<string[]> {
  const names = (await store.getDocument(tenant, placeOf(conversationId))) as string[] | undefined;
  if (names) await saveBackground(store, tenant, conversationId, []);
  return names ?? [];
}

export function stoppedNotices(names: readonly string[]): EventData<'notice'>[] {
  if (names.length === 0) return [];
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
  return [
    {
      code: 'BACKGROUND_STOPPED',
      message: `The harness was stopped, and with it the processes that it had left running in the background: ${names.slice(0, MAX_NAMES).join(', ')}${more}. Have the agent start again those that you need.`,
    },
  ];
}

function placeOf(conversationId: string): DocumentPlace {
  return { collection: 'background-processes', id: conversationId };
}
