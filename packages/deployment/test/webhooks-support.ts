import { createSocket } from 'node:dgram';
import dns from 'node:dns/promises';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { createMemoryStore, createRuntime } from '@harness-runtime/core';
import { mock } from '@harness-runtime/provider-mock';
import { expect, onTestFinished } from 'vitest';
import { createWebhooks } from '../src/webhooks/webhooks.ts';
import { drive } from './operations-support.ts';

export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 10 });
export const idsOf = (requests) => requests.map(({ headers }) => headers['webhook-id']);

export function setUpWebhooks({ store = createMemoryStore(), ...options } = {}) {
  const webhooks = createWebhooks({ store, allowPrivateTargets: true, ...options });
  // A copy, so that a spy on the store sees only what the webhooks do.
  const runtime = createRuntime({ providers: [mock()], store: { ...store }, observers: [webhooks.observer] });
  const close = () => webhooks.close().then(() => runtime.close());
  onTestFinished(close);
  const driver = drive(runtime, webhooks.handlers);
  return {
    ...driver,
    store,
    runtime,
    webhooks,
    close,
    create: (tenant, url, events) => driver.send(tenant, 'POST', '/v1/webhooks', { url, events }),
    get: ({ id }, rest = '') => driver.send('a', 'GET', `/v1/webhooks/${id}${rest}`),
  };
}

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

/** Stands in for DNS during one test. It gives every name the IPv4 `address`, once that is set, and no other. */
export async function startNameServer() {
  const names = { address: undefined };
  const socket = createSocket('udp4', (query, { port, address }) => {
    const question = query.subarray(12, query.indexOf(0, 12) + 5);
    const answers = names.address && question.at(-3) === 1 ? 1 : 0;
    const header = [query[0], query[1], 0x81, 0x80, 0, 1, 0, answers, 0, 0, 0, 0];
    const record = answers ? [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, ...names.address.split('.')] : [];
    socket.send(Buffer.from([...header, ...question, ...record]), port, address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const before = dns.getServers();
  dns.setServers([`127.0.0.1:${socket.address().port}`]);
  onTestFinished(() => {
    dns.setServers(before);
    socket.close();
  });
  return names;
}
