import { gzipSync } from 'node:zlib';
import { SCRIPTED_USAGE, startScriptedModel } from '@harness-runtime/scripted-model';
import { afterAll, expect, test } from 'vitest';
import { events, fakeEndpoint, KEY, metered, readUntil } from './gateway-support.ts';

const model = await startScriptedModel();
afterAll(() => model.close());

const messages = [{ role: 'user', content: 'hi' }];
const CALLS = {
  anthropic: (stream) => ['/v1/messages', { model: 'm', stream, messages }],
  openai: (stream) => ['/v1/responses', { model: 'm', stream, input: messages }],
  'openai-chat': (stream) => ['/v1/chat/completions', { model: 'm', stream, messages }],
  gemini: (stream) => [
    `/v1beta/models/m:${stream ? 'streamGenerateContent?alt=sse' : 'generateContent'}`,
    { contents: [{ role: 'user', parts: [{ text: 'hi' }] }] },
  ],
};

test.each(Object.keys(CALLS))('%s is metered as it was served, streamed or not', async (api) => {
  const { post, calls, totals } = await metered(api, model.url);
  for (const stream of [true, false]) {
    expect(await (await post(...CALLS[api](stream))).text()).toContain('Scripted');
    expect(model.requests.at(-1).apiKey).toBe(KEY);
  }
  const call = { api, model: 'm', tenant: 'acme', status: 200, usage: SCRIPTED_USAGE, estimated: false };
  expect(calls).toMatchObject([call, call]);
  expect(totals.at(-1)).toMatchObject({ inputTokens: 200, cacheReadTokens: 20, outputTokens: 40 });
});

test.each([
  [
    'anthropic',
    events(
      {
        type: 'message_start',
        message: { usage: { input_tokens: 5, cache_creation_input_tokens: 7, output_tokens: 1 } },
      },
      { type: 'message_delta', usage: { input_tokens: null, output_tokens: 9 } },
    ),
    { inputTokens: 12, outputTokens: 9, cacheWriteTokens: 7 },
  ],
  [
    'openai',
    events({ type: 'response.incomplete', response: { usage: { input_tokens: 5, output_tokens: 9 } } }),
    { inputTokens: 5, outputTokens: 9 },
  ],
  [
    'openai-chat',
    JSON.stringify({ usage: { prompt_tokens: 5, completion_tokens: 2, total_tokens: 14 } }),
    { inputTokens: 5, outputTokens: 9 },
  ],
  [
    'gemini',
    JSON.stringify([
      { usageMetadata: { promptTokenCount: 5, candidatesTokenCount: 2, thoughtsTokenCount: 7 } },
    ]),
    { inputTokens: 5, outputTokens: 9 },
  ],
  ['openai', events({ type: 'response.failed', response: { usage: null } }), undefined],
])('%s: usage has one meaning, and what is unknown is left out (%#)', async (api, reply, usage) => {
  const endpoint = await fakeEndpoint((response) =>
    response.setHeader('content-encoding', 'gzip').end(gzipSync(reply)),
  );
  const { post, calls } = await metered(api, endpoint.url);
  expect(await (await post(...CALLS[api](true))).text()).toBe(reply);
  expect(calls.map((call) => [call.usage, call.estimated])).toEqual([[usage, false]]);
});

test('a Chat Completions stream is made to state its usage', async () => {
  const { post } = await metered('openai-chat', model.url);
  const [path, body] = CALLS['openai-chat'](true);
  await (await post(path, { ...body, stream_options: { include_usage: false, other: 1 } })).text();
  expect(model.requests.at(-1).body.stream_options).toEqual({ include_usage: true, other: 1 });
});

test('a call is charged before its last event is seen, though the connection stays open', async () => {
  const last = { type: 'response.completed', response: { usage: { input_tokens: 90, output_tokens: 10 } } };
  const endpoint = await fakeEndpoint((response) => response.write(events(last)));
  const { post, totals, stops, meter } = await metered('openai', endpoint.url, {
    limits: { maxTokens: 100 },
  });
  await readUntil(await post('/v1/responses'), 'response.completed');
  expect(totals).toEqual([{ inputTokens: 90, outputTokens: 10 }]);

  const refused = await post('/v1/responses');
  expect([refused.status, refused.headers.get('x-should-retry')]).toEqual([400, 'false']);
  expect(stops).toMatchObject([{ code: 'LIMIT_EXCEEDED', details: { limit: 'maxTokens' } }]);
  await meter.end();
  expect([endpoint.seen.length, totals.length]).toEqual([1, 1]);
});

test.each(['the execution ends', 'the endpoint breaks off'])('a stream is counted when %s', async (how) => {
  const start = { type: 'message_start', message: { usage: { input_tokens: 50, output_tokens: 1 } } };
  const delta = { type: 'content_block_delta', delta: { type: 'text_delta', text: 'four'.repeat(30) } };
  const answering = Promise.withResolvers();
  const endpoint = await fakeEndpoint((response) => {
    answering.resolve(response);
    response.write(events(start, delta));
  });
  const { post, meter, calls } = await metered('anthropic', endpoint.url);
  const reply = await post('/v1/messages');
  await readUntil(reply, 'four');
  const open = await answering.promise;
  const dropped = new Promise((resolve) => open.once('close', resolve));
  if (how === 'the execution ends') await Promise.all([meter.end(), meter.end()]);
  else {
    open.destroy();
    await expect(readUntil(reply, 'never')).rejects.toThrow('terminated');
  }
  expect(calls).toMatchObject([{ usage: { inputTokens: 50, outputTokens: 30 }, estimated: true }]);
  await dropped;
});

test('a harness that hangs up before the usage is charged for the whole reply', async () => {
  const answering = Promise.withResolvers();
  const endpoint = await fakeEndpoint((response) => {
    answering.resolve(response);
    response.write(events({ choices: [{ delta: { content: 'four' } }] }));
  });
  const { post, calls, firstCall } = await metered('openai-chat', endpoint.url);
  const reply = await post('/v1/chat/completions');
  await readUntil(reply, 'four');
  await reply.body.cancel();
  // A round trip, in which the gateway hears of the hang-up.
  await post('/unknown');
  (await answering.promise).end(
    events({ choices: [], usage: { prompt_tokens: 900, completion_tokens: 70 } }),
  );
  await firstCall;
  expect(calls).toMatchObject([{ usage: { inputTokens: 900, outputTokens: 70 }, estimated: false }]);
});

test('a call that is cut off before any answer is estimated, and an image not by its bytes', async () => {
  const arrived = Promise.withResolvers();
  const endpoint = await fakeEndpoint(arrived.resolve);
  const { post, meter, calls } = await metered('anthropic', endpoint.url);
  const body = {
    model: 'm',
    text: `data:${'x'.repeat(40_000)}`,
    image: { media_type: 'image/png', data: 'A'.repeat(1e6) },
  };
  const failure = post('/v1/messages', body).catch((error) => error);
  await arrived.promise;
  await meter.end();
  expect(calls).toMatchObject([{ usage: { inputTokens: 11_619, outputTokens: 0 }, estimated: true }]);
  expect(await failure).toBeInstanceOf(Error);
});

test('an execution stops when its spending cannot be recorded', async () => {
  const charge = () => Promise.reject(new Error('The disk is full.'));
  const wrapLedger = () => ({ openAccount: async () => ({ authorize: async () => {}, track() {}, charge }) });
  const { post, stops } = await metered('anthropic', model.url, { wrapLedger });
  await (await post(...CALLS.anthropic(true))).text();
  expect(stops).toMatchObject([{ code: 'INTERRUPTED' }]);
});
