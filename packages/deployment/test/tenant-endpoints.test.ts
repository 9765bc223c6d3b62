import { once } from 'node:events';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { LoopShare } from '@harness-runtime/server/internal';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ReplyRoom } from '../src/gateway/reply-room.ts';
import { narrow } from '../src/profiles/narrow.ts';
import { serveEndpoints } from './endpoints-support.ts';
import { fakeEndpoint } from './gateway-support.ts';
import { startNameServer } from './webhooks-support.ts';

/** No test may call a public address, so loopback can stand in for one. */
const loopback = vi.hoisted(() => ({ isPublic: false }));
vi.mock('@harness-runtime/host/internal', async (original) => {
  const real = await original();
  return { ...real, isPrivateAddress: (address) => !loopback.isPublic && real.isPrivateAddress(address) };
});

const USAGE = { input_tokens: 10, output_tokens: 5 };

/** One vendor for all, which lists the key that it was sent as its model, and refuses the key `revoked`. */
async function setUp(sources, betweenCalls, usage = USAGE) {
  const vendor = await fakeEndpoint((response, { method, headers: { 'x-api-key': key } }) => {
    const answer = {
      type: 'message',
      content: [{ type: 'text', text: 'ok' }],
      stop_reason: 'end_turn',
      usage,
    };
    if (key === 'revoked') response.writeHead(401).end('{"error":{"message":"No."}}');
    else response.end(JSON.stringify(method === 'GET' ? { data: [{ id: `of-${key}` }] } : answer));
  });
  const at = (apiKey, more) => ({ api: 'anthropic', baseUrl: vendor.url, apiKey, ...more });
  const server = await serveEndpoints(
    {
      endpoints: { main: at('main'), spare: at('spare'), broken: at('revoked') },
      bindings: { harness: 'main' },
      privateEndpointHosts: [new URL(vendor.url).host],
      ...sources,
    },
    betweenCalls,
  );
  const keys = () => vendor.seen.splice(0).flatMap(({ headers, body }) => (body ? headers['x-api-key'] : []));
  return { ...server, at, keys, vendor, acme: server.as('acme'), other: server.as('other') };
}

test('a conversation changes endpoint between turns, and a warm harness is kept only for the same one', async () => {
  const { acme, keys, opened } = await setUp();
  const { conversationId } = await acme.run();
  for (const endpoint of ['spare', 'spare', undefined])
    await acme.run({ conversationId, config: { endpoint } });
  expect([keys(), opened.length]).toEqual([['main', 'spare', 'spare', 'main'], 3]);
});

test('an endpoint that cannot be used is refused before anything is stored', async () => {
  const { acme, send, at } = await setUp();
  await send('PUT', '/endpoints/reserved', at('reserved', { providers: ['another'] }));
  for (const [request, status, message] of [
    [{ config: { endpoint: 'nowhere' } }, 404, 'nowhere'],
    [{ config: { fallbacks: [{ providerId: 'harness', endpoint: 'nowhere' }] } }, 404, 'nowhere'],
    [{ config: { endpoint: 'reserved' } }, 422, 'only for another'],
    [{ providerId: 'mock', config: { endpoint: 'main' } }, 422, 'takes no endpoint'],
  ])
    expect(await acme.run(request)).toMatchObject({ status, message: expect.stringContaining(message) });
  expect((await acme.send('GET', '/executions')).executions).toEqual([]);
});

test('a provider falls back to itself on another endpoint, and the log says which', async () => {
  const { acme, keys } = await setUp();
  const fallbacks = [{ providerId: 'harness', endpoint: 'spare', model: 'small' }];
  const { state, fallback, events } = await acme.run({ config: { endpoint: 'broken', fallbacks } });
  expect([state, fallback, keys()]).toEqual(['succeeded', 0, ['revoked', 'spare']]);
  expect(events.find(({ type }) => type === 'run.rerouted').data).toMatchObject({
    ...fallbacks[0],
    fallback: 0,
  });
});

test("a profile's endpoint is fixed", () => {
  expect(narrow({ endpoint: 'a' }, {})).toEqual({ endpoint: 'a' });
  for (const profile of [{ endpoint: 'a' }, {}])
    expect(() => narrow(profile, { endpoint: 'b' })).toThrow('endpoint');
});

test('readiness and models follow the tenant and the endpoint', async () => {
  const { acme, other, at } = await setUp({ bindings: {}, isSignedIn: false });
  await acme.send('PUT', '/endpoints/mine', at('own'));
  const statuses = await Promise.all([acme, other].map(({ send }) => send('GET', '/providers/harness')));
  expect(statuses).toMatchObject([
    { readiness: { authenticated: true }, models: [{ id: 'of-own' }] },
    { readiness: { authenticated: false }, models: [] },
  ]);
  expect(await other.run()).toMatchObject({ code: 'PROVIDER_UNAVAILABLE' });
  expect(await other.run({ config: { endpoint: 'spare' } })).toMatchObject({ state: 'succeeded' });
});

test("a tenant's endpoint is its default, shows no secret, and does not exist for another", async () => {
  const { acme, other, as, at, keys } = await setUp();
  const own = at('own-secret', { headers: { 'x-team': 'own-header' } });
  const saved = await acme.send('PUT', '/endpoints/mine', own);
  await acme.send('PUT', '/endpoints/on-request', at('named', { providers: [] }));
  const execution = await acme.run();
  await acme.run({ config: { endpoint: 'on-request' } });
  await other.run();
  expect(keys()).toEqual(['own-secret', 'named', 'main']);
  expect([saved.tenant, execution.effectiveConfig.endpoint]).toEqual(['acme', 'mine']);
  expect(JSON.stringify([saved, execution, await acme.send('GET', '/endpoints')])).not.toMatch(/own-/);

  for (const { send, run } of [other, as('default', true)]) {
    const tryId = async (id) => {
      const path = `/endpoints/${id}`;
      const requests = [
        ['GET', path],
        ['GET', `${path}/models`],
        ['DELETE', path],
        ['POST', `${path}:release`],
      ];
      const replies = [await run({ config: { endpoint: id } })];
      for (const request of requests) replies.push(await send(...request));
      return replies.map(({ status, message }) => `${status} ${message.replaceAll(id, '')}`);
    };
    expect(await tryId('mine')).toEqual(await tryId('never-saved'));
    expect(JSON.stringify(await send('GET', '/endpoints'))).not.toContain('mine');
  }
  expect(await as('default').send('PUT', '/endpoints/mine', own)).toMatchObject({ status: 403 });
});

test("a tenant learns the ids of the operator's endpoints that it may use, and nothing of the others", async () => {
  const { acme, other, at, keys } = await setUp({
    sharedEndpoints: ['broken'],
    grants: { other: { endpoints: ['spare'] } },
  });
  expect(await acme.send('GET', '/endpoints')).toEqual({
    status: 200,
    endpoints: [],
    shared: [{ id: 'broken', api: 'anthropic' }],
    nextCursor: null,
  });
  for (const [method, body] of [['GET'], ['PUT', at('own')], ['DELETE']])
    expect((await acme.send(method, '/endpoints/broken', body)).status).toBe(403);
  const config = { endpoint: 'spare' };
  expect([(await acme.run({ config })).status, (await acme.send('GET', '/endpoints/spare')).status]).toEqual([
    404, 404,
  ]);
  await acme.run();
  await acme.send('PUT', '/endpoints/spare', at('own'));
  for (const { run } of [acme, other]) await run({ config });
  expect(keys()).toEqual(['own', 'spare']);
});

test("work never passes from a tenant's key to the operator's unasked", async () => {
  const changes = [];
  const { acme, as, at, keys } = await setUp({}, () => changes.shift()?.());
  await acme.send('PUT', '/endpoints/mine', at('own'));
  await as('default', true).send('PUT', '/endpoints/mine', at('operators', { providers: [] }));
  changes.push(() => acme.send('DELETE', '/endpoints/mine'));
  expect(await acme.run({ input: 'one two' })).toMatchObject({ error: { code: 'MODEL_UNAVAILABLE' } });
  expect(await acme.run()).toMatchObject({ status: 422, message: expect.stringContaining(':release') });
  expect(await acme.run({ config: { endpoint: 'mine' } })).toMatchObject({ status: 404 });
  expect(keys()).toEqual(['own']);

  await as('default', true).send('DELETE', '/endpoints/mine');
  await acme.send('PUT', '/endpoints/mine', at('revoked', { providers: [] }));
  const fallingTo = (endpoint) =>
    acme.run({ config: { endpoint: 'mine', fallbacks: [{ providerId: 'harness', endpoint }] } });
  expect(await fallingTo(undefined)).toMatchObject({ status: 422 });
  await fallingTo('spare');
  await acme.send('PUT', '/endpoints/mine', at('own'));
  await acme.send('POST', '/endpoints/mine:release');
  await acme.run();
  expect(keys()).toEqual(['revoked', 'spare', 'main']);
});

test("the ledger says whose key paid, and a budget counts only the operator's", async () => {
  const { acme, at } = await setUp({ budgetOf: () => ({ maxTokens: 15 }) });
  await acme.send('PUT', '/endpoints/mine', at('own'));
  const onOperator = { config: { endpoint: 'main' } };
  const outcomes = [];
  for (const request of [
    {},
    onOperator,
    onOperator,
    {},
    { input: 'a b', config: { limits: { maxTokens: 15 } } },
  ]) {
    const { state, error, code } = await acme.run(request);
    outcomes.push(code ?? error?.details.limit ?? state);
  }
  expect(outcomes).toEqual(['succeeded', 'succeeded', 'BUDGET_EXHAUSTED', 'succeeded', 'maxTokens']);
  expect((await acme.send('GET', '/usage?paidBy=tenant')).rows).toMatchObject([{ calls: 3 }]);
  const csv = await (await acme.app.request('/v1/usage?groupBy=paidBy&format=csv')).text();
  expect(csv).toMatch(/^paidBy,calls,.*\r?\noperator,1,.*\r?\ntenant,3,/);
});

test("what a tenant's endpoint states is bounded, and takes no price of the operator's endpoint", async () => {
  const prices = {
    'mine:m': { inputPerMTok: 0, outputPerMTok: 0 },
    dear: { inputPerMTok: 1e6, outputPerMTok: 1e6 },
  };
  const { acme, at } = await setUp({ prices }, undefined, { input_tokens: 1e15, output_tokens: 1e15 });
  await acme.send('PUT', '/endpoints/mine', at('own'));
  const tokens = { inputTokens: 1e7, outputTokens: 1e7 };
  expect((await acme.run()).usage).toEqual(tokens);
  expect((await acme.run({ config: { model: 'dear' } })).usage).toEqual({ ...tokens, costUsd: 100 });
});

test('a tenant has a bounded number of endpoints, of a bounded size', async () => {
  const { acme, at } = await setUp();
  const replies = await Promise.all(
    Array.from({ length: 33 }, () => acme.send('POST', '/endpoints', at('own'))),
  );
  expect(replies.filter(({ status }) => status !== 201)).toMatchObject([{ status: 409 }]);
  const path = `/endpoints/${replies.find(({ id }) => id).id}`;
  const headers = { a: 'x'.repeat(8192), b: 'x'.repeat(8192) };
  expect((await acme.send('PUT', path, at('own', { headers }))).status).toBe(400);
  expect((await acme.send('PUT', path, at('new'))).status).toBe(200);
});

test("a tenant's replies share one room, which they leave as they end", async () => {
  const room = new ReplyRoom(new LoopShare(), 10);
  function read(tenant, reply) {
    const body = room.admit(tenant, Readable.from([Buffer.from(reply)]));
    return text(body).finally(() => body.destroy());
  }
  const slow = new Readable({ read() {} });
  const held = room.admit('acme', slow);
  slow.push('123456');
  await once(held, 'data');
  await expect(read('acme', '12345')).rejects.toThrow('replies under way');
  expect(await read('other', '12345')).toBe('12345');
  await once(held.destroy(), 'close').catch(() => {});
  expect(await read('acme', '1234567890')).toBe('1234567890');
});

test('a list of models is bounded', async () => {
  const { acme, at, vendor } = await setUp();
  const lists = [[{ id: 'x'.repeat(257) }, { id: 'a', name: 'x'.repeat(999) }], Array(250_000).fill(0)];
  vendor.server.removeAllListeners('request');
  vendor.server.on('request', (_request, response) => response.end(JSON.stringify({ data: lists.shift() })));
  await acme.send('PUT', '/endpoints/mine', at('own'));
  expect((await acme.send('GET', '/endpoints/mine/models')).models).toEqual([
    { id: 'a', name: 'x'.repeat(256) },
  ]);
  expect((await acme.send('GET', '/endpoints/mine/models')).message).toContain('its list is over');
});

const PRIVATE = expect.stringMatching(/is a private address, or resolves to one.*privateEndpointHosts/);

test('a private address is refused when it is saved, called, or asked for its models', async () => {
  const names = await startNameServer();
  const { acme, at, vendor } = await setUp({ privateEndpointHosts: ['127.0.0.1:1'] });
  const saveAt = (host) =>
    acme.send('PUT', '/endpoints/mine', at('own', { baseUrl: vendor.url.replace('127.0.0.1', host) }));
  expect((await saveAt('model.test')).status).toBe(200);
  names.address = '127.0.0.1';
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]', 'model.test'])
    expect(await saveAt(host)).toMatchObject({ status: 400, message: PRIVATE });
  expect(await acme.run()).toMatchObject({ error: { code: 'MODEL_UNAVAILABLE', message: PRIVATE } });
  expect(await acme.send('GET', '/endpoints/mine/models')).toMatchObject({ status: 503, message: PRIVATE });
  expect(vendor.seen).toEqual([]);
});

test.each(['directly', 'through a proxy'])(
  'each connection %s goes to the very address that was judged',
  async (way) => {
    const names = await startNameServer();
    const { acme, at, vendor } = await setUp();
    vendor.server.prependListener('request', (_request, response) =>
      response.setHeader('connection', 'close'),
    );
    const { host, port } = new URL(vendor.url);
    const proxy = await fakeEndpoint(() => {});
    const tunnels = [];
    proxy.server.on('connect', ({ url }, socket) => {
      tunnels.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      vendor.server.emit('connection', socket);
    });
    if (way !== 'directly') vi.stubEnv('HTTP_PROXY', proxy.url);
    onTestFinished(() => {
      vi.stubEnv('HTTP_PROXY', undefined);
      loopback.isPublic = false;
    });
    names.address = '127.0.0.1';
    loopback.isPublic = true;
    await acme.send('PUT', '/endpoints/mine', at('own', { baseUrl: `http://model.test:${port}` }));
    expect(await acme.run()).toMatchObject({ state: 'succeeded' });
    loopback.isPublic = false;
    expect(await acme.send('GET', '/endpoints/mine/models')).toMatchObject({ status: 503, message: PRIVATE });
    expect(vendor.seen.map(({ headers }) => headers.host)).toEqual([`model.test:${port}`]);
    expect(tunnels).toEqual(way === 'directly' ? [] : [host]);
  },
);
