import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { usageAmounts } from '@harness-runtime/core/internal';
import { afterAll, beforeAll, beforeEach, onTestFinished } from 'vitest';
import { openPostgresStore } from '../src/index.ts';
import { startPostgres, withoutPostgres } from './postgres-server.ts';

/** One server for the file. Without PostgreSQL, each of its tests skips. */
export function usePostgres() {
  const postgres = {};
  beforeAll(async () => withoutPostgres ?? void Object.assign(postgres, await startPostgres()));
  beforeEach(({ skip }) => skip(withoutPostgres !== undefined, withoutPostgres));
  afterAll(() => postgres.stop?.());
  return postgres;
}

export async function open(url, logger?) {
  const store = await openPostgresStore({ url, logger });
  onTestFinished(() => store.close());
  return store;
}

export const times = (length, make) => Array.from({ length }, (_, at) => make(at));
export const draft = (type, data = {}) => ({ type, data });
export const delta = (text) => draft('output.text.delta', { messageId: 'm', text });
export const conversation = () => ({
  id: `conv_${randomUUID()}`,
  metadata: {},
  createdAt: '2026-01-01T00:00:00.000Z',
});
export const submission = (conversationId, effectiveConfig = {}) => ({
  conversationId,
  providerId: 'mock',
  input: 'hello',
  requiredCapabilities: [],
  effectiveConfig,
  metadata: {},
});
export const approval = (executionId, id) =>
  draft('action.required', {
    id,
    executionId,
    kind: 'approval',
    title: 'ls',
    state: 'pending',
    createdAt: '2026-01-01T00:00:00.000Z',
    payload: { callId: 'call', name: 'shell', kind: 'execute', input: {} },
  });
export const usage = (id, executionId = 'exec_1', amount = 1n) => ({
  id,
  executionId,
  time: '2026-01-01T10:00:00.000Z',
  conversationId: 'conv_1',
  providerId: 'mock',
  model: 'model',
  source: 'gateway',
  paidBy: 'operator',
  labels: { team: 'a' },
  amounts: usageAmounts(() => amount),
});

export async function queued(store, conversationId?, config?) {
  const owner = conversationId ?? (await store.createConversation('t', conversation())).id;
  return store.createExecution('t', `exec_${randomUUID()}`, submission(owner, config));
}

/** Its log holds three events. */
export async function running(store) {
  return store.append('t', (await queued(store)).id, [draft('run.starting'), draft('run.started')]);
}

export async function readLog(store, id) {
  const events = [];
  for (;;) {
    const page = await store.readEvents('t', id, events.at(-1)?.sequence ?? 0, 1000);
    if (page.length === 0) return events;
    events.push(...page);
  }
}

export const textsOf = async (store, id) => (await readLog(store, id)).flatMap(({ data }) => data.text ?? []);

export const outcomesOf = (calls) =>
  Promise.all(
    calls.map((call) =>
      call.then(
        () => 'ok',
        (error) => error.code,
      ),
    ),
  );

/** Stands between a store and the server. `intercept` sees what the store sends, and gives true to keep it back. */
export async function startProxy(url) {
  const target = new URL(url);
  const links = new Set();
  const proxy = { links, intercept: (_text, _link) => false, url: '' };
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port: Number(target.port), host: '127.0.0.1', noDelay: true });
    const link = { client, upstream, isSilent: false, isListener: false };
    links.add(link);
    client.on('data', (chunk) => {
      const text = chunk.toString('latin1');
      link.isListener ||= text.includes('listen "');
      if (!link.isSilent && !proxy.intercept(text, link)) upstream.write(chunk);
    });
    upstream.on('data', (chunk) => link.isSilent || client.write(chunk));
    client.on('error', () => {}).on('close', () => link.isSilent || upstream.destroy());
    upstream.on('error', () => {}).on('close', () => link.isSilent || client.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const { client, upstream } of links) for (const socket of [client, upstream]) socket.destroy();
  });
  proxy.url = url.replace(`:${target.port}`, `:${server.address().port}`);
  return proxy;
}
