import { createMemoryStore } from '@harness-runtime/core';
import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { expect, test, vi } from 'vitest';
import { totalOf } from '../src/ledger/caps.ts';
import { createLedger } from '../src/ledger/ledger.ts';
import { events, fakeEndpoint, metered, readUntil } from './gateway-support.ts';

const START = { type: 'message_start', message: { usage: { input_tokens: 500, output_tokens: 1 } } };
const TEXT = { type: 'content_block_delta', delta: { type: 'text_delta', text: 'word'.repeat(100) } };
const END = [{ type: 'message_delta', usage: { output_tokens: 120 } }, { type: 'message_stop' }];

/** A call whose reply has begun, and whose note says so. */
async function callUnderWay(more = {}) {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  const store = { ...createMemoryStore(), persistent: true, ...more };
  const reply = Promise.withResolvers();
  const endpoint = await fakeEndpoint((response) => {
    response.write(events(START, TEXT));
    reply.resolve(response);
  });
  const { post, firstCall } = await metered('anthropic', endpoint.url, { store });
  await readUntil(await post('/v1/messages', { model: 'claude-sonnet-4-6', stream: true }), 'word');
  await vi.advanceTimersByTimeAsync(1000);
  return {
    total: () => totalOf(store, { tenant: 'acme' }),
    startAnother: async () => (await createLedger({ store }).startBilling()).close(),
    settle: (usage) => createLedger({ store }).ledger.settle('acme', { id: 'exec_1', usage }),
    async finish() {
      (await reply.promise).end(events(...END));
      await firstCall;
    },
  };
}

test('the next server bills what a call had used when its server died, once', async () => {
  const { total, startAnother } = await callUnderWay();
  expect((await total()).calls).toBe(0n);
  await startAnother();
  await startAnother();
  expect(await total()).toMatchObject({
    calls: 1n,
    inputTokens: 500n,
    outputTokens: 100n,
    estimatedTokens: 600n,
    costNanoUsd: 500n * 3000n + 100n * 15_000n,
  });
});

test('another node bills a call only when its own has gone silent, and the true count replaces that', async () => {
  const { total, startAnother, finish } = await callUnderWay({ cluster: {} });
  await vi.advanceTimersByTimeAsync(60_000);
  await startAnother();
  expect((await total()).calls).toBe(0n);

  vi.setSystemTime(Date.now() + 30_000);
  await startAnother();
  expect(await total()).toMatchObject({ calls: 1n, estimatedTokens: 600n });
  await finish();
  expect(await total()).toMatchObject({ calls: 1n, outputTokens: 120n, estimatedTokens: 0n });
});

test('the worker that takes an execution over bills its cut call at once, and gives the totals that the log lacks', async () => {
  const { settle } = await callUnderWay({ cluster: {} });
  const totals = await settle(undefined);
  expect(totals).toMatchObject({ inputTokens: 500, outputTokens: 100 });
  expect(await settle(totals)).toBeUndefined();
});

test.each([200, 429])('a call that ends with %i leaves nothing to bill later', async (status) => {
  const store = { ...createMemoryStore(), persistent: true };
  const notes = async () => (await store.listDocuments(SYSTEM_TENANT, 'open-calls', { limit: 9 })).values;
  let whileUnanswered = [];
  const endpoint = await fakeEndpoint(async (response) => {
    whileUnanswered = await notes();
    response.writeHead(status).end(events(START, ...END));
  });
  const { post } = await metered('anthropic', endpoint.url, { store });
  await (await post('/v1/messages')).text();
  expect([whileUnanswered.length, await notes()]).toEqual([1, []]);
});
