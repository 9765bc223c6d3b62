import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import type { Store } from '@harness-runtime/core';
import { SYSTEM_TENANT } from '@harness-runtime/core/store';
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
  const expected = await store.getDocument(SYSTEM_TENANT, KEY_CHECK);
  if (expected !== undefined && expected !== fingerprint) {
    throw new Error(
      'The secrets in this store were encrypted with another key. Start it with the encryption key that it had.',
    );
  }
  let isKeyRecorded = expected !== undefined;

  const opened = (tenant: string, collection: string, value: Json): Json =>
    SECRET_COLLECTIONS.has(collection) ? unseal(key, [tenant, collection], value as string) : value;

  return {
    ...store,
    async saveDocument(tenant, place, value) {
      if (!SECRET_COLLECTIONS.has(place.collection)) return store.saveDocument(tenant, place, value);
      // With the first secret and no sooner, so that a store with none opens under any key.
      await Promise.all([
        isKeyRecorded || store.saveDocument(SYSTEM_TENANT, KEY_CHECK, fingerprint),
        store.saveDocument(tenant, place, seal(key, [tenant, place.collection], value)),
      ]);
      isKeyRecorded = true;
    },
    async getDocument(tenant, place) {
      const value = await store.getDocument(tenant, place);
      return value === undefined ? undefined : opened(tenant, place.collection, value);
    },
    async listDocuments(tenant, collection, query) {
      const page = await store.listDocuments(tenant, collection, query);
      return { ...page, values: page.values.map((value) => opened(tenant, collection, value)) };
    },
  };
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
