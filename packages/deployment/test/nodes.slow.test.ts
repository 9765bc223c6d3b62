import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { openPostgresStore } from '@harness-runtime/store-sql';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { createRateLimiter } from '../src/access/rate-limiter.ts';
import { sealSecrets } from '../src/sealed-store.ts';
import { ADMIN, serve, WORKS } from './access-support.ts';
import { setUp as setUpLedger } from './ledger-support.ts';
import { eventually, idsOf, setUpWebhooks, startReceiver } from './webhooks-support.ts';

let postgres: Awaited<ReturnType<typeof startPostgres>> | undefined;
beforeAll(async () => {
  if (!withoutPostgres) postgres = await startPostgres();
});
afterAll(() => postgres?.stop());
beforeEach(({ skip }) => skip(Boolean(withoutPostgres), withoutPostgres));

/** Two nodes' stores on one new database. They close last, whatever is built on them. */
async function twoStores() {
  const url = await postgres.createDatabase();
  const stores = [await openPostgresStore({ url }), await openPostgresStore({ url })];
  onTestFinished(() => Promise.all(stores.map((store) => store.close())));
  return stores.map((store) => ({ ...store, close: async () => {} }));
}

const twoServers = async (options) =>
  Promise.all((await twoStores()).map((store) => serve({ store, ...options })));

/** A node that gets no notification of documents until it is told that it may have missed some. */
function deafened(store) {
  const listeners = new Set();
  const watchDocuments = (_, listener) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  return {
    store: { ...store, watchDocuments },
    reconnect: () => [...listeners].map((listener) => listener()),
  };
}

test("a tenant's settings reach every node, and its rate is one over all of them", async () => {
  const [one, two] = await twoServers();
  const { secret } = await one.newTenant('acme');
  await one.admin('PUT /v1/tenants/acme', { limits: { requestsPerMinute: 3 }, budget: { maxTokens: 7 } });
  expect((await two.access.readSettings('acme')).budget).toEqual({ maxTokens: 7 });
  await eventually(() => two.access.quotas.limitsOf('acme')).toEqual({ requestsPerMinute: 3 });

  const replies = await Promise.all(
    [one, two, one, two, one, two].map(({ as }) => as(secret)('GET /v1/runtime')),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 429, 429, 429]);
  await two.admin('DELETE /v1/tenants/acme');
  await eventually(async () => (await one.as(secret)('GET /v1/runtime')).status).toBe(200);
});

test('a high rate costs a commit for each hundredth of it, and a refusal none', async () => {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const stores = await twoStores();
  const updates = stores.map((store) => vi.spyOn(store, 'updateDocument'));
  const limiters = stores.map(createRateLimiter);
  let admitted = 0;
  for (let count = 0; count < 3000; count++)
    await limiters[count % 2]('acme', 2000).then(
      () => admitted++,
      () => {},
    );
  expect(admitted).toBe(2000);
  expect(updates.flatMap(({ mock }) => mock.calls).length).toBeLessThanOrEqual(101);
});

test.each(['signing out', 'revoking its key'])('%s on one node ends a stream on another', async (way) => {
  const [one, two] = await twoServers();
  const acme = await one.newTenant('acme');
  const { secret } = await acme.send('POST /v1/sign-in/links');
  const tries = await Promise.all([one, two, one, two].map(({ as }) => as()('POST /v1/sign-in', { secret })));
  expect(tries.map(({ status }) => status).sort()).toEqual([201, 401, 401, 401]);

  const { pageKey, headers } = tries.find(({ status }) => status === 201);
  const value = /=(\w+);/.exec(headers.get('set-cookie'))[1];
  const cookieFor = ({ url }) => ({ cookie: `harness_sign_in_${new URL(url).port}=${value}` });
  const { id } = await acme.start(WORKS);
  const stream = await fetch(`${two.url}/v1/executions/${id}/events`, {
    headers: { accept: 'text/event-stream', authorization: `Bearer ${pageKey}`, ...cookieFor(two) },
  });
  if (way === 'signing out') await one.as(pageKey, cookieFor(one))('DELETE /v1/sign-in');
  else await one.admin(`DELETE /v1/keys/${acme.keyId}`);
  expect([stream.status, await stream.text()]).toEqual([200, expect.not.stringContaining('run.completed')]);
  await one.runtime.forTenant('acme').cancelExecution(id);
});

test('a node that missed the notifications catches up on revoked keys and dropped settings', async () => {
  const [first, second] = await twoStores();
  const one = await serve({ store: first });
  const acme = await one.newTenant('acme');
  await one.admin('PUT /v1/tenants/acme', { limits: { maxQueued: 9 } });
  const { store, reconnect } = deafened(second);
  const two = await serve({ store });
  const { id } = await acme.start(WORKS);
  const stream = await two.follow({ id }, acme);
  await one.admin(`DELETE /v1/keys/${acme.keyId}`);
  await one.admin('DELETE /v1/tenants/acme');
  expect(two.access.quotas.limitsOf('acme')).toEqual({ maxQueued: 9 });
  reconnect();
  expect([stream.status, await stream.text()]).toEqual([200, expect.not.stringContaining('run.completed')]);
  await eventually(() => two.access.quotas.limitsOf('acme')).toEqual({});
  await one.runtime.forTenant('acme').cancelExecution(id);
});

test("the operator's link works on another node, unless that has another admin key", async () => {
  const [first, second] = await twoStores();
  const one = await serve({ store: first });
  const statusUnder = async (adminKey) => {
    const { secret } = await one.access.createOperatorLink();
    return (await (await serve({ store: second, adminKey })).as()('POST /v1/sign-in', { secret })).status;
  };
  expect([await statusUnder(ADMIN), await statusUnder('another-key')]).toEqual([201, 401]);
});

test('of two nodes that start together with different encryption keys, one is refused', async () => {
  const starts = (await twoStores()).map((store, index) => sealSecrets(store, `${index}`.repeat(32)));
  const refused = (await Promise.allSettled(starts)).flatMap(({ reason }) => reason?.message ?? []);
  expect(refused).toEqual([expect.stringContaining('another key')]);
});

test('a budget counts the calls of every worker, and a cap those of the worker before', async () => {
  const budgetOf = (tenant) => (tenant === 'budgeted' ? { maxTokens: 100 } : {});
  const workers = (await twoStores()).map((store) => setUpLedger({ store, budgetOf }));
  const accounts = await Promise.all(workers.map(({ open }) => open('budgeted')));
  await Promise.all(accounts.map(({ authorize, charge }) => authorize().then(() => charge(30, 20))));
  for (const { authorize } of accounts) await expect(authorize()).rejects.toThrow('budget.maxTokens');

  const execution = { id: 'exec_moved', limits: { maxTokens: 100 } };
  const before = await workers[0].open('capped', execution);
  await before.charge(40, 0);
  const after = await workers[1].open('capped', execution);
  expect((await after.charge(10, 0)).totals.inputTokens).toBe(50);
  await before.charge(50, 0);
  await expect(after.authorize()).rejects.toThrow('its limit maxTokens');
});

test('a new webhook catches the next execution on any node, and each event is posted once', async () => {
  const [first, second] = await twoStores();
  const one = setUpWebhooks({ store: first });
  await eventually(one.webhooks.isSending).toBe(true);
  const two = setUpWebhooks({ store: deafened(second).store });
  const receiver = await startReceiver();
  const webhook = await one.create('a', receiver.url);
  const logs = await Promise.all(
    Array.from({ length: 12 }, (_, index) => [two, one][index % 2].run('a', [])),
  );
  await receiver.received(12);
  await eventually(() => two.get(webhook, '/deliveries')).toMatchObject({ deliveries: [] });
  expect(idsOf(receiver.requests).sort()).toEqual(logs.map((log) => log.at(-1).id).sort());
  expect(two.webhooks.isSending()).toBe(false);

  await two.send('a', 'DELETE', `/v1/webhooks/${webhook.id}`);
  await eventually(() => second.listDocuments(SYSTEM_TENANT, 'webhook-owners', { limit: 1 })).toMatchObject({
    values: [],
  });
  const replies = await Promise.all(
    Array.from({ length: 24 }, (_, index) => [one, two][index % 2].create('a', receiver.url)),
  );
  const { webhooks } = await one.send('a', 'GET', '/v1/webhooks');
  expect(webhooks).toHaveLength(replies.filter(({ http }) => http === 201).length);
  expect(webhooks.length).toBeLessThanOrEqual(10);
});

test.each(['is cut off', 'shuts down'])(
  'another node takes over a delivery when the sender %s',
  async (way) => {
    const [first, second] = await twoStores();
    const one = setUpWebhooks({ store: first, leaseMs: 1000 });
    await eventually(one.webhooks.isSending).toBe(true);
    const two = setUpWebhooks({ store: second, leaseMs: 1000 });
    const happened = [];
    const receiver = await startReceiver(
      (response) => void response.on('close', () => happened.push('given up')),
    );
    const webhook = await one.create('a', receiver.url);
    const { id } = (await two.run('a', [])).at(-1);
    await receiver.received(1);

    receiver.answer = () => happened.push('taken over') && 200;
    if (way === 'shuts down') await one.webhooks.close();
    else first.updateDocument = () => Promise.reject(new Error('The database is out of reach.'));
    expect(idsOf(await receiver.received(2))).toEqual([id, id]);
    expect(happened).toEqual(['given up', 'taken over']);
    await eventually(() => two.get(webhook, '/deliveries')).toMatchObject({ deliveries: [] });
  },
);
