import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { discardUnreadBodies } from '../src/unread-bodies.ts';

/** A client that has been refused before it sent any of its body, and that never closes by itself. */
async function refusedClient(length, limits) {
  const server = createServer((_, response) => response.writeHead(413).end());
  discardUnreadBodies(server, { maxBytes: 2 ** 30, maxMs: 3_600_000, ...limits });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = connect({ port: server.address().port, host: '127.0.0.1', allowHalfOpen: true });
  onTestFinished(() => {
    client.destroy();
    server.close();
  });
  const [accepted] = await once(server, 'connection');
  const bytesReadAtClose = new Promise((resolve) => accepted.on('close', () => resolve(accepted.bytesRead)));
  client.on('error', () => {});
  client.write(`POST / HTTP/1.1\r\nhost: a\r\nconnection: close\r\ncontent-length: ${length}\r\n\r\n`);
  expect(String(await once(client, 'data'))).toContain('413');
  return { client, bytesReadAtClose };
}

test('the connection closes when the refused body has ended, and no sooner', async () => {
  const { client, bytesReadAtClose } = await refusedClient(2 ** 20);
  client.write(Buffer.alloc(2 ** 20));
  expect(await bytesReadAtClose).toBeGreaterThan(2 ** 20);
});

test('no more than the limit is read of a refused body', async () => {
  const { client, bytesReadAtClose } = await refusedClient(2 ** 40, { maxBytes: 2 ** 18 });
  client.write(Buffer.alloc(2 ** 22));
  expect(await bytesReadAtClose).toBeLessThan(2 ** 20);
});

test('a refused body that never comes does not keep its connection', async () => {
  const { bytesReadAtClose } = await refusedClient(2 ** 20, { maxMs: 1 });
  expect(await bytesReadAtClose).toBeLessThan(100);
});
