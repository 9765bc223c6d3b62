import { once } from 'node:events';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blockingPost, WAYS_TO_SEND } from '../../../scripts/test/blocking-post.ts';
import { createRedactor } from '../src/gateway/redact.ts';
import { fakeEndpoint, KEY, metered } from './gateway-support.ts';

const answerOk = (response) => response.end('{}');

test('a token is stable for its conversation, and works only while an execution runs', async () => {
  const { meter, begin, post, token } = await metered('anthropic', (await fakeEndpoint(answerOk)).url);
  const status = async (options) => (await post('/v1/messages/count_tokens', {}, options)).status;
  expect([await status(), await status({ headers: { 'x-api-key': KEY } })]).toEqual([200, 401]);
  await meter.end();
  expect((await begin('exec_2', 'conv_2')).endpoint.apiKey).not.toBe(token);
  expect(await status()).toBe(401);
  expect((await begin('exec_3')).endpoint).toEqual(meter.endpoint);
  await meter.end();
  expect(await status()).toBe(200);
});

test('the key replaces the token wherever it was put, and only known headers go on', async () => {
  const endpoint = await fakeEndpoint(answerOk);
  const { post, token, calls } = await metered('gemini', `${endpoint.url}/prefix/`);
  const path = '/v1beta/models/m:countTokens?alt=sse&fields=candidates';
  const extra = { 'anthropic-beta': 'b', 'x-goog-user-project': 'other', 'user-agent': token };
  for (const key of [
    { authorization: `Bearer ${token}` },
    { 'x-goog-api-key': token },
    { 'api-key': token },
  ]) {
    await post(path, {}, { headers: { ...key, ...extra } });
  }
  await post(`${path}&key=${token}`, {}, { headers: extra });
  const headers = { 'x-goog-api-key': KEY, 'anthropic-beta': 'b' };
  expect(endpoint.seen).toMatchObject(
    Array(4).fill({ url: '/prefix/v1beta/models/m:countTokens?alt=sse', headers }),
  );
  expect(JSON.stringify(endpoint.seen)).not.toMatch(new RegExp(`${token}|user-project`));
  expect(calls).toEqual([]);
});

test('what is not a meterable model call never reaches the endpoint', async () => {
  const endpoint = await fakeEndpoint(answerOk);
  const { raw } = await metered('openai', endpoint.url);
  const good = '{"model":"m"}';
  for (const [status, method, path, body, headers] of [
    [404, 'POST', '/v1/files', good],
    [404, 'POST', '/v1/chat/completions', good],
    [404, 'GET', '/v1/responses/resp_1'],
    [404, 'DELETE', '/v1/models/m'],
    [404, 'GET', '/v1/models/../files'],
    [404, 'GET', '/v1/models/..'],
    [404, 'GET', '/v1/models/m%2F..%2F..%2Ffiles'],
    [404, 'POST', `${endpoint.url}/v1/responses`, good],
    [426, 'GET', '/v1/responses', undefined, { connection: 'upgrade', upgrade: 'websocket' }],
    [415, 'POST', '/v1/responses', good, { 'content-encoding': 'zstd' }],
    [413, 'POST', '/v1/responses', Buffer.alloc(32 * 2 ** 20 + 1)],
    [413, 'POST', '/v1/responses', JSON.stringify({ model: 'm', input: Array(250_000).fill({}) })],
    [400, 'POST', '/v1/responses', `{"model":"m","input":${'['.repeat(256)}${']'.repeat(256)}}`],
    [400, 'POST', '/v1/responses', '[]'],
    [400, 'POST', '/v1/responses', '{"model":7}'],
    [400, 'POST', '/v1/responses', '{"model":"m","background":true}'],
    [400, 'POST', '/v1/responses', '{"model":"m","previous_response_id":"resp_1"}'],
  ]) {
    const reply = await raw(method, path, headers, body);
    expect([path, reply.status]).toEqual([path, status]);
    expect(JSON.parse(reply.text).error.type).toBe('invalid_request_error');
  }
  expect(endpoint.seen).toEqual([]);
});

test('a harness that sends all before it reads gets its refusal', async () => {
  const { url, token } = await metered('openai', (await fakeEndpoint(answerOk)).url);
  const post = (path, key) => blockingPost(url, path, WAYS_TO_SEND[0], { 'x-api-key': key });
  expect([await post('/v1/responses', 'wrong'), await post('/v1/files', token)]).toEqual([401, 404]);
});

test('an error passes through with its status and Retry-After, and without the key', async () => {
  const endpoint = await fakeEndpoint((response) =>
    response
      .writeHead(429, { 'retry-after': '7', 'x-request-id': KEY, 'set-cookie': 'a=b' })
      .end(`Slow down, ${KEY}`),
  );
  const { post, calls, totals } = await metered('anthropic', endpoint.url);
  const reply = await post('/v1/messages');
  expect([reply.status, await reply.text()]).toEqual([429, 'Slow down, [redacted]']);
  expect(Object.fromEntries(reply.headers)).toMatchObject({
    'retry-after': '7',
    'x-request-id': '[redacted]',
  });
  expect(reply.headers.has('set-cookie')).toBe(false);
  expect([calls[0].status, calls[0].usage, totals]).toEqual([429, undefined, []]);
});

test('the key is removed however the reply is cut, and every other byte is kept', () => {
  const piece = fc.oneof(fc.constantFrom(KEY, KEY.slice(0, 9), 's'), fc.string({ unit: 'grapheme' }));
  fc.assert(
    fc.property(fc.array(piece), fc.integer({ min: 1, max: 40 }), (pieces, size) => {
      const bytes = Buffer.from(pieces.join(''));
      const redactor = createRedactor({ apiKey: KEY }, false);
      const sent = [];
      for (let at = 0; at < bytes.length; at += size) sent.push(redactor.push(bytes.subarray(at, at + size)));
      expect(String(Buffer.concat([...sent, redactor.flush()]))).toBe(
        pieces.join('').replaceAll(KEY, '[redacted]'),
      );
    }),
    { seed: 1 },
  );
});

test("a redirect or a refused connection is a 502 in the vendor's shape, and costs nothing", async () => {
  const elsewhere = await fakeEndpoint(answerOk);
  const endpoint = await fakeEndpoint((response) =>
    response.writeHead(307, { location: elsewhere.url, connection: 'close' }).end(),
  );
  const { post, totals } = await metered('gemini', endpoint.url);
  for (const cause of ['redirects', 'ECONNREFUSED']) {
    const reply = await post('/v1beta/models/m:generateContent');
    expect(reply.status).toBe(502);
    expect((await reply.json()).error).toEqual({
      code: 502,
      status: 'UNAVAILABLE',
      message: expect.stringContaining(cause),
    });
    endpoint.close();
  }
  expect([elsewhere.seen, totals]).toEqual([[], []]);
});

test('an execution has at most 32 calls under way', async () => {
  const open = [];
  const endpoint = await fakeEndpoint((response) => open.push(response) && response.flushHeaders());
  const { post, meter, calls } = await metered('anthropic', endpoint.url);
  const replies = await Promise.all(Array.from({ length: 33 }, () => post('/v1/messages')));
  expect(replies.filter(({ status }) => status !== 200).map(({ status }) => status)).toEqual([429]);
  await Promise.all([meter.end(), ...open.map((response) => once(response, 'close'))]);
  expect(calls).toHaveLength(32);
});
