import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { openSandbox } from '../src/index.ts';
import { openConfined, skipWithoutSandbox } from './sandbox-support.ts';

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
  ['none', 'ECONNREFUSED'],
  [['example.test'], 'ECONNREFUSED'],
])('under %j the gateway is reachable, and another port gives %s', async (network, outcome) => {
  const [gateway, other] = await Promise.all([startServer('gateway'), startServer('other')]);
  const requests = [gateway, other].map(({ url }) => ['direct', url]);
  expect(await ask(network, gateway.url, requests)).toEqual(['200 gateway', outcome]);
});

test('the proxy passes what is listed, and names the setting when it refuses', async () => {
  const [listed, other] = await Promise.all([startServer('listed'), startServer('other')]);
  const replies = await ask(['localhost', `127.0.0.1:${listed.port}`], undefined, [
    ['direct', listed.url],
    ['proxy', `http://localhost:${listed.port}/`],
    ['tunnel', `localhost:${listed.port}`],
    ['proxy', other.url],
    ['proxy', `http://localhost:${other.port}/`],
    ['tunnel', `localhost:${other.port}`],
    ['proxy', '/no-host'],
  ]);
  expect(replies).toEqual([
    '200 listed',
    '200 listed+body',
    '200 listed',
    expect.stringMatching(/^403 The sandbox may not reach .* sandbox\.network/),
    expect.stringMatching(/^403 localhost has a private address.* sandbox\.network/),
    'Refused by sandbox.network',
    expect.stringMatching(/^403 The proxy takes a full/),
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

test.each(['https://one.test', '*', 'one.test:0', 'one.test/path', '127.0.0.1', ''])(
  '%j is no entry',
  async (entry) => {
    await expect(openSandbox({ network: [entry] })).rejects.toThrow('sandbox.network cannot take');
  },
);
