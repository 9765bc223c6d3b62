import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { limitPipelining } from '../src/pipelining.ts';

const REQUEST = 'GET / HTTP/1.1\r\nhost: a\r\n\r\n';

async function connectTo(handle) {
  const server = limitPipelining(createServer(handle));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const socket = connect(server.address().port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => {
    socket.destroy();
    server.close();
  });
  return socket;
}

test('a flood of requests on one connection is closed, and the rest of it is not parsed', async () => {
  let count = 0;
  const socket = await connectTo(() => count++);
  socket.resume().write(REQUEST.repeat(1000));
  await new Promise((resolve) => socket.once('close', resolve));
  expect(count).toBe(18);
});

test('a few requests at a time are answered, however often they come', async () => {
  const socket = await connectTo((_, response) => response.end('quince'));
  const chunks = socket[Symbol.asyncIterator]();
  let replies = '';
  for (const total of [10, 20, 30]) {
    socket.write(REQUEST.repeat(10));
    while (replies.split('quince').length <= total) {
      const { done, value } = await chunks.next();
      expect(done).toBe(false);
      replies += value;
    }
  }
});
