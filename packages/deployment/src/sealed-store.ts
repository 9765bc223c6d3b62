import { hkdfSync } from 'node:crypto';
import type { Store } from '@harness-runtime/core';
import type { Json } from '@harness-runtime/protocol';
import { LoopShare } from '@harness-runtime/server/internal';
import { override } from '@harness-runtime/util/internal';
import { COLLECTIONS, findCollection } from './collections.ts';
import { recordsOf } from './records.ts';
import { atOnce, inSteps, type Steps, seal, unseal } from './seal.ts';

const MIN_KEY_LENGTH = 32;

type Change = Parameters<Store['updateDocument']>[2];
type Changed = Record<'stored' | 'next' | 'sealed', Json | undefined>;

/**
 * The store, with the documents that hold secrets encrypted. A wrong key is refused here, before it could make
 * queued work fail or mix two keys in one store.
 */
export async function sealSecrets(
  store: Store,
  encryptionKey: string,
  shares = new LoopShare(),
): Promise<Store> {
  if (encryptionKey.length < MIN_KEY_LENGTH)
    throw new TypeError(`The encryption key must be random text of at least ${MIN_KEY_LENGTH} characters.`);
  const key = Buffer.from(hkdfSync('sha256', encryptionKey, '', 'harness-runtime documents', 32));
  const fingerprint = Buffer.from(
    hkdfSync('sha256', encryptionKey, '', 'harness-runtime check', 16),
  ).toString('hex');
  const keyChecks = recordsOf(store, COLLECTIONS.encryption);
  const recordKey = async (): Promise<void> =>
    assertSameKey(await keyChecks.update('check', (recorded) => recorded ?? fingerprint), fingerprint);
  const recorded = await keyChecks.get('check');
  assertSameKey(recorded ?? fingerprint, fingerprint);
  // Nodes must agree before any of them saves a secret.
  if (store.cluster && recorded === undefined) await recordKey();
  let isKeyRecorded = recorded !== undefined || store.cluster !== undefined;

  /** With the first secret and no sooner, so that a single machine's store with none opens under any key. */
  async function withKeyRecorded<Result>(write: () => Promise<Result>): Promise<Result> {
    const [, result] = await Promise.all([isKeyRecorded || recordKey(), write()]);
    isKeyRecorded = true;
    return result;
  }

  const opened = async (tenant: string, collection: string, value: Json): Promise<Json> =>
    findCollection(collection)?.secret
      ? inSteps(unseal(key, [tenant, collection], value), shares.of(tenant))
      : value;

  /** The steps of one update, from the document as it is stored to what replaces it. */
  function* changing(owner: string[], stored: Json | undefined, change: Change): Steps<Changed> {
    const current = stored === undefined ? undefined : yield* unseal(key, owner, stored);
    const next = change(current);
    if (next === current) return { stored, next, sealed: stored };
    return { stored, next, sealed: next === undefined ? undefined : yield* seal(key, owner, next) };
  }

  return override(store, {
    async saveDocument(tenant, place, value, fence) {
      if (!findCollection(place.collection)?.secret) return store.saveDocument(tenant, place, value, fence);
      const sealing = seal(key, [tenant, place.collection], value);
      const sealed = findCollection(place.collection)?.large
        ? await inSteps(sealing, shares.of(tenant))
        : atOnce(sealing);
      return withKeyRecorded(() => store.saveDocument(tenant, place, sealed, fence));
    },
    async updateDocument(tenant, place, change, fence) {
      if (!findCollection(place.collection)?.secret)
        return store.updateDocument(tenant, place, change, fence);
      const owner = [tenant, place.collection];
      // A commit cannot rest, so the work is done before it, and again in it only if another write came between.
      let changed = findCollection(place.collection)?.large
        ? await inSteps(changing(owner, await store.getDocument(tenant, place), change), shares.of(tenant))
        : undefined;
      const changeSealed = (stored: Json | undefined): Json | undefined => {
        if (!changed || changed.stored !== stored) changed = atOnce(changing(owner, stored, change));
        return changed.sealed;
      };
      await withKeyRecorded(() => store.updateDocument(tenant, place, changeSealed, fence));
      return changed?.next;
    },
    async getDocument(tenant, place) {
      const value = await store.getDocument(tenant, place);
      return value === undefined ? undefined : opened(tenant, place.collection, value);
    },
    async listDocuments(tenant, collection, query) {
      const page = await store.listDocuments(tenant, collection, query);
      const values: Json[] = [];
      for (const value of page.values) values.push(await opened(tenant, collection, value));
      return { ...page, values };
    },
  });
}

function assertSameKey(recorded: string, fingerprint: string): void {
  if (recorded === fingerprint) return;
  throw new Error(
    'The secrets in this store were encrypted with another key. Start it with the encryption key that it had.',
  );
}
