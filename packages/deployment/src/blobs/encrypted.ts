import type { Store } from '@harness-runtime/core';
import { isRotating, type Key, type KeyOptions, Keyring, lacksNewKey } from '../encryption/keyring.ts';
import { BLOB_FOLDERS, type BlobStore, type Bytes } from './blob-store.ts';
import { namesKey, sealBlob, unsealBlob } from './cipher.ts';
import { createRewrites } from './rewrites.ts';

export interface EncryptedBlobs extends BlobStore {
  /** False for a blob that is absent. */
  isUnderOtherKey(name: string, key: Key): Promise<boolean>;
  /** Puts a blob under the current key. False if it is absent. */
  rewrite(name: string): Promise<boolean>;
}

/** Writes under the key that the store names, and reads under either of this node's. */
export async function encrypted(blobs: BlobStore, store: Store, keys: KeyOptions): Promise<EncryptedBlobs> {
  const keyring = new Keyring(store, keys);
  const rewrites = createRewrites(store);
  // A rotation leaves no blob that does not name its key.
  const oldest = keyring.oldestKey(await keyring.readRecord());

  async function keyFor(fingerprint: string | undefined): Promise<Key | undefined> {
    const key = fingerprint === undefined ? oldest : keyring.find(fingerprint);
    // Throws if it is this node that is out of date, and not the blob that is damaged.
    if (!key) await keyring.current();
    return key;
  }

  async function get(name: string): Promise<Bytes | undefined> {
    const content = await blobs.get(name);
    return content && unsealBlob(keyFor, name, content);
  }

  async function rewrite(name: string): Promise<boolean> {
    const key = await keyring.current();
    const absent = new Error(`The blob ${name} is absent.`);
    // Opened only once it is read, so that a write which fails before then leaves nothing open.
    async function* content(): Bytes {
      yield* (await get(name)) ?? (await Promise.reject(absent));
    }
    return blobs.put(name, sealBlob(key, name, content())).then(
      () => true,
      (error) => (error === absent ? false : Promise.reject(error)),
    );
  }

  async function removing(path: string, remove: (path: string) => Promise<void>): Promise<void> {
    await remove(path);
    if (!isRotating(await keyring.readRecord())) return;
    await rewrites.noteRemoval(path);
    await remove(path);
  }

  return {
    ...blobs,
    get,
    rewrite,
    remove: (name) => removing(name, blobs.remove),
    removeFolder: (folder) => removing(folder, blobs.removeFolder),
    async put(name, content) {
      if (!BLOB_FOLDERS.some((folder) => name.startsWith(`${folder}/`)))
        throw new TypeError(`${name} is in none of BLOB_FOLDERS, so a change of key would miss it.`);
      const key = await keyring.current();
      await blobs.put(name, sealBlob(key, name, content));
      // A rotation that began meanwhile may have listed the blobs before this one appeared.
      const now = keyring.writingKey(await keyring.readRecord());
      if (now === key) return;
      if (now) return void (await rewrite(name));
      await removing(name, blobs.remove);
      throw lacksNewKey();
    },
    async isUnderOtherKey(name, key) {
      const content = await blobs.get(name);
      return content !== undefined && !(await namesKey(content, key));
    },
  };
}
