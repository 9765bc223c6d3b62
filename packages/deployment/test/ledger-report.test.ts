import { DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import { expect, test } from 'vitest';
import { setUp } from './ledger-support.ts';

test('a tenant sees its own use and an admin all, with estimates, own counts and unpriced use shown', async () => {
  const { open, get, rows } = setUp();
  const [metered, own, other] = [await open('a'), await open('a', { providerId: 'own' }), await open('b')];
  await metered.charge(100, 10, { endedAt: Date.parse('2026-01-05T23:00:00Z') });
  await metered.charge(20, 0, { estimated: true });
  await own.report({ inputTokens: 1, outputTokens: 1, costUsd: 1 }, 'large');
  await own.report({ inputTokens: 5, outputTokens: 2 });
  await other.charge(1000, 0);

  const mixed = { calls: 2, inputTokens: 125, outputTokens: 12, cacheReadTokens: 0, cacheWriteTokens: 0 };
  expect(await rows('a')).toEqual([
    { ...mixed, estimatedTokens: 20, harnessTokens: 7, unpricedTokens: 7, pricedCostUsd: 0.00014 },
  ]);
  const report = await (await get('admin', 'groupBy=tenant,source,provider,model')).json();
  expect(DEPLOYMENT_ROUTES.getUsage.reply.parse(report)).toEqual(report);
  expect(
    report.rows.map((row) => [row.tenant, row.source, row.provider, row.model, row.pricedCostUsd]),
  ).toEqual([
    ['a', 'estimate', 'mock', 'small', 0.00002],
    ['a', 'gateway', 'mock', 'small', 0.00012],
    ['a', 'harness', 'own', null, undefined],
    ['b', 'gateway', 'mock', 'small', 0.001],
  ]);
  expect(
    await rows('a', 'groupBy=day,execution&from=2026-01-05&to=2026-01-06T02:00:00%2B02:00'),
  ).toMatchObject([{ day: '2026-01-05', execution: metered.id, costUsd: 0.00012 }]);
  expect(await rows('admin', 'tenant=b')).toMatchObject([{ inputTokens: 1000 }]);
  expect(await rows('a', `executionId=${other.id}`)).toEqual([]);
  expect((await get('a', 'tenant=b')).status).toBe(403);
});

test("a fallback's own totals do not count the attempt before it again", async () => {
  const { open, rows } = setUp();
  const { id, charge } = await open('a');
  const { totals: usage } = await charge(100, 0);
  const { report } = await open('a', { id, providerId: 'own', usage });
  await report({ inputTokens: 130, outputTokens: 5, costUsd: 0.0003 }, 'large');
  expect(await rows('a', 'groupBy=provider')).toMatchObject([
    { provider: 'mock', inputTokens: 100, costUsd: 0.0001 },
    { provider: 'own', inputTokens: 30, outputTokens: 5, costUsd: 0.0002 },
  ]);
});

test("metadata is the execution's over the conversation's, and outlives both", async () => {
  const { store, open, rows } = setUp();
  const metadata = { team: 'red', seat: 7 };
  await store.createConversation('a', { id: 'conv_1', metadata, createdAt: new Date().toISOString() });
  for (const team of [undefined, 'blue', { nested: true }, 'x'.repeat(257)])
    await (await open('a', { metadata: team ? { team } : {} })).charge(1, 0);
  await store.deleteConversation('a', 'conv_1');
  expect((await rows('a', 'groupBy=metadata.team,metadata.seat')).map((row) => row.metadata)).toEqual(
    [null, '(too long)', 'blue', 'red'].map((team) => ({ team, seat: '7' })),
  );
});

test('in CSV, text stays text and an unknown cost stays empty', async () => {
  const { open, get } = setUp({ prices: { small: { inputPerMTok: 0.075, outputPerMTok: 0 } } });
  await (await open('a', { metadata: { note: '=1+1' } })).charge(1, 0);
  await (await open('a', { metadata: { note: 'a;=1,"b"\n' } })).charge(1, 0, { model: '@x' });
  const query = 'groupBy=metadata.note,model';
  const response = await get('a', `${query}&format=csv`);
  const text = await response.text();
  expect(response.headers.get('content-type')).toContain('text/csv');
  expect(text.split('\r\n')).toEqual([
    'metadata.note,model,calls,inputTokens,outputTokens,cacheReadTokens,cacheWriteTokens,estimatedTokens,harnessTokens,unpricedTokens,costUsd,pricedCostUsd',
    "'=1+1,small,1,1,0,0,0,0,0,0,0.000000075,0.000000075",
    `"a;=1,""b""\n",'@x,1,1,0,0,0,0,0,1,,`,
    '',
  ]);
  expect(await (await get('a', query, { accept: 'text/csv' })).text()).toBe(text);
});

test.for([
  ['groupBy=colour', 'groupBy'],
  ['groupBy=day,', 'groupBy'],
  ['groupBy=metadata.', 'groupBy'],
  ['from=yesterday', 'from'],
  ['from=2026-02-30', 'from'],
  ['to=9999-12-31T23:00:00-05:00', 'to'],
  ['from=2026-01-05&to=2026-01-05', 'later than from'],
  ['format=xml', 'format'],
  ['group=day', 'group'],
])('%s is refused', async ([query, named]) => {
  const response = await setUp().get('a', query);
  expect([response.status, (await response.json()).message]).toEqual([400, expect.stringContaining(named)]);
});

test('a report that is too long is refused, and not cut', async () => {
  const { open, get, rows } = setUp();
  const { charge } = await open('a');
  for (let day = 0; day <= 10_000; day++) await charge(1, 0, { endedAt: day * 86_400_000 });
  expect((await (await get('a', 'groupBy=day')).json()).message).toContain('more than 10000 rows');
  expect(await rows('a', 'groupBy=day&from=1970-01-02')).toHaveLength(10_000);
});

test('a title, which is the start of a prompt, never reaches the ledger', async () => {
  const { store, open, rows } = setUp();
  const metadata = { title: 'My salary is', team: 'red' };
  await store.createConversation('a', { id: 'conv_1', metadata, createdAt: new Date().toISOString() });
  await (await open('a')).charge(1, 0);
  const [row] = await rows('admin', 'groupBy=metadata.title,metadata.team');
  expect(row.metadata).toEqual({ title: null, team: 'red' });
});
