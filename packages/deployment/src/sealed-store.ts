import type { Store } from '@harness-runtime/core';
import { type Json, ProtocolError } from '@harness-runtime/protocol';
import { LoopShare } from '@harness-runtime/server/internal';
import { override } from '@harness-runtime/util/internal';
import { findCollection } from './collections.ts';
import { assertLongEnough, KEY_RECORD, type Key, Keyring } from './encryption/keyring.ts';
import { atOnce, inSteps, type Steps, seal, unseal } from './seal.ts';

type Change = Parameters<Store['updateDocument']>[2];
type Fence = Parameters<Store['updateDocument']>[3];
type Changed = Record<'stored' | 'next' | 'sealed', Json | undefined>;

/**
 * The store, with the documents that hold secrets encrypted. A wrong key is refused here, before it could make
 * queued work fail or mix two keys in one store.
 */
export async function sealSecrets(
  store: Store,
  encryptionKey: string,
  {
    newEncryptionKey,
    shares = new LoopShare(),
  }: { newEncryptionKey?: string | undefined; shares?: LoopShare } = {},
): Promise<Store> {
  assertLongEnough({ encryptionKey, newEncryptionKey });
  const keyring = new Keyring(store, { encryptionKey, newEncryptionKey });
  const recordKey = async (): Promise<void> =>
    keyring.assertOpens(await keyring.updateRecord((record) => record ?? keyring.keys[0].fingerprint));
  const recorded = await keyring.readRecord();
  keyring.assertOpens(recorded);
  // Nodes must agree before any of them saves a secret.
  if (store.cluster && recorded === undefined) await recordKey();
  let isKeyRecorded = recorded !== undefined || store.cluster !== undefined;
  let current = await keyring.current();

  /** With the first secret and no sooner, so that a single machine's store with none opens under any key. */
  async function withKeyRecorded<Result>(write: () => Promise<Result>): Promise<Result> {
    const [, result] = await Promise.all([isKeyRecorded || recordKey(), write()]);
    isKeyRecorded = true;
    return result;
  }

  /** A rotation may begin while nodes run, so the commit itself checks that the key is still the one to write with. */
  async function underCurrentKey<Result>(
    fence: Fence,
    write: (key: Key, fence: Fence) => Promise<Result>,
  ): Promise<Result> {
    const key = current;
    if (!store.cluster) return write(key, fence);
    function check(record: Json | undefined): void {
      if (keyring.writingKey(record as string | undefined) !== key)
        throw new ProtocolError('INVALID_STATE', 'The encryption key has changed.');
    }
    try {
      return await write(key, { ...fence, guard: { ...KEY_RECORD, check } });
    } catch (error) {
      if (error instanceof ProtocolError && error.code !== 'INVALID_STATE') throw error;
      current = await keyring.current();
      if (current === key) throw error;
      return underCurrentKey(fence, write);
    }
  }

  const unsealing = (owner: string[], stored: Json): Steps<Json> =>
    unseal(
      [current, ...keyring.keys.filter((key) => key !== current)].map((key) => key.forDocuments),
      owner,
      stored,
    );

  async function opened(tenant: string, collection: string, value: Json): Promise<Json> {
    if (!findCollection(collection)?.secret) return value;
    return inSteps(unsealing([tenant, collection], value), shares.of(tenant)).catch(async (error) => {
      // Throws if it is this node that is out of date, and not the document that is damaged.
      await keyring.current();
      throw error;
    });
  }

  /** The steps of one update, from the document as it is stored to what replaces it. */
  function* changing(key: Key, owner: string[], stored: Json | undefined, change: Change): Steps<Changed> {
    const value = stored === undefined ? undefined : yield* unsealing(owner, stored);
    const next = change(value);
    if (next === value) return { stored, next, sealed: stored };
    return {
      stored,
      next,
      sealed: next === undefined ? undefined : yield* seal(key.forDocuments, owner, next),
    };
  }

  return override(store, {
    async saveDocument(tenant, place, value, given) {
      if (!findCollection(place.collection)?.secret) return store.saveDocument(tenant, place, value, given);
      return underCurrentKey(given, async (key, fence) => {
        const sealing = seal(key.forDocuments, [tenant, place.collection], value);
        const sealed = findCollection(place.collection)?.large
          ? await inSteps(sealing, shares.of(tenant))
          : atOnce(sealing);
        return withKeyRecorded(() => store.saveDocument(tenant, place, sealed, fence));
      });
    },
    async updateDocument(tenant, place, change, given) {
      if (!findCollection(place.collection)?.secret)
        return store.updateDocument(tenant, place, change, given);
      return underCurrentKey(given, async (key, fence) => {
        const from = (stored: Json | undefined): Steps<Changed> =>
          changing(key, [tenant, place.collection], stored, change);
        // A commit cannot rest, so the work is done before it, and again in it only if another write came between.
        let changed = findCollection(place.collection)?.large
          ? await inSteps(from(await store.getDocument(tenant, place)), shares.of(tenant))
          : undefined;
        const changeSealed = (stored: Json | undefined): Json | undefined => {
          if (!changed || changed.stored !== stored) changed = atOnce(from(stored));
          return changed.sealed;
        };
        await withKeyRecorded(() => store.updateDocument(tenant, place, changeSealed, fence));
        return changed?.next;
      });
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
