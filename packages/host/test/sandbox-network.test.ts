import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openSandbox } from '../src/index.ts';
import { NamespaceSupply } from '../src/network/namespace-supply.ts';
import { mayUse, parseRule } from '../src/network/rule.ts';
import { openConfined, skipWithoutSandbox } from './sandbox-support.ts';
import { shell } from './support.ts';

await skipWithoutSandbox();

async function startServer(name) {
  const server = createServer(async (request, response) => response.end(name + (await text(request))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}/v1` };
}

/** Makes each request in turn, and prints the replies as JSON. */
const CLIENT = `const { request } = require('http'), { text } = require('stream/consumers'), { once } = require('events');
const proxy = () => ({ host: '127.0.0.1', port: new URL(process.env.HTTPS_PROXY).port, agent: false });
const reply = async (sent) => { const [got] = await once(sent, 'response'); return got.statusCode + ' ' + await text(got); };
const ways = {
  direct: (url) => reply(request(url, { agent: false }).end()),
  proxy: (path) => reply(request({ ...proxy(), path, method: 'POST' }).end('+body')),
  async tunnel(path) {
    const [got, socket] = await once(request({ ...proxy(), path, method: 'CONNECT' }).end(), 'connect');
    return got.statusCode === 200 ? reply(request({ createConnection: () => socket }).end()) : (socket.destroy(), got.statusMessage);
  },
};
(async () => {
  const replies = [];
  for (const [way, target] of JSON.parse(process.argv[1])) replies.push(await ways[way](target).catch((error) => error.code));
  console.log(JSON.stringify(replies));
})()`;

async function ask(network, gatewayUrl, requests) {
  const { run } = await openConfined({ network }, { gatewayUrl });
  return JSON.parse(await run({ command: process.execPath, args: ['-e', CLIENT, JSON.stringify(requests)] }));
}

test.each([
  ['open', '200 other'],
  [undefined, 'ECONNREFUSED'],
  ['none', 'ECONNREFUSED'],
  [['example.test'], 'ECONNREFUSED'],
])('under %j the gateway is reachable, and another port gives %s', async (network, outcome) => {
  const [gateway, other] = await Promise.all([startServer('gateway'), startServer('other')]);
  const requests = [gateway, other].map(({ url }) => ['direct', url]);
  expect(await ask(network, gateway.url, requests)).toEqual(['200 gateway', outcome]);
});

test('the proxy passes what is listed, and names the setting when it refuses', async () => {
  const [listed, other] = await Promise.all([startServer('listed'), startServer('other')]);
  const replies = await ask([`localhost:${listed.port}`], undefined, [
    ['direct', listed.url],
    ['proxy', `http://localhost:${listed.port}/`],
    ['tunnel', `localhost:${listed.port}`],
    ['proxy', other.url],
    ['tunnel', `localhost:${other.port}`],
    ['proxy', '/no-host'],
  ]);
  expect(replies).toEqual([
    '200 listed',
    '200 listed+body',
    '200 listed',
    expect.stringMatching(`^403 Refused by sandbox.network: .* can add 127.0.0.1:${other.port} `),
    expect.stringMatching(`^Refused by sandbox.network: .* can add 127.0.0.1:${other.port} `),
    expect.stringMatching(/^403 .* takes a full/),
  ]);
});

test('mayReach follows names, wildcards and ports', async () => {
  const { host } = await openConfined({ network: ['One.test', '*.two.test:443', '127.0.0.1:8080'] });
  const reachable = [
    'http://one.test:81/',
    'https://one.test./',
    'https://a.b.two.test',
    'http://localhost:8080',
  ];
  const others = [
    'http://a.one.test',
    'https://two.test',
    'https://atwo.test',
    'http://a.two.test',
    'nonsense',
  ];
  expect([...reachable, ...others].filter(host.sandbox.mayReach)).toEqual(reachable);
});

test('the word public is read in any case', () => {
  expect(parseRule(['Public'])).toEqual(parseRule('public'));
});

test.each([
  'https://one.test',
  '*',
  'one.test:0',
  'one.test/path',
  '127.0.0.1',
  'localhost',
  'open',
  'None',
  '11434',
  '',
])('%j is no entry', async (entry) => {
  await expect(openSandbox({ network: [entry] })).rejects.toThrow('sandbox.network cannot take');
});

test.each([
  [['public'], 'any.test', ['11.0.0.1']],
  [['public', 'host.test'], 'host.test', ['11.0.0.1', '10.0.0.1', 'fd00::1']],
  [['public', 'host.test:81'], 'host.test', ['11.0.0.1']],
  [['public', '*.corp.test'], 'a.corp.test', ['11.0.0.1', '10.0.0.1', 'fd00::1']],
  [['*.corp.test'], 'a.corp.test', ['11.0.0.1']],
  [['*.corp.test', '10.0.0.1'], 'a.corp.test', ['11.0.0.1', '10.0.0.1']],
])('under %j, %s may resolve to %j', (setting, host, allowed) => {
  const never = [
    '127.0.0.1',
    '::1',
    '::ffff:127.0.0.1',
    '0.0.0.0',
    '169.254.0.9',
    'fe80::1',
    '64:ff9b::7f00:1',
  ];
  const addresses = ['11.0.0.1', '10.0.0.1', 'fd00::1', ...never];
  expect(addresses.filter((address) => mayUse(parseRule(setting), { host, port: 80 }, address))).toEqual(
    allowed,
  );
});

test("a session's processes share one loopback, and another conversation has its own", async () => {
  const { host, session, run } = await openConfined();
  const serve = `const listen = (port, host) => new Promise((done) => require('http').createServer((_, reply) => reply.end(host)).listen(port, host, done));
    Promise.all([listen(3128, '0.0.0.0'), listen(3000, '127.0.0.1')]).then(() => console.log('up'))`;
  const server = await session.spawn({ command: process.execPath, args: ['-e', serve] });
  await server.stdout[Symbol.asyncIterator]().next();
  const requests = [
    ['direct', 'http://127.0.0.1:3128'],
    ['direct', 'http://127.0.0.1:3000'],
    ['proxy', 'http://app.localhost:3000'],
  ];
  const client = { command: process.execPath, args: ['-e', CLIENT, JSON.stringify(requests)] };
  expect(JSON.parse(await run(client))).toEqual(['200 0.0.0.0', '200 127.0.0.1', '200 127.0.0.1']);

  const other = await host.enter({ conversationId: 'other', providerId: 'fake' });
  expect(JSON.parse(await text((await other.spawn(client)).stdout))).toEqual([
    'ECONNREFUSED',
    'ECONNREFUSED',
    expect.stringMatching(/^403 /),
  ]);
});

test("a provider's variable that cannot work there is refused by the setting's name", async () => {
  const { session, run } = await openConfined({ network: ['public', '127.0.0.1:11434'] });
  for (const env of [{ OPENAI_BASE_URL: 'http://localhost:8080/v1' }, { HTTPS_PROXY: 'http://proxy.test' }])
    await expect(session.spawn({ ...shell(':'), env })).rejects.toThrow('sandbox.network');
  const env = { OLLAMA_HOST: 'localhost:11434', BASE_URL: 'http://localhost:3000' };
  expect(await run({ ...shell('echo ran'), env })).toBe('ran\n');
});

test('a session with no agent gets its network only if it starts a process, and then a private one', async () => {
  const { url } = await startServer('outside');
  const { host } = await openConfined();
  const taking = vi.spyOn(NamespaceSupply.prototype, 'take');
  const preparing = vi.spyOn(NamespaceSupply.prototype, 'prepareSoon');
  onTestFinished(() => vi.restoreAllMocks());
  const session = await host.enter({ conversationId: 'other', providerId: 'mock', hasNoAgent: true });
  expect(taking).not.toHaveBeenCalled();
  expect(preparing).not.toHaveBeenCalled();
  const client = { command: process.execPath, args: ['-e', CLIENT, JSON.stringify([['direct', url]])] };
  expect(JSON.parse(await text((await session.spawn(client)).stdout))).toEqual(['ECONNREFUSED']);
  expect(taking).toHaveBeenCalledOnce();
});
