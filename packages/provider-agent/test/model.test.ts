import { json } from 'node:stream/consumers';
import { defaultModel } from '@harness-runtime/formats/internal';
import { expect, test, vi } from 'vitest';
import { resolveEndpoint } from '../src/model/endpoint.ts';
import { retryDelayMs } from '../src/model/failure.ts';
import { codesOf, serve, setUpUnconfined as setUp } from './support.ts';

const frame = (delta, finish_reason) =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;
const stream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });

/** The agent on an endpoint that gives these replies in order. */
async function withReplies(...replies) {
  const baseUrl = await serve((request, response) =>
    request.resume().on('end', () => (request.method === 'GET' ? response.end() : replies.shift()(response))),
  );
  return setUp({ endpoint: { baseUrl, apiKey: 'key-of-the-user' }, model: 'any' });
}

test('with several models and none named, it lists the choices', async () => {
  const baseUrl = await serve((_, response) => response.end('{"data":[{"id":"small"},{"id":"large"}]}'));
  const { run, runtime } = await setUp({ endpoint: { baseUrl } });
  expect((await runtime.getProvider('agent')).models).toEqual([{ id: 'small' }, { id: 'large' }]);
  expect((await run('Hello.')).error.message).toMatch(/^Name a model.*small, large\.$/);
});

test.each([undefined, { apiKey: 'of-some-vendor' }, { api: 'anthropic' }])(
  'the endpoint %j implies no address',
  async (endpoint) => {
    const { run } = await setUp({ endpoint });
    await expect(run('Hello.')).rejects.toThrow(/Give it an endpoint/);
  },
);

test("an endpoint with no key is not sent the one in the server's environment", async ({
  onTestFinished,
}) => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'key-of-the-server');
  onTestFinished(() => vi.unstubAllEnvs());
  const keys = [];
  const baseUrl = await serve(({ headers }, response) => {
    keys.push(headers['x-api-key']);
    response.writeHead(401).end();
  });
  const { run } = await setUp({ endpoint: { api: 'anthropic', baseUrl }, model: 'any' });
  expect([(await run('Hello.')).error.code, keys]).toEqual(['MODEL_AUTH', [undefined, undefined, 'none']]);
});

test('a retry shows as a notice, and usage that the endpoint does not state is left out', async () => {
  const { run } = await withReplies(
    (response) => response.writeHead(503).end(),
    (response) => stream(response).end(frame({ content: 'Back.' }, 'stop')),
  );
  const { finalOutput, all, usage } = await run('Hello.');
  expect([finalOutput, usage]).toEqual(['Back.', undefined]);
  expect(all('notice')).toEqual([{ code: 'MODEL_RETRY', message: expect.stringContaining('503') }]);
});

test('a reply that is refused or cut short fails the turn at once, under its code', async () => {
  const refuse = (status, error) => (response) => response.writeHead(status).end(JSON.stringify({ error }));
  const { run } = await withReplies(
    (response) => response.writeHead(429, { 'retry-after': '3600' }).end(),
    refuse(400, { message: 'Bad: key-of-the-user' }),
    refuse(429, { message: 'You exceeded your current quota.', code: 'insufficient_quota' }),
    refuse(500, { message: 'image input is not supported - hint: you may need to provide the mmproj' }),
    (response) => stream(response).end(frame({ content: 'Long' }, 'length')),
  );
  const errors = [];
  while (errors.length < 5) errors.push((await run('Hello.')).error);
  expect(errors).toMatchObject([
    { code: 'MODEL_RATE_LIMITED' },
    { code: 'MODEL_REJECTED', message: expect.stringContaining('Bad: [hidden]') },
    { code: 'MODEL_NO_CREDIT' },
    { code: 'MODEL_REJECTED', message: expect.stringContaining('image input') },
    { code: 'OUTPUT_TRUNCATED' },
  ]);
});

test('a reply that breaks off is asked for again, and only the whole one is the answer', async () => {
  const { run } = await withReplies(
    (response) => stream(response).end(frame({ content: 'Half' })),
    (response) => stream(response).write(frame({ content: 'Half' }), () => response.socket.end()),
    (response) => stream(response).end(frame({ content: 'Whole.' }, 'stop')),
  );
  expect((await run('Hello.')).finalOutput).toBe('Whole.');
});

// One test, so that the waits pass side by side.
test('on each API it outlasts an overload inside a 200, an empty stream and a rate limit', async () => {
  await Promise.all(
    ['openai-chat', 'anthropic', 'openai', 'gemini'].map(async (api) => {
      const { run } = await setUp({ api });
      for (const fail of [{ as: 'overloaded' }, { as: 'empty' }, { status: 429, retryAfter: 1 }]) {
        const turn = await run([{ fail: { ...fail, times: 1 } }, { say: 'Back.' }]);
        expect([turn.error, turn.finalOutput, codesOf(turn)], api).toEqual([
          undefined,
          'Back.',
          ['MODEL_RETRY'],
        ]);
      }
    }),
  );
});

test('an answer that misses the schema is asked for once more, with the endpoint held to it', async () => {
  const replies = ['{"count":2}', 'Three.', '{"count":3}'];
  const schemas = [];
  const baseUrl = await serve(async (request, response) => {
    if (request.method === 'GET') return response.end();
    schemas.push((await json(request)).response_format?.json_schema.schema);
    stream(response).end(frame({ content: replies.shift() }, 'stop'));
  });
  const { run } = await setUp({ endpoint: { baseUrl }, model: 'any' });
  const outputSchema = { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] };
  for (const count of [2, 3])
    expect((await run('Count.', { config: { outputSchema } })).result).toEqual({ count });
  expect(schemas).toEqual([undefined, undefined, outputSchema]);
});

test('on Chat Completions no schema holds what llama.cpp cannot compile, and the tools still check it', async () => {
  const { run, lastRequest } = await setUp();
  const { calls } = await run([{ tool: { name: 'read', input: { path: 'a'.repeat(5000) } } }]);
  expect(calls[0]).toMatchObject({ status: 'failed', output: expect.stringContaining('4096') });
  const tools = JSON.stringify(lastRequest().tools);
  expect(tools).not.toMatch(/"pattern":"|"maxLength"/);
  expect(tools).toContain('"pattern":{"type":"string"');
});

test('it waits out minutes of 503 and a long retry-after, but gives up early on broken replies', () => {
  const delays = (failure) =>
    Array.from({ length: 100 }, (_, at) => retryDelayMs(failure, at + 1)).filter(Boolean);
  expect(delays({ kind: 'unavailable' }).reduce((sum, ms) => sum + ms)).toBeGreaterThan(5 * 60_000);
  expect(delays({ kind: 'unavailable', retryAfterMs: 300_000 })[0]).toBe(300_000);
  expect(delays({ kind: 'empty' })).toHaveLength(3);
});

test("with OpenAI's key it speaks Responses, and keeps nothing at the vendor", async () => {
  expect(resolveEndpoint({ api: 'openai-chat', apiKey: 'key' }).api).toBe('openai');
  const { run, requests, lastRequest } = await setUp({ api: 'openai', model: defaultModel('openai') });
  await run([{ think: 'Hm.', run: 'true' }, { say: 'Done.' }]);
  expect(requests.at(-1).path).toBe('/v1/responses');
  expect(lastRequest()).toMatchObject({ store: false, include: ['reasoning.encrypted_content'] });
  expect(JSON.stringify(lastRequest())).not.toMatch(/item_reference|previous_response_id/);
});

test('on Gemini it finds the model, shows its reasoning and runs a tool', async () => {
  const { run, requests } = await setUp({ api: 'gemini' });
  const turn = await run([{ think: 'Hm.', run: 'echo ran' }, { say: 'Done.' }]);
  expect([turn.error, turn.finalOutput, turn.calls[0].output]).toEqual([
    undefined,
    'Done.',
    expect.stringContaining('ran'),
  ]);
  expect(
    turn
      .all('output.reasoning.delta')
      .map(({ text }) => text)
      .join(''),
  ).toBe('Hm.');
  expect(requests.at(-1).path).toMatch(/^\/v1beta\/models\/.+:streamGenerateContent/);
});

test.each([
  [[{ id: 'other' }, { id: defaultModel('openai-chat') }], defaultModel('openai-chat'), 128_000],
  [[{ id: 'llama.cpp', meta: { n_ctx: 4096 } }], 'llama.cpp', 4096],
  [[{ id: 'vllm', max_model_len: 262_144 }], 'vllm', 262_144],
  [[{ id: 'router', context_length: 1_000_000 }], 'router', 128_000],
])('from the list %j it takes the model and its window', async (data, model, contextWindow) => {
  const baseUrl = await serve(({ method }, response) =>
    method === 'GET'
      ? response.end(JSON.stringify({ data }))
      : stream(response).end(frame({ content: 'Hi.' }, 'stop')),
  );
  const { run } = await setUp({ endpoint: { baseUrl } });
  expect((await run('Hello.')).all('provider.event')[0].payload).toMatchObject({ model, contextWindow });
});
