import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** On loopback. `answer` gives a status, or takes the response over and gives nothing. */
export async function startReceiver(answer = (_response, _request) => 200) {
  const arrivals = new EventEmitter();
  const receiver = {
    answer,
    requests: [],
    connections: 0,
    port: 0,
    url: '',
    async received(count) {
      while (receiver.requests.length < count) await once(arrivals, 'request');
      return receiver.requests;
    },
  };
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const request = { path: incoming.url, headers: incoming.headers, body };
    receiver.requests.push(request);
    const status = receiver.answer(response, request);
    if (status) response.writeHead(status).end();
    arrivals.emit('request');
  });
  server.on('connection', () => receiver.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  receiver.port = server.address().port;
  receiver.url = `http://127.0.0.1:${receiver.port}/hook`;
  return receiver;
}
