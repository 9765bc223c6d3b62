import dns from 'node:dns';
import { once } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { fakeEndpoint, metered } from './gateway-support.ts';

const answerOk = (response) => response.end('{}');
/** The same server under a name that is not loopback's. */
const remote = ({ url }) => url.replace('127.0.0.1', 'model.test');
const failureOf = async (url) => {
  const reply = await (await metered('anthropic', url)).post('/v1/messages');
  return `${reply.status} ${(await reply.json()).error.message}`;
};

beforeEach(() => {
  const { lookup } = dns;
  vi.spyOn(dns, 'lookup').mockImplementation((_name, ...rest) => lookup('127.0.0.1', ...rest));
});
afterEach(() => {
  vi.restoreAllMocks();
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY']) vi.stubEnv(name, undefined);
});

test('calls go through HTTP_PROXY, unless the endpoint is on loopback or in NO_PROXY', async () => {
  const [proxy, endpoint] = [await fakeEndpoint(answerOk), await fakeEndpoint(answerOk)];
  const call = async (url) => (await metered('anthropic', url)).post('/v1/messages');
  vi.stubEnv('HTTP_PROXY', proxy.url);
  await call(remote(endpoint));
  await call(endpoint.url);
  await call(endpoint.url.replace('127.0.0.1', 'localhost'));
  vi.stubEnv('NO_PROXY', 'model.test');
  await call(remote(endpoint));
  expect(proxy.seen.map(({ url }) => url)).toEqual([`${remote(endpoint)}/v1/messages`]);
  expect(endpoint.seen).toHaveLength(3);
});

test("an error that is the proxy's names the proxy, and not its password", async () => {
  let status = 503;
  const proxy = await fakeEndpoint((response) => response.writeHead(status).end('<h1>No route</h1>'));
  proxy.server.on('connect', (_request, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  const address = proxy.url.replace('//', '//user:hunter2@');
  vi.stubEnv('HTTP_PROXY', address);
  vi.stubEnv('HTTPS_PROXY', address);
  const failures = [await failureOf(remote(proxy)), await failureOf(remote(proxy).replace('http', 'https'))];
  status = 407;
  failures.push(await failureOf(remote(proxy)));
  proxy.close();
  failures.push(await failureOf(remote(proxy)));
  vi.stubEnv('NO_PROXY', 'model.test');
  failures.push(await failureOf(remote(proxy)));
  expect(failures).toEqual([
    expect.stringMatching(/^502 .* proxy in the server's HTTP_PROXY: it answered 503/),
    expect.stringMatching(/^502 .* proxy in the server's HTTPS_PROXY: it answered 403/),
    expect.stringMatching(/^502 .* proxy in the server's HTTP_PROXY: it answered 407/),
    expect.stringMatching(/^502 .* proxy in the server's HTTP_PROXY: ECONNREFUSED/),
    expect.stringMatching(/^502 .* could not be reached: ECONNREFUSED. Check its baseUrl/),
  ]);
  expect(failures.join()).not.toContain('hunter2');
});

test("the endpoint's own error passes through the proxy as it is", async () => {
  const proxy = await fakeEndpoint((response) =>
    response.writeHead(503, { 'content-type': 'application/json' }).end('{"error":{"message":"Loading"}}'),
  );
  vi.stubEnv('HTTP_PROXY', proxy.url);
  expect(await failureOf(remote(proxy))).toBe('503 Loading');
});

test('a call that still waits for the tunnel of HTTPS_PROXY ends with its execution, and costs nothing', async () => {
  const proxy = await fakeEndpoint(answerOk);
  vi.stubEnv('HTTPS_PROXY', proxy.url);
  const address = remote(proxy).replace('http', 'https');
  const { post, meter, totals } = await metered('anthropic', address);
  const failure = post('/v1/messages').catch((error) => error);
  const [{ url }, socket] = await once(proxy.server, 'connect');
  await meter.end();
  socket.destroy();
  expect([url, totals]).toEqual([new URL(address).host, []]);
  expect(await failure).toBeInstanceOf(Error);
});
