import { createApp, listen } from '@harness-runtime/server';
import { expect, test } from 'vitest';
import { ClientError, createClient, ProtocolError } from '../src/index.ts';
import { isStream, setUp, task } from './support.ts';

test('when every first reply is lost, retries still do each thing once', async () => {
  const seen = new Set();
  const { client, runtime } = setUp(async (request, forward) => {
    const signature = `${request.method} ${request.url} ${await request.clone().text()}`;
    const response = await forward(request);
    if (isStream(request) || seen.has(signature)) return response;
    seen.add(signature);
    throw new TypeError('fetch failed');
  });
  const execution = await client.run({ ...task({ approval: { title: 'a' } }), onApproval: () => true });
  expect(execution.state).toBe('succeeded');
  expect((await runtime.listConversations()).conversations).toHaveLength(1);
  expect((await runtime.listExecutions()).executions).toHaveLength(1);
  await client.deleteConversation(execution.conversationId);
  expect((await runtime.listConversations()).conversations).toEqual([]);
});

test('a refusal is a typed error, and is not retried', async () => {
  let requests = 0;
  const { client } = setUp((request, forward) => ++requests && forward(request));
  const error = await client.getProvider('nope').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ProtocolError);
  expect(error).toMatchObject({ code: 'PROVIDER_NOT_FOUND', status: 404, details: { known: ['mock'] } });
  expect(requests).toBe(1);
});

test('a bad request never leaves the client', async () => {
  const { client } = setUp(() => expect.unreachable());
  await expect(client.run({ providerId: 'mock', input: 'a', config: { polcy: {} } })).rejects.toThrow(
    /polcy/,
  );
  await expect(client.getExecution('../runtime')).rejects.toMatchObject({ code: 'VALIDATION_ERROR' });
  await expect(client.listActions({ state: 'open' })).rejects.toThrow(/state/);
  expect(() => createClient({ baseUrl: 'localhost:4310' })).toThrow(/baseUrl/);
});

test.each([
  [Response.json({ id: 'c', metadata: {} }), 'createdAt'],
  [new Response('<html>Sign in</html>'), 'not JSON'],
  [new Response('Oops', { status: 500 }), '500'],
])('a reply outside the contract is INVALID_REPLY (%#)', async (response, named) => {
  const error = await setUp(() => response)
    .client.getConversation('c')
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ClientError);
  expect(error).toMatchObject({ code: 'INVALID_REPLY', message: expect.stringContaining(named) });
});

test('fields and codes of a later version pass through', async () => {
  const conversation = { id: 'c', metadata: {}, createdAt: '2027-01-01T00:00:00Z', addedLater: 1 };
  expect(await setUp(() => Response.json(conversation)).client.getConversation('c')).toEqual(conversation);
  const { client } = setUp(() => Response.json({ code: 'ADDED_LATER', message: 'm' }, { status: 451 }));
  await expect(client.getConversation('c')).rejects.toMatchObject({ code: 'ADDED_LATER', status: 451 });
});

test("a proxy's 502 and the server's 503 are retried", async () => {
  const replies = [
    new Response('', { status: 502 }),
    Response.json({ code: 'STORE_UNAVAILABLE', message: 'm' }, { status: 503 }),
  ];
  const { client } = setUp((request, forward) => replies.shift() ?? forward(request));
  expect((await client.getRuntime()).name).toBe('harness-runtime');
});

test('a server that is down or silent is CONNECTION_FAILED, with its address', async () => {
  const { url, close } = await listen(createApp(setUp().runtime));
  await close();
  await expect(createClient({ baseUrl: url, maxRetries: 1 }).getRuntime()).rejects.toMatchObject({
    code: 'CONNECTION_FAILED',
    message: expect.stringMatching(new RegExp(`${url}.*ECONNREFUSED`)),
  });
  const { client } = setUp(() => new Promise(() => {}), { timeoutMs: 1, maxRetries: 0 });
  await expect(client.getRuntime()).rejects.toMatchObject({ code: 'CONNECTION_FAILED' });
});

test('a signal ends a request that is waiting to retry', async () => {
  const stop = new AbortController();
  const { client } = setUp(() => {
    setImmediate(() => stop.abort(new Error('enough')));
    return Response.json(
      { code: 'RATE_LIMITED', message: 'm' },
      { status: 429, headers: { 'retry-after': '3600' } },
    );
  });
  await expect(client.listExecutions({}, { signal: stop.signal })).rejects.toThrow('enough');
});
