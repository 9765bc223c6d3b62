import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import type { Store } from '@harness-runtime/core';
import { override, SYSTEM_TENANT } from '@harness-runtime/core/internal';
import type { Json } from '@harness-runtime/protocol';

/** Model keys, webhook secrets, and the headers and variables of MCP servers. */
const SECRET_COLLECTIONS = new Set(['endpoints', 'webhooks', 'profiles', 'extensions']);
const KEY_CHECK = { collection: 'encryption', id: 'check' };
const MIN_KEY_LENGTH = 32;
const CIPHER = 'aes-256-gcm';

/**
 * The store, with the documents that hold secrets encrypted. A wrong key is refused here, before it could make
 * queued work fail or mix two keys in one store.
 */
export async function sealSecrets(store: Store, encryptionKey: string): Promise<Store> {
  if (encryptionKey.length < MIN_KEY_LENGTH)
    throw new TypeError(`The encryption key must be random text of at least ${MIN_KEY_LENGTH} characters.`);
  const key = Buffer.from(hkdfSync('sha256', encryptionKey, '', 'harness-runtime documents', 32));
  const fingerprint = Buffer.from(
    hkdfSync('sha256', encryptionKey, '', 'harness-runtime check', 16),
  ).toString('hex');
  const recordKey = async (): Promise<void> =>
    assertSameKey(
      await store.updateDocument(SYSTEM_TENANT, KEY_CHECK, (recorded) => recorded ?? fingerprint),
      fingerprint,
    );
  const recorded = await store.getDocument(SYSTEM_TENANT, KEY_CHECK);
  assertSameKey(recorded ?? fingerprint, fingerprint);
  // Nodes must agree before any of them saves a secret.
  if (store.queue && recorded === undefined) await recordKey();
  let isKeyRecorded = recorded !== undefined || store.queue !== undefined;

  /** With the first secret and no sooner, so that a single machine's store with none opens under any key. */
  async function withKeyRecorded<Result>(write: () => Promise<Result>): Promise<Result> {
    const [, result] = await Promise.all([isKeyRecorded || recordKey(), write()]);
    isKeyRecorded = true;
    return result;
  }

  const opened = (tenant: string, collection: string, value: Json): Json =>
    SECRET_COLLECTIONS.has(collection) ? unseal(key, [tenant, collection], value as string) : value;

  return override(store, {
    saveDocument(tenant, place, value, fence) {
      if (!SECRET_COLLECTIONS.has(place.collection)) return store.saveDocument(tenant, place, value, fence);
      const sealed = seal(key, [tenant, place.collection], value);
      return withKeyRecorded(() => store.saveDocument(tenant, place, sealed, fence));
    },
    async updateDocument(tenant, place, change, fence) {
      if (!SECRET_COLLECTIONS.has(place.collection))
        return store.updateDocument(tenant, place, change, fence);
      let next: Json | undefined;
      const changeSealed = (sealed: Json | undefined): Json | undefined => {
        const current = sealed === undefined ? undefined : opened(tenant, place.collection, sealed);
        next = change(current);
        if (next === current) return sealed;
        return next === undefined ? undefined : seal(key, [tenant, place.collection], next);
      };
      await withKeyRecorded(() => store.updateDocument(tenant, place, changeSealed, fence));
      return next;
    },
    async getDocument(tenant, place) {
      const value = await store.getDocument(tenant, place);
      return value === undefined ? undefined : opened(tenant, place.collection, value);
    },
    async listDocuments(tenant, collection, query) {
      const page = await store.listDocuments(tenant, collection, query);
      return { ...page, values: page.values.map((value) => opened(tenant, collection, value)) };
    },
  });
}

function assertSameKey(recorded: Json | undefined, fingerprint: string): void {
  if (recorded === fingerprint) return;
  throw new Error(
    'The secrets in this store were encrypted with another key. Start it with the encryption key that it had.',
  );
}

/** `owner` is bound to the text, so a document that is moved to another tenant does not open. */
function seal(key: Buffer, owner: string[], value: Json): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(JSON.stringify(owner)));
  const text = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
  return ['v1', ...[nonce, cipher.getAuthTag(), text].map((part) => part.toString('base64'))].join('.');
}

function unseal(key: Buffer, owner: string[], sealed: string): Json {
  const [, nonce = '', tag = '', text = ''] = sealed.split('.');
  const decipher = createDecipheriv(CIPHER, key, Buffer.from(nonce, 'base64'), { authTagLength: 16 })
    .setAAD(Buffer.from(JSON.stringify(owner)))
    .setAuthTag(Buffer.from(tag, 'base64'));
  return JSON.parse(Buffer.concat([decipher.update(text, 'base64'), decipher.final()]).toString());
}
