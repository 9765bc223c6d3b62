import { createMemoryStore } from '@harness-runtime/core';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { sealSecrets } from '../src/sealed-store.ts';

const [KEY, OTHER_KEY] = ['a', 'b'].map((letter) => letter.repeat(32));
const place = { collection: 'endpoints', id: 'main' };
const secret = { apiKey: 'sk-secret', name: 'half a pair: \ud800' };

test('a secret is stored as ciphertext and read back whole', async () => {
  const store = createMemoryStore();
  await (await sealSecrets(store, KEY)).saveDocument('acme', place, secret);
  expect(JSON.stringify(await store.getDocument('acme', place))).not.toContain('sk-secret');
  const reopened = await sealSecrets(store, KEY);
  expect(await reopened.getDocument('acme', place)).toEqual(secret);
  expect((await reopened.listDocuments('acme', 'endpoints', { limit: 10 })).values).toEqual([secret]);
});

test('another key is refused once the store holds a secret, and not before', async () => {
  const store = createMemoryStore();
  await sealSecrets(store, OTHER_KEY);
  await (await sealSecrets(store, KEY)).saveDocument('acme', place, secret);
  await expect(sealSecrets(store, OTHER_KEY)).rejects.toThrow('encrypted with another key');
  await expect(sealSecrets(store, 'short')).rejects.toThrow('at least 32 characters');
});

test("a document that is moved to another tenant's place does not open", async () => {
  const store = createMemoryStore();
  const sealed = await sealSecrets(store, KEY);
  await sealed.saveDocument('acme', place, secret);
  await store.saveDocument('rival', place, await store.getDocument('acme', place));
  await expect(sealed.getDocument('rival', place)).rejects.toThrow('unable to authenticate');
});

test('an update sees and gives plain values, stores ciphertext, and keeps its fence', async () => {
  const store = createMemoryStore();
  const writes = [vi.spyOn(store, 'updateDocument'), vi.spyOn(store, 'saveDocument')];
  const sealed = await sealSecrets(store, KEY);
  const fence = { lease: 'held' };
  await sealed.saveDocument('acme', place, secret, fence);
  const renamed = await sealed.updateDocument('acme', place, (saved) => ({ ...saved, name: 'new' }), fence);
  expect([renamed, await sealed.getDocument('acme', place)]).toEqual(
    Array(2).fill({ ...secret, name: 'new' }),
  );
  for (const { mock } of writes) expect(mock.lastCall[3]).toBe(fence);

  const stored = await store.getDocument('acme', place);
  expect(stored).not.toContain('sk-secret');
  await sealed.updateDocument('acme', place, (saved) => saved);
  expect(await store.getDocument('acme', place)).toBe(stored);
});

const profile = { collection: 'profiles', id: 'large' };

test('a document is read back whole, and a long text that it repeats is stored once', async () => {
  const store = createMemoryStore();
  const sealed = await sealSecrets(store, KEY);
  const text = fc.constantFrom('', 'short', 'a'.repeat(300), '語😀\n'.repeat(300));
  const tree = fc.dictionary(fc.string(), fc.oneof(text, fc.array(text), fc.jsonValue({ maxDepth: 1 })));
  const property = fc.asyncProperty(tree, async (value) => {
    await sealed.saveDocument('acme', profile, value);
    expect(JSON.stringify(await sealed.getDocument('acme', profile))).toBe(JSON.stringify(value));
  });
  await fc.assert(property, { seed: 16, numRuns: 50 });

  const file = '語x'.repeat(200_000);
  await sealed.saveDocument('acme', profile, { skills: [file], notes: { skills: [file] } });
  expect((await store.getDocument('acme', profile)).length).toBeLessThan(1.5 * Buffer.byteLength(file));
  expect((await sealed.getDocument('acme', profile)).notes.skills[0] === file).toBe(true);
});

test('updates of a profile that are prepared at once each build on the other', async () => {
  const sealed = await sealSecrets(createMemoryStore(), KEY);
  const add = (name) => sealed.updateDocument('acme', profile, (names = []) => [...names, name]);
  await Promise.all(['a', 'b', 'c'].map(add));
  expect((await sealed.getDocument('acme', profile)).toSorted()).toEqual(['a', 'b', 'c']);
});
