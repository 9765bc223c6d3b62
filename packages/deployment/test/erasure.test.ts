import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createMemoryStore } from '@harness-runtime/core';
import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { expect, onTestFinished, test, vi } from 'vitest';
import { COLLECTIONS } from '../src/collections.ts';
import { joinRounds } from '../src/erasure/rounds.ts';
import { ERASURE_RULES, sharedDocumentsOf } from '../src/erasure/shared-documents.ts';
import { farProvider } from './erasure-server.ts';
import { ASKS, erase, newTenant, patiently, serve, startPeer, untilErased } from './erasure-support.ts';
import { scratch } from './files-support.ts';

/** A store whose erasures stop short of their last step until `release` is called. */
function heldStore() {
  const store = createMemoryStore();
  const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
  async function eraseTenant(...given) {
    reached.resolve();
    await released.promise;
    return store.eraseTenant(...given);
  }
  return { store: { ...store, eraseTenant }, reached: reached.promise, release: released.resolve };
}

const statusOf = (call) =>
  call.then(
    () => 200,
    ({ status }) => status,
  );

test('a tenant can do nothing from the acceptance on, and its id starts empty afterwards', async () => {
  const { store, reached, release } = heldStore();
  const authenticate = (request) => request.headers.get('authorization').slice('Bearer '.length);
  const server = await serve({ store, authenticate });
  const { admin, as, send } = server;
  const acme = await newTenant(server, 'acme');
  const { conversationId } = await acme.start(ASKS);
  const { token } = await as('acme').createToken(conversationId, { scopes: ['read'], ttlSeconds: 600 });
  const events = `GET /v1/conversations/${conversationId}/events`;
  const stream = await send(acme.secret, events, undefined, { accept: 'text/event-stream' });
  const body = new TransformStream();
  const heldBack = send('acme', 'PUT /v1/profiles/late', body.readable);
  await acme.client.saveProfile('early', { providerId: 'mock' });

  const first = admin.eraseTenant('acme');
  await Promise.all([reached, stream.text()]);
  const second = admin.eraseTenant('acme');
  const refusals = [
    ...[acme.secret, 'acme'].map((key) => as(key).listProfiles()),
    as(token).getConversation(conversationId),
    server.runtime.forTenant('acme').createConversation(),
    admin.createKey({ tenant: 'acme', name: 'new' }),
    admin.saveTenant('acme', {}),
    as('acme-2').listProfiles(),
  ];
  expect(await Promise.all(refusals.map(statusOf))).toEqual([401, 401, 401, 401, 409, 409, 200]);
  expect((await admin.listErasures()).erasures).toMatchObject([{ tenant: 'acme', state: 'erasing' }]);
  release();
  const { id } = await first;
  expect([(await second).id, (await untilErased(admin, id)).caller]).toEqual([
    id,
    { tenant: 'default', id: 'admin', admin: true },
  ]);

  void new Response('{"providerId": "mock"}').body.pipeTo(body.writable);
  expect((await heldBack).status).toBe(401);
  const again = await newTenant(server, 'acme');
  await again.run({ providerId: 'mock' });
  expect((await again.client.listProfiles()).profiles).toEqual([]);
  const old = [acme.client.listProfiles(), as(token).getConversation(conversationId)];
  expect([await Promise.all(old.map(statusOf)), server.errors]).toEqual([[401, 401], []]);
});

test("the operator's tenant, the caller's own, and a store that cannot erase are refused", async () => {
  const { eraseTenant: _, ...store } = createMemoryStore();
  const server = await serve({ store });
  const own = server.as((await server.admin.createKey({ tenant: 'acme', name: 'own', admin: true })).secret);
  await expect(own.eraseTenant('default')).rejects.toThrow("the operator's own");
  await expect(own.eraseTenant('acme')).rejects.toThrow('would be erased with it');
  await expect(server.admin.eraseTenant('no name')).rejects.toMatchObject({ code: 'VALIDATION_ERROR' });
  await expect(server.admin.eraseTenant('acme')).rejects.toThrow('has no `eraseTenant`');
  expect(await own.listErasures()).toEqual({ erasures: [], nextCursor: null });
});

test('a directory in place stays as it is, whatever the characters of the id', async () => {
  const [root, tenant] = [scratch(), 'a/b:erase%'];
  writeFileSync(join(root, 'mine.txt'), 'mine');
  const server = await serve({
    store: createMemoryStore(),
    roots: [root],
    grants: { [tenant]: { roots: [root] } },
  });
  await (await newTenant(server, tenant)).client.createConversation({ workspace: { path: root } });
  expect(await erase(server, tenant)).toMatchObject({ tenant });
  expect(await server.runtime.forTenant(tenant).listConversations()).toMatchObject({ conversations: [] });
  expect(readFileSync(join(root, 'mine.txt'), 'utf8')).toBe('mine');
});

test('what was spent stays spent until its period ends, over any number of erasures', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2027-03-10T12:00:00Z') });
  const { endpoints } = await startPeer();
  const server = await serve({ store: createMemoryStore(), endpoints, providers: [farProvider(new Set())] });
  for (const _ of [1, 2]) {
    await (await newTenant(server, 'acme')).run({ providerId: 'caller' });
    expect((await erase(server, 'acme')).spent.tokens).toBe(100);
  }
  expect((await erase(server, 'acme')).spent.tokens).toBe(0);
  expect(await server.admin.getUsage()).toEqual({ rows: [] });
  const { start } = await newTenant(server, 'acme');
  async function spentPeriods(time) {
    vi.setSystemTime(new Date(time));
    const spent = [];
    for (const period of ['day', 'month', 'total']) {
      await server.admin.saveTenant('acme', { budget: { maxTokens: 200, period } });
      // It calls no model, so a try spends nothing.
      if ((await statusOf(start({ providerId: 'far' }))) === 429) spent.push(period);
    }
    return spent;
  }
  expect(await spentPeriods('2027-03-10T23:00:00Z')).toEqual(['day', 'month', 'total']);
  expect(await spentPeriods('2027-03-11T00:00:00Z')).toEqual(['month', 'total']);
  expect(await spentPeriods('2027-04-01T00:00:00Z')).toEqual(['total']);
});

test('an erasure is not done, and says why, while a remote server keeps its copy', async () => {
  const copies = new Set();
  const far = farProvider(copies);
  const forget = vi.fn().mockRejectedValue(new Error('It is away.'));
  const server = await serve({ store: createMemoryStore(), providers: [{ ...far, forget }] });
  await (await newTenant(server, 'acme')).run({ providerId: 'far' });
  const accepted = server.admin.eraseTenant('acme');
  const held = { state: 'erasing', problem: expect.stringContaining('remote provider') };
  await vi.waitFor(
    async () => expect((await server.admin.listErasures()).erasures).toMatchObject([held]),
    patiently,
  );
  expect((await server.admin.listKeys()).keys).toEqual([]);
  forget.mockImplementation(far.forget);
  expect(await untilErased(server.admin, (await accepted).id)).not.toHaveProperty('problem');
  expect(copies.size).toBe(0);
});

test("each collection of the deployment has a rule, which takes the tenant's documents alone", async () => {
  const shared = Object.entries(COLLECTIONS).filter(([, { owner }]) => owner === 'deployment');
  expect(Object.keys(ERASURE_RULES).sort()).toEqual(shared.map(([name]) => name).sort());
  const store = createMemoryStore();
  const erased = shared.filter(([name]) => typeof ERASURE_RULES[name] === 'function');
  for (const [name, { name: collection }] of erased) {
    for (const tenant of ['acme', 'acme-2']) {
      const value = { tenant, keyId: tenant, key: { id: tenant, tenant }, grant: { tenant } };
      await store.saveDocument(
        SYSTEM_TENANT,
        { collection, id: tenant },
        name === 'uhpShareTenants' ? tenant : value,
      );
    }
  }
  await store.eraseTenant('acme', await sharedDocumentsOf(store, 'acme'));
  for (const [, { name: collection }] of erased) {
    const left = await Promise.all(
      ['acme', 'acme-2'].map((id) => store.getDocument(SYSTEM_TENANT, { collection, id })),
    );
    expect(left.map(Boolean), collection).toEqual([false, true]);
  }
});

test('a round waits for a silent node only so long', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const store = createMemoryStore();
  const place = { collection: COLLECTIONS.erasing.name, id: 'acme' };
  const collection = COLLECTIONS.keyHolders.name;
  await store.saveDocument(SYSTEM_TENANT, place, { erasure: {} });
  for (const id of ['alive', 'dead']) await store.saveDocument(SYSTEM_TENANT, { collection, id }, { id });
  const read = async () => (await store.getDocument(SYSTEM_TENANT, place)).round;
  const rounds = joinRounds({ store, nodeId: 'alive', perform: async () => {} });
  onTestFinished(rounds.close);
  const round = rounds.ask('acme', 'drain', new AbortController().signal);
  rounds.answer('acme', await read());
  await vi.waitFor(async () => expect((await read()).answers).toEqual({ alive: 'done' }), patiently);
  const nodes = async () => (await store.listDocuments(SYSTEM_TENANT, collection, { limit: 9 })).values;
  expect(await nodes()).toHaveLength(2);
  await vi.waitFor(async () => {
    vi.advanceTimersByTime(16_000);
    expect(await nodes()).toEqual([{ id: 'alive' }]);
  }, patiently);
  await round;
});
