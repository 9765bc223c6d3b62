import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMemoryStore } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { expect, onTestFinished, test, vi } from 'vitest';
import { setUp, TARGET } from './ledger-support.ts';

const exceeded = (limit) => ({ code: 'LIMIT_EXCEEDED', details: { limit } });

async function openFile() {
  const folder = mkdtempSync(join(tmpdir(), 'ledger-'));
  const path = join(folder, 'harness.db');
  let store = await openSqliteStore({ path });
  onTestFinished(() => store.close().then(() => rmSync(folder, { recursive: true })));
  const reopen = async () => {
    await store.close();
    store = await openSqliteStore({ path });
    return store;
  };
  return { store, reopen };
}

test.for([
  ['maxTokens', 300],
  ['maxCostUsd', 0.0004],
])('%s holds as a cap and as a budget, before the commit and after a restart', async ([name, value]) => {
  const { store, reopen } = await openFile();
  const budgetOf = (tenant) => (tenant === 'a' ? { [name]: value, period: 'total' } : undefined);
  const limits = { [name]: value };
  const before = setUp({ store, budgetOf });
  const [first, second, capped] = await Promise.all([
    before.open('a'),
    before.open('a'),
    before.open('b', { limits }),
  ]);
  for (const account of [first, capped]) await account.charge(100, 50);
  for (const account of [second, capped]) await account.authorize();
  for (const account of [second, capped]) void account.charge(100, 50);
  await Promise.all([
    expect(first.authorize()).rejects.toMatchObject(exceeded(`budget.${name}`)),
    expect(capped.authorize()).rejects.toMatchObject(exceeded(name)),
  ]);

  const after = setUp({ store: await reopen(), budgetOf });
  await expect(after.admit('a')).rejects.toMatchObject({ status: 429, code: 'BUDGET_EXHAUSTED' });
  await after.admit('b', { limits });
  const resumed = await after.open('b', { id: capped.id, limits });
  await expect(resumed.authorize()).rejects.toMatchObject(exceeded(name));
  expect((await resumed.charge(1, 0)).totals).toEqual({
    inputTokens: 201,
    outputTokens: 100,
    costUsd: 0.000401,
  });
});

test('a budget counts the day, the month by default, or all time', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2026-03-15T10:00:00Z') });
  onTestFinished(() => vi.useRealTimers());
  let budget = {};
  const { open, admit } = setUp({ budgetOf: () => budget });
  const { charge } = await open('a');
  for (const time of ['02-28T23:59:59.999', '03-01T00:00:00', '03-15T00:00:00'])
    await charge(10, 0, { endedAt: Date.parse(`2026-${time}Z`) });
  for (const [period, used] of [
    ['day', 10],
    [undefined, 20],
    ['total', 30],
  ]) {
    budget = { period, maxTokens: used + 1 };
    await admit('a');
    budget = { period, maxTokens: used };
    await expect(admit('a')).rejects.toMatchObject({ code: 'BUDGET_EXHAUSTED' });
  }
});

test('a cap or a budget that could not hold is refused', async () => {
  const budgets = { cost: { maxCostUsd: 1 }, tokens: { maxTokens: 100 } };
  const { admit, open } = setUp({ budgetOf: (tenant) => budgets[tenant] });
  const unpriced = { ...TARGET, model: 'unknown' };
  const refused = (setting, text) => ({
    status: 422,
    details: { setting },
    message: expect.stringContaining(text),
  });
  const limits = { maxCostUsd: 1 };
  await expect(admit('a', { limits, target: unpriced })).rejects.toMatchObject(
    refused('config.limits.maxCostUsd', '"prices"'),
  );
  await expect(admit('cost', { target: unpriced })).rejects.toMatchObject(
    refused('budget.maxCostUsd', '"unknown"'),
  );
  await expect(admit('tokens', { target: undefined })).rejects.toMatchObject(
    refused('budget.maxTokens', 'gateway'),
  );
  await expect(admit('a', { limits, target: undefined })).rejects.toMatchObject(
    refused('config.limits.maxCostUsd', 'gateway'),
  );
  await admit('tokens', { target: unpriced });
  await admit('a', { limits: { maxSteps: 1 }, target: undefined });

  await admit('cost', { target: { ...TARGET, model: undefined } });
  const { authorize, charge } = await open('cost');
  await expect(authorize('unknown')).rejects.toMatchObject(exceeded('budget.maxCostUsd'));
  await authorize();
  await charge(1, 1, unpriced);
  await expect(authorize()).rejects.toMatchObject(exceeded('budget.maxCostUsd'));
});

test('while the store is down no call starts, and each charge is later counted once', async () => {
  const memory = createMemoryStore();
  const retried = Promise.withResolvers();
  let down = true;
  let tries = 0;
  const saveUsage = async (tenant, entry) => {
    if (++tries > 3) retried.resolve();
    // A lost reply: the write may have been committed.
    if (!down || entry.amounts.inputTokens === 1n) await memory.saveUsage(tenant, entry);
    if (down) throw new ProtocolError('STORE_UNAVAILABLE', 'The disk is full.');
  };
  const { open, rows } = setUp({ store: { ...memory, saveUsage } });
  const [account, own] = [await open('a'), await open('a')];
  const owed = [account.charge(1, 0), account.charge(2, 0), own.report({ inputTokens: 10, outputTokens: 0 })];
  const wasDownWhenAuthorized = account.authorize().then(() => down);
  await retried.promise;
  down = false;
  await Promise.all([...owed, own.report({ inputTokens: 20, outputTokens: 0 })]);
  expect(await wasDownWhenAuthorized).toBe(false);
  expect(await rows('a')).toMatchObject([{ calls: 2, inputTokens: 23, harnessTokens: 20 }]);
});
