import { createMemoryStore } from '@harness-runtime/core';
import { startScriptedModel } from '@harness-runtime/scripted-model';
import { afterAll, expect, test } from 'vitest';
import { EndpointDirectory } from '../src/gateway/endpoint-directory.ts';
import { serveEndpoints } from './endpoints-support.ts';
import { baseUrlOf, fakeEndpoint, KEY, providerOf } from './gateway-support.ts';

const model = await startScriptedModel();
afterAll(() => model.close());
const anthropic = (apiKey, more) => ({ api: 'anthropic', baseUrl: model.url, apiKey, ...more });

async function setUp(sources, betweenCalls) {
  const server = await serveEndpoints(sources, betweenCalls);
  return { ...server, keyUsed: () => server.run().then(() => model.requests.at(-1).apiKey) };
}

test('endpoints are saved, listed and deleted, and no key is shown', async () => {
  const { send } = await setUp({ endpoints: { main: anthropic(KEY) }, vendorEndpoints: [anthropic(KEY)] });
  const created = await send('POST', '/endpoints', anthropic(KEY, { name: 'Mine' }));
  expect(created).toMatchObject({ status: 201, name: 'Mine', hasApiKey: true, source: 'saved' });
  const first = await send('GET', '/endpoints?limit=2');
  const rest = await send('GET', `/endpoints?cursor=${first.nextCursor}`);
  expect([...first.endpoints, ...rest.endpoints].map(({ id, source }) => `${id} ${source}`)).toEqual([
    `${created.id} saved`,
    'main config',
    'env-anthropic environment',
  ]);
  expect(JSON.stringify([created, first, rest, await send('GET', '/endpoints/main')])).not.toContain(KEY);
  expect((await send('POST', `/endpoints/${created.id}:release`)).message).toContain("is the operator's");
  for (const [status, ...request] of [
    [409, 'PUT', '/endpoints/main', anthropic(KEY)],
    [409, 'DELETE', '/endpoints/env-anthropic'],
    [400, 'POST', '/endpoints', anthropic('line\nbreak')],
    [400, 'POST', '/endpoints', anthropic(KEY, { baseUrl: model.url.replace('//', '//user:password@') })],
    [400, 'POST', '/endpoints', { api: 'openai' }],
    [204, 'DELETE', `/endpoints/${created.id}`],
    [404, 'GET', `/endpoints/${created.id}`],
  ]) {
    expect([request, (await send(...request)).status]).toEqual([request, status]);
  }
});

test('a saved key is kept for the same address only', async () => {
  const { send, keyUsed } = await setUp();
  await send('PUT', '/endpoints/a', anthropic(KEY));
  await send('PUT', '/endpoints/a', anthropic(undefined, { name: 'Renamed' }));
  const moved = await send('PUT', '/endpoints/a', anthropic(undefined, { baseUrl: `${model.url}/other` }));
  expect([moved.status, await keyUsed()]).toEqual([400, KEY]);
  await send('PUT', '/endpoints/a', anthropic(null));
  expect(await keyUsed()).toBeUndefined();
});

test('saved headers reach the endpoint, are never shown, and are kept for the same address only', async () => {
  const { send, run } = await setUp();
  const { url: baseUrl, seen } = await fakeEndpoint((response) => response.end('{}'));
  const save = (more) => send('PUT', '/endpoints/a', { api: 'anthropic', baseUrl, ...more });
  const saved = await save({ headers: { 'Anthropic-Workspace-Id': 'wrkspc_0123456789' } });
  expect(saved.headerNames).toEqual(['anthropic-workspace-id']);
  const shown = [saved, await save({ name: 'Renamed' }), await send('GET', '/endpoints'), await run()];
  expect(JSON.stringify(shown)).not.toContain('wrkspc_');
  expect(seen.at(-1).headers['anthropic-workspace-id']).toBe('wrkspc_0123456789');

  for (const [more, message] of [
    [{ baseUrl: model.url }, 'The saved headers are not sent to a new baseUrl'],
    [{ headers: { Host: 'other' } }, 'is set by the gateway'],
    [{ headers: { 'a b': 'c' } }, 'is not the name of an HTTP header'],
    [{ headers: { a: 'b\r\nc: d' } }, 'no line break'],
    [{ headers: { a: '1', A: '2' } }, 'is given twice'],
    [{ baseUrl: `${baseUrl}?key=secret`, headers: null }, 'no query but api-version'],
  ]) {
    expect(await save(more)).toMatchObject({
      status: 400,
      message: expect.stringContaining(message),
    });
  }
  await save({ headers: null }).then(() => run());
  expect(seen.at(-1).headers).not.toHaveProperty('anthropic-workspace-id');
});

test('a binding beats a listing, which beats the environment, which beats the newest saved endpoint', async () => {
  const vendorEndpoints = [anthropic('vendor')];
  const bound = { endpoints: { main: anthropic('bound') }, bindings: { harness: 'main' }, vendorEndpoints };
  for (const [sources, keys] of [
    [bound, ['bound', 'bound']],
    [{ vendorEndpoints }, ['vendor', 'listed']],
    [{}, ['newer', 'listed']],
  ]) {
    const { send, keyUsed } = await setUp(sources);
    await send('POST', '/endpoints', anthropic('older'));
    await send('POST', '/endpoints', anthropic('newer'));
    await send('POST', '/endpoints', anthropic('reserved', { providers: ['another'] }));
    await send('POST', '/endpoints', anthropic('foreign', { api: 'gemini' }));
    const before = await keyUsed();
    await send('POST', '/endpoints', anthropic('listed', { providers: ['harness'] }));
    expect([before, await keyUsed()]).toEqual(keys);
  }
});

test('a change takes effect on the next call of a running execution', async () => {
  const changes = [
    ['PUT', '/endpoints/a', anthropic('second')],
    ['DELETE', '/endpoints/a'],
  ];
  const { send, run } = await setUp({}, () => changes.length > 0 && send(...changes.shift()));
  await send('PUT', '/endpoints/a', anthropic('first'));
  expect(await run({ input: 'one two three' })).toMatchObject({
    error: { code: 'MODEL_UNAVAILABLE' },
    usage: { inputTokens: 200, outputTokens: 40 },
  });
  expect(model.requests.slice(-2).map(({ apiKey }) => apiKey)).toEqual(['first', 'second']);
});

test('a running execution keeps its endpoint when a newer default has another format', async () => {
  const save = () => send('PUT', '/endpoints/newer', anthropic('newer', { api: 'gemini' }));
  const { send, run } = await setUp({ modelApis: ['anthropic', 'gemini'] }, save);
  await send('PUT', '/endpoints/first', anthropic('first'));
  expect(await run({ input: 'one two' })).toMatchObject({ state: 'succeeded' });
  expect(model.requests.slice(-2).map(({ apiKey }) => apiKey)).toEqual(['first', 'first']);
});

test("a translated execution keeps the endpoint that has its model, whatever the newer default's format", async () => {
  const directory = new EndpointDirectory({ store: createMemoryStore() });
  const save = (id, api) =>
    directory.ofOperator.save(id, () => ({ endpoint: { id, api, baseUrl: model.url, source: 'saved' } }));
  const wanted = { tenant: 'acme', provider: providerOf('harness', ['anthropic']) };
  await save('first', 'gemini');
  const first = await directory.choose(wanted);
  for (const api of ['gemini', 'anthropic']) {
    await save(`newer-${api}`, api);
    expect((await directory.chooseAgain(wanted, first)).endpoint.id).toBe('first');
  }
});

test('a harness with no endpoint reports its own usage, and only one that calls no model takes a cap', async () => {
  const { run, store } = await setUp();
  const config = { limits: { maxTokens: 1 } };
  const sums = () => store.sumUsage({ tenant: 'acme', groupBy: [], limit: 1 });
  const empty = await sums();
  expect(await run({ config })).toMatchObject({ status: 422 });
  expect(await run({ providerId: 'mock', config })).toMatchObject({ state: 'succeeded' });
  expect(await sums()).toEqual(empty);
  await run();
  expect(await sums()).toMatchObject([{ amounts: { inputTokens: 3n, outputTokens: 4n } }]);
});

test('listing models tests an endpoint, and says why it failed', async () => {
  const { send } = await setUp();
  const modelsOf = async (api, origin) => {
    await send('PUT', `/endpoints/${api}`, { api, baseUrl: baseUrlOf(api, origin), apiKey: KEY });
    return send('GET', `/endpoints/${api}/models`);
  };
  for (const api of ['anthropic', 'openai', 'gemini']) {
    expect(await modelsOf(api, model.url)).toMatchObject({ models: [{ id: 'scripted-model' }] });
  }
  expect(await send('GET', '/providers/harness')).toMatchObject({ models: [{ id: 'scripted-model' }] });

  const refusal = JSON.stringify({ error: { message: `Bad key ${KEY}` } });
  const strict = await fakeEndpoint((response) =>
    response.writeHead(401, { connection: 'close' }).end(refusal),
  );
  expect(await modelsOf('anthropic', strict.url)).toMatchObject({
    status: 503,
    message: expect.stringMatching(/401 \(Bad key \[redacted\]\).*Check its apiKey/),
  });
  strict.close();
  expect((await modelsOf('anthropic', strict.url)).message).toContain('ECONNREFUSED');
  expect(await send('GET', '/providers/harness')).toMatchObject({ status: 200, models: [] });
});
