import { createCipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { expect, onTestFinished, test } from 'vitest';
import { openBlobs } from '../src/blobs/open.ts';
import { COLLECTIONS } from '../src/collections.ts';
import { announceKeys } from '../src/encryption/key-holders.ts';
import { rotateKey } from '../src/encryption/rotate.ts';
import { openCatalogue } from '../src/environments/cache/catalogue.ts';
import { sealSecrets } from '../src/sealed-store.ts';
import { filesUnder, scratch } from './files-support.ts';

const keyOf = (number) => `key ${number} `.repeat(8);
const [OLD, NEW] = [keyOf(0), keyOf(1)];
const BOTH = { encryptionKey: OLD, newEncryptionKey: NEW };
const PLACE = { collection: 'endpoints', id: 'main' };
const BLOB = 'uploads/acme/file';

async function* bytesOf(text) {
  yield Buffer.from(text);
}

/** A SQLite store that passes for a shared one, so that it has blobs and checks the key at each write. */
async function newCluster() {
  const dataDir = scratch();
  const store = { ...(await openSqliteStore({ path: join(dataDir, 'harness.db') })), cluster: {} };
  onTestFinished(() => store.close());
  async function node(keys) {
    const documents = await sealSecrets(store, keys.encryptionKey, keys);
    const blobs = await openBlobs({ store, dataDir, ...keys });
    const read = async (name) => {
      const content = await blobs.get(name);
      return content && String(await buffer(content));
    };
    return { documents, blobs, read };
  }
  const first = await node({ encryptionKey: OLD });
  await first.documents.saveDocument('acme', PLACE, 'a secret');
  await first.blobs.put(BLOB, bytesOf('a file'));
  const rotate = (options = {}) => rotateKey({ store, dataDir, ...BOTH, ...options });
  return { dataDir, store, node, first, rotate };
}

test('every secret collection and every blob is under the new key alone, and no old ciphertext is left', async () => {
  const { dataDir, store, node, first, rotate } = await newCluster();
  const secret = Object.values(COLLECTIONS).filter((each) => each.secret);
  const places = secret.map(({ name }) => ({ collection: name, id: 'a\0\ud800' }));
  const value = { text: 'x'.repeat(9000) };
  for (const place of places) await first.documents.saveDocument(SYSTEM_TENANT, place, value);
  const sealed = await Promise.all(places.map((place) => store.getDocument(SYSTEM_TENANT, place)));
  await first.blobs.put('setup-cache/1', bytesOf('a result'));
  const results = [{ id: `${Date.now()}-1`, bytes: 0 }];
  await openCatalogue(store).update('acme', 1, (current) => ({ ...current, results }));

  expect(await rotate()).toEqual({
    documents: { rewritten: places.length + 1, damaged: [] },
    blobs: { rewritten: 2, damaged: [] },
    isErased: true,
  });
  const { documents, read } = await node({ encryptionKey: NEW });
  for (const place of places) expect(await documents.getDocument(SYSTEM_TENANT, place)).toEqual(value);
  expect([await read(BLOB), await read('setup-cache/1')]).toEqual(['a file', undefined]);
  expect((await openCatalogue(store).of('acme')).results).toEqual([]);
  const onDisk = ['harness.db', 'harness.db-wal'].map((name) => readFileSync(join(dataDir, name), 'latin1'));
  const pieces = sealed.flatMap((text) => [text.slice(3, 40), text.slice(-40)]);
  expect(pieces.filter((piece) => onDisk.join().includes(piece))).toEqual([]);
  await expect(node({ encryptionKey: OLD })).rejects.toThrow('encrypted with another key');
  expect(await rotate()).toBeUndefined();
});

test('cut off at any write, all still opens, and a second run finishes', async () => {
  const { store, node, rotate } = await newCluster();
  let cuts = 0;
  for (let isDone = false; !isDone; cuts++) {
    const keys = { encryptionKey: keyOf(cuts), newEncryptionKey: keyOf(cuts + 1) };
    let left = cuts;
    const dying = (name) => [
      name,
      (...given) => (left-- > 0 ? store[name](...given) : Promise.reject(new Error('Killed.'))),
    ];
    const writes = Object.fromEntries(['saveDocument', 'updateDocument', 'deleteDocument'].map(dying));
    isDone = await rotate({ ...keys, store: { ...store, ...writes } }).then(
      () => true,
      (error) => (error.message === 'Killed.' ? false : Promise.reject(error)),
    );
    if (cuts > 0 && !isDone)
      await expect(node({ encryptionKey: keyOf(cuts) })).rejects.toThrow('run `harness rotate-key`');
    for (const given of [keys, { encryptionKey: keys.newEncryptionKey }]) {
      const { documents, read } = await node(given);
      expect([await documents.getDocument('acme', PLACE), await read(BLOB)]).toEqual(['a secret', 'a file']);
      await rotate(keys);
    }
    expect((await store.listDocuments(SYSTEM_TENANT, 'blob-rewrites', { limit: 9 })).values).toEqual([]);
  }
  expect(cuts).toBeGreaterThan(6);
});

test('a wrong or short key, and a running node without the new one, are refused before anything changes', async () => {
  const { store, node, rotate } = await newCluster();
  const beforeWriting = () => expect.unreachable();
  await expect(rotate({ encryptionKey: keyOf(2), beforeWriting })).rejects.toThrow('another key');
  await expect(rotate({ newEncryptionKey: 'short', beforeWriting })).rejects.toThrow('at least 32');
  const running = await announceKeys({ store, encryptionKey: OLD });
  await expect(rotate()).rejects.toThrow(`(process ${process.pid})`);
  await node({ encryptionKey: OLD });
  await running.close();
  onTestFinished((await announceKeys({ store, ...BOTH })).close);
  expect(await rotate()).toMatchObject({ documents: { rewritten: 1 } });
});

test('writes that began before a rotation end under the new key, or are refused on a node without it', async () => {
  const { node, first: stale, rotate } = await newCluster();
  const both = await node(BOTH);
  await both.documents.saveDocument('early', PLACE, 'for every node');
  expect(await stale.documents.getDocument('early', PLACE)).toBe('for every node');
  const rotated = Promise.withResolvers();
  async function startPut({ blobs }, name) {
    const begun = Promise.withResolvers();
    async function* slow() {
      begun.resolve();
      yield* bytesOf(await rotated.promise);
    }
    const ended = blobs.put(name, slow()).catch((error) => error);
    await begun.promise;
    return { ended };
  }
  const puts = [await startPut(both, 'uploads/both'), await startPut(stale, 'uploads/stale')];
  await rotate();
  rotated.resolve('late');

  const refusal = { code: 'STORE_UNAVAILABLE', message: expect.stringContaining('this node lacks') };
  expect(await Promise.all(puts.map(({ ended }) => ended))).toMatchObject([undefined, refusal]);
  await both.documents.saveDocument('late', PLACE, 'late');
  for (const attempt of [
    () => stale.documents.saveDocument('late', PLACE, 'stale'),
    () => stale.documents.updateDocument('late', PLACE, () => 'stale'),
    () => stale.documents.getDocument('late', PLACE),
    () => stale.blobs.put('uploads/stale', bytesOf('stale')),
    () => stale.read(BLOB),
  ])
    await expect(attempt()).rejects.toMatchObject(refusal);
  const { documents, read } = await node({ encryptionKey: NEW });
  expect(await documents.getDocument('late', PLACE)).toBe('late');
  expect([await read('uploads/both'), await read('uploads/stale')]).toEqual(['late', undefined]);
});

test('a document that is changed, and a blob that is removed, while they are being rewritten stay so', async () => {
  const { dataDir, store, node, rotate } = await newCluster();
  const other = await node(BOTH);
  const path = join(dataDir, 'blobs', BLOB);
  const racing = {
    ...store,
    async updateDocument(tenant, place, ...rest) {
      if (tenant === 'acme') await other.documents.saveDocument(tenant, PLACE, 'newer');
      return store.updateDocument(tenant, place, ...rest);
    },
    async saveDocument(tenant, place, value) {
      await store.saveDocument(tenant, place, value);
      if (value.name !== BLOB) return;
      const read = readFileSync(path);
      await other.blobs.removeFolder(dirname(BLOB));
      // As if the rotation had read it before that.
      mkdirSync(dirname(path));
      writeFileSync(path, read);
    },
  };
  await rotate({ store: racing });
  expect([await other.documents.getDocument('acme', PLACE), await other.read(BLOB)]).toEqual([
    'newer',
    undefined,
  ]);
});

test('a blob that names no key is rotated, and what was damaged before is named and left', async () => {
  const { dataDir, store, node, rotate } = await newCluster();
  const header = Buffer.concat([Buffer.of(1), randomBytes(32)]);
  const derived = Buffer.from(hkdfSync('sha256', OLD, header, 'harness-runtime blobs', 44));
  const cipher = createCipheriv('aes-256-gcm', derived.subarray(0, 32), derived.subarray(32));
  const body = [cipher.setAAD(Buffer.from(BLOB)).update('of 0.1.0'), cipher.final(), cipher.getAuthTag()];
  for (const name of [BLOB, 'uploads/moved'])
    writeFileSync(join(dataDir, 'blobs', name), Buffer.concat([header, ...body]));
  await store.saveDocument('rival', PLACE, await store.getDocument('acme', PLACE));

  expect(await rotate()).toMatchObject({
    documents: { damaged: ['["rival","endpoints","main"]'] },
    blobs: { damaged: ['uploads/moved'] },
  });
  expect(await (await node({ encryptionKey: NEW })).read(BLOB)).toBe('of 0.1.0');
  expect(filesUnder(join(dataDir, 'blobs/uploads'))).toHaveLength(2);
});
