import type { EventData } from '@harness-runtime/protocol';
import type { DocumentPlace, Store } from '../ports/store.ts';

const MAX_NAMES = 10;

/** What ends with a session. */
export interface Background {
  names: readonly string[];
  /** The message of the limit that ended it between turns. */
  cause?: string | undefined;
}

/** Keeps it in the store, since the session may end by a crash, and the next turn may run on another node. */
export async function saveBackground(
  store: Store,
  tenant: string,
  conversationId: string,
  { names, cause }: Background,
): Promise<void> {
  const place = placeOf(conversationId);
  if (names.length === 0 && !cause) await store.deleteDocument(tenant, place);
  else
    await store.saveDocument(
      tenant,
      { ...place, conversationId },
      cause ? { names: [...names], cause } : [...names],
    );
}

/** Gives what was saved last, and forgets it. */
export async function takeBackground(
  store: Store,
  tenant: string,
  conversationId: string,
): Promise<Background> {
  const saved = (await store.getDocument(tenant, placeOf(conversationId))) as
    | string[]
    | Background
    | undefined;
  if (saved) await saveBackground(store, tenant, conversationId, { names: [] });
  return Array.isArray(saved) ? { names: saved } : (saved ?? { names: [] });
}

export function stoppedNotices({ names, cause }: Background): EventData<'notice'>[] {
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
  const loss =
    names.length > 0 &&
    `The harness was stopped, and with it the processes that it had left running in the background: ${names.slice(0, MAX_NAMES).join(', ')}${more}. Have the agent start again those that you need.`;
  const message = [cause && `This happened after the last turn: ${cause}`, loss].filter(Boolean).join(' ');
  return message ? [{ code: 'BACKGROUND_STOPPED', message }] : [];
}

function placeOf(conversationId: string): DocumentPlace {
  return { collection: 'background-processes', id: conversationId };
}
