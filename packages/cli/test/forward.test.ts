import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import { openSandbox } from '@harness-runtime/host';
import { expect, test } from 'vitest';
import { ALLOW, dataOf, startService } from './durability/service.ts';

const { reason } = await openSandbox();

/** Port 3000 serves a page. Port 3001 speaks first, and echoes all that it got once the client has ended. */
const SERVERS = `require('http').createServer((_, reply) => reply.end('quince')).listen(3000, '0.0.0.0', () =>
  require('net').createServer({ allowHalfOpen: true }, async (socket) => {
    socket.on('error', () => {}).write('hello');
    const chunks = [];
    socket.on('data', (chunk) => chunks.push(chunk)).on('end', () => socket.end(Buffer.concat(chunks)));
  }).listen(3001, 'localhost', () => require('fs').writeFileSync('up', '')))`.replaceAll('\n', '');
const START = `${process.execPath} -e "${SERVERS}" & until [ -e up ]; do sleep 0.05; done`;

test("an agent's server is reached by its owner, through `harness forward`, and by no other tenant", async ({
  skip,
}) => {
  skip(reason !== undefined, `no sandbox: ${reason}`);
  const service = await startService({ providers: { terminal: { enabled: true } } });
  const [owner, stranger] = await Promise.all(
    ['a', 'b'].map((tenant) => service.client.createKey({ tenant, name: tenant })),
  );
  const [a, b] = [owner, stranger].map(({ secret }) => service.connect({ apiKey: secret }));
  const shell = (client, input, conversationId) =>
    client.run({ conversationId, providerId: 'terminal', input, config: ALLOW });
  const { id } = await a.createConversation();
  const forward = (port) =>
    service.user.start([
      'forward',
      id,
      port,
      '--local-port',
      '0',
      '--url',
      service.url,
      '--key',
      owner.secret,
    ]);
  await expect(a.connectToPort(id, 3000)).rejects.toThrow('no live session');

  await shell(a, START, id);
  expect((await shell(a, 'curl -s localhost:3000', id)).finalOutput).toBe('quince');
  expect((await shell(b, 'curl -s localhost:3000; echo $?')).finalOutput.trim()).toBe('7');
  await expect(b.connectToPort(id, 3000)).rejects.toMatchObject({ code: 'NOT_FOUND' });

  const opened = await service.post(
    `/v1/conversations/${id}:connect`,
    { port: 3000 },
    { authorization: `Bearer ${owner.secret}` },
  );
  let frames = '';
  for await (const chunk of opened.body.values({ preventCancel: true })) {
    frames += Buffer.from(chunk);
    if (frames.includes('}')) break;
  }
  const [connectionId] = /conn_\w+/.exec(frames);
  await expect(b.sendToConnection(connectionId, {})).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await a.sendToConnection(connectionId, { end: true });

  const [wrong, right] = [forward('3999'), forward('3001')];
  expect(await wrong.ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Nothing listens on port 3999'),
  });
  const [, localPort] = await right.printed(/127\.0\.0\.1:(\d+)/);
  const socket = connect({ host: '127.0.0.1', port: Number(localPort), allowHalfOpen: true });
  await once(socket, 'readable');
  const bytes = randomBytes(2 ** 20);
  expect((await buffer(socket.end(bytes))).equals(Buffer.concat([Buffer.from('hello'), bytes]))).toBe(true);

  const { readable, writable } = await a.connectToPort(id, 3000);
  await writable.getWriter().write(Buffer.from('GET / HTTP/1.0\r\n\r\n'));
  expect(await text(readable)).toMatch(/^HTTP\/1.1 200 .*quince$/s);

  const outside = await shell(b, `curl -s --noproxy '' ${service.url.replace('http', 'https')}`);
  expect(dataOf(await b.listEvents(outside.id), 'notice')).toEqual([
    { code: 'NETWORK_REFUSED', message: expect.stringContaining('sandbox.network') },
  ]);

  await service.client.revokeKey(owner.id);
  expect(await right.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('ended the forward') });
});
