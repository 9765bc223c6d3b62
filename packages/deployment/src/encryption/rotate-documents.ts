import type { Store } from '@harness-runtime/core';
import type { AllDocuments } from '@harness-runtime/core/internal';
import { type Json, ProtocolError } from '@harness-runtime/protocol';
import { findCollection } from '../collections.ts';
import { atOnce, seal, unseal } from '../seal.ts';
import type { Key } from './keyring.ts';
import type { Progress, Tally } from './tally.ts';

type Keys = Record<'from' | 'to', Key>;

/** Seals each secret document under the new key. One that a node writes or deletes meanwhile stays as that left it. */
export async function rotateDocuments(
  store: Store,
  allDocuments: AllDocuments,
  keys: Keys,
  onProgress: (progress: Progress) => void,
): Promise<Tally> {
  const tally: Tally = { rewritten: 0, damaged: [] };
  let done = 0;
  for await (const { tenant, ...place } of allDocuments.places()) {
    if (!findCollection(place.collection)?.secret) continue;
    const owner = [tenant, place.collection];
    const stored = await store.getDocument(tenant, place);
    // Outside the commit, which would hold the document's lock meanwhile. What replaces it is under the new key.
    const sealed = stored === undefined ? stored : resealed(keys, owner, stored);
    if (sealed !== stored) {
      if (sealed === undefined) tally.damaged.push(JSON.stringify([...owner, place.id]));
      else {
        const replace = (current: Json | undefined): Json | undefined =>
          current === stored ? sealed : current;
        if ((await store.updateDocument(tenant, place, replace).catch(unlessDeleted)) === sealed)
          tally.rewritten++;
      }
    }
    onProgress({ done: ++done });
  }
  return tally;
}

/** The same text if that is under the new key already, and `undefined` if it is under neither. */
function resealed({ from, to }: Keys, owner: string[], stored: Json): Json | undefined {
  function openedWith({ forDocuments }: Key): Json | undefined {
    try {
      return atOnce(unseal([forDocuments], owner, stored));
    } catch {
      return undefined;
    }
  }
  const value = openedWith(from);
  if (value !== undefined) return atOnce(seal(to.forDocuments, owner, value));
  return openedWith(to) === undefined ? undefined : stored;
}

function unlessDeleted(error: unknown): undefined {
  if (!(error instanceof ProtocolError && error.code === 'NOT_FOUND')) throw error;
}
