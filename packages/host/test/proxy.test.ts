import dns from 'node:dns/promises';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { connect, Server, Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { blockingPost, WAYS_TO_SEND } from '../../../scripts/test/blocking-post.ts';
import { Connections } from '../src/network/connections.ts';
import { Dialer } from '../src/network/dialer.ts';
import { serveNames } from '../src/network/name-server.ts';
import { createProxy, splice } from '../src/network/proxy.ts';
import { parseRule } from '../src/network/rule.ts';

async function startProxy(token, { pace, page = 'quince' } = {}) {
  const connections = new Connections('a', pace);
  onTestFinished(() => connections.close());
  const dialer = new Dialer({ env: {} });
  const servers = [
    createServer((_, response) => response.end(page)),
    createProxy(dialer, { connections, token }),
  ];
  await Promise.all(
    servers.map((each) => once(connections.accept(each).listen(0, '127.0.0.1'), 'listening')),
  );
  const [far, near] = servers.map((each) => each.address().port);
  return {
    url: `http://127.0.0.1:${near}`,
    far,
    dial: vi.spyOn(dialer, 'dial'),
    get: (header) => `GET http://127.0.0.1:${far}/ HTTP/1.1\r\nhost: far\r\n${header}\r\n\r\n`,
    send(bytes) {
      const socket = connect(near, '127.0.0.1');
      socket.write(bytes);
      return text(socket);
    },
  };
}

/** A dialer whose look-ups of IPv4 addresses this function answers. */
function dialerWith(resolve4) {
  onTestFinished(() => vi.restoreAllMocks());
  vi.spyOn(dns.Resolver.prototype, 'resolve4').mockImplementation(resolve4);
  vi.spyOn(dns.Resolver.prototype, 'resolve6').mockResolvedValue([]);
  return new Dialer({ rule: parseRule('public'), env: {} });
}

test.for(['a request', 'a tunnel'])(
  "a download through %s is charged to its tenant's share, and waits for it",
  async (way) => {
    let [spentMs, waiting, mostWaiting] = [0, 0, 0];
    async function spend(costMs) {
      spentMs += costMs;
      mostWaiting = Math.max(mostWaiting, ++waiting);
      await new Promise(setImmediate);
      waiting--;
    }
    const page = 'x'.repeat(4 * 2 ** 20);
    const { far, get, send } = await startProxy(undefined, { pace: { spend }, page });
    const tunnel = way === 'a tunnel' ? `CONNECT 127.0.0.1:${far} HTTP/1.1\r\n\r\n` : '';
    expect((await send(tunnel + get('connection: close'))).endsWith(page)).toBe(true);
    expect(spentMs).toBeGreaterThan(1);
    // A stream that is paused may still give the chunk that it was reading.
    expect(mostWaiting).toBeLessThan(4);
  },
);

test('a request that promises trailers and can have none is served', async () => {
  const { get, send } = await startProxy();
  expect(await send(get('trailer: x-sum'))).toMatch(/^HTTP\/1.1 200 .*quince$/s);
});

test('requests that do not wait for an answer open one connection between them', async () => {
  const { get, send, dial } = await startProxy();
  expect(await send(get('accept: */*').repeat(10))).toMatch(/^HTTP\/1.1 200 .*quince$/s);
  expect(dial).toHaveBeenCalledOnce();
});

test.each([
  [403, undefined],
  [407, 'token'],
])('a client that sends all before it reads gets its %d', async (status, token) => {
  const { url } = await startProxy(token);
  expect(await blockingPost(url, '/no-full-url', WAYS_TO_SEND[0])).toBe(status);
});

test('a tunnel whose client has left by the time it is made is closed', () => {
  const far = new Socket();
  splice(new Socket().destroy(), far);
  expect(far.destroyed).toBe(true);
});

test("a tenant's sockets are limited, but each of its sessions keeps some, and other tenants keep all", async () => {
  const sockets = [];
  function taken(tenant, count) {
    const server = new Connections(tenant).accept(new Server());
    const offered = Array.from({ length: count }, () => new Socket());
    for (const socket of offered) server.emit('connection', socket);
    sockets.push(...offered.filter(({ destroyed }) => !destroyed));
    return offered.filter(({ destroyed }) => !destroyed).length;
  }
  expect([taken('b', 4100), taken('b', 100), taken('c', 100)]).toEqual([4096, 64, 100]);
  await Promise.all(sockets.map((socket) => once(socket.destroy(), 'close')));
  expect(taken('b', 100)).toBe(100);
});

test('a session looks up only so many names at once', async () => {
  const answer = Promise.withResolvers();
  const dialer = dialerWith(() => answer.promise);
  const route = (host) => dialer.route({ host, port: 443 }, false);
  const waiting = Array.from({ length: 64 }, (_, index) => route(`slow${index}.test`));
  await expect(route('next.test')).rejects.toThrow('already looking up 64 names');
  answer.resolve(['11.0.0.1']);
  await Promise.all(waiting);
  expect(await route('next.test')).toMatchObject({ addresses: ['11.0.0.1'] });
});

test("only the first few of a name's addresses are used", async () => {
  const many = Array.from({ length: 200 }, (_, index) => `11.0.0.${index + 1}`);
  expect(await dialerWith(async () => many).allowedAddresses('many.test')).toEqual(many.slice(0, 8));
});

test('the name server outlives malformed packets, and looks up no name with odd bytes', async () => {
  const { default: packet } = await import('dns-packet');
  const query = (name) => packet.encode({ type: 'query', questions: [{ type: 'A', name }] });
  const replied = Promise.withResolvers();
  const socket = Object.assign(new EventEmitter(), {
    send: (reply) => packet.decode(reply).answers.map(({ data }) => replied.resolve(data)),
  });
  const addressesOf = vi.fn(async () => ['11.0.0.1']);
  serveNames(socket, addressesOf);
  const malformed = [Buffer.alloc(0), Buffer.alloc(512, 0xc0), query('cut.test').subarray(0, 15)];
  for (const message of [...malformed, query('other.test\0.corp.test'), query('a.corp.test')])
    socket.emit('message', message, {});
  expect(await replied.promise).toBe('11.0.0.1');
  expect(addressesOf.mock.calls).toEqual([['a.corp.test']]);
});
