import { once } from 'node:events';
import { request } from 'node:http';
import { createRuntime } from '@harness-runtime/core';
import { mock } from '@harness-runtime/provider-mock';
import { expect, onTestFinished, test } from 'vitest';
import { createApp, listen, requireKey } from '../src/index.ts';

const origin = 'https://app.example';

async function serve(options) {
  const runtime = createRuntime({ providers: [mock()] });
  const { url, close } = await listen(createApp(runtime, options));
  onTestFinished(() => runtime.close().then(close));
  const { id: conversationId } = await runtime.createConversation();
  const { id } = await runtime.startExecution({ conversationId, providerId: 'mock', input: 'go' });
  return { url, events: `${url}/v1/executions/${id}/events` };
}

test('an admin route refuses others before it reads the body', async () => {
  const route = { method: 'POST', path: '/v1/thing', admin: true, body: {}, status: 204 };
  const { url } = await serve({ authenticate: () => 'acme', handlers: [{ route, handle: async () => {} }] });
  const unfinished = request(`${url}/v1/thing`, { method: 'POST' });
  unfinished.write('{');
  const [response] = await once(unfinished, 'response');
  expect(response.statusCode).toBe(403);
  unfinished.destroy();
});

test('a listed origin may read preflights, streams and errors, and no other may', async () => {
  const { url, events } = await serve({ authenticate: requireKey('secret'), corsOrigins: [origin] });
  const preflight = {
    'access-control-request-method': 'GET',
    'access-control-request-headers': 'authorization,last-event-id',
  };
  const sendAll = (origin) =>
    Promise.all([
      fetch(events, { method: 'OPTIONS', headers: { origin, ...preflight } }),
      fetch(events, { headers: { origin, authorization: 'Bearer secret', accept: 'text/event-stream' } }),
      fetch(events, { headers: { origin } }),
      fetch(`${url}/nothing`, { headers: { origin } }),
    ]);

  const replies = await sendAll(origin);
  expect(replies.map(({ status }) => status)).toEqual([204, 200, 401, 404]);
  for (const { headers } of replies) {
    expect(headers.get('access-control-allow-origin')).toBe(origin);
    expect(headers.get('access-control-expose-headers')).toMatch(/retry-after.*x-request-id/);
    expect(headers.get('vary')).toContain('Origin');
  }
  expect(replies[0].headers.get('access-control-allow-headers')).toMatch(/authorization, ?last-event-id/);
  expect(await replies[1].text()).toContain('run.completed');

  for (const other of [`${origin}.test`, `${origin}:8443`, 'http://app.example', 'null']) {
    for (const { headers } of await sendAll(other))
      expect(headers.get('access-control-allow-origin')).toBeNull();
  }
});

test('no origin is allowed by default, and with no key only listed ones get in', async () => {
  const closed = await serve({ authenticate: () => 'default' });
  expect(
    (await fetch(closed.events, { headers: { origin } })).headers.has('access-control-allow-origin'),
  ).toBe(false);
  const { events } = await serve({ corsOrigins: [origin] });
  expect((await fetch(events, { headers: { origin } })).status).toBe(200);
  expect((await fetch(events, { headers: { origin: 'https://other.example' } })).status).toBe(403);
});

test.each(['*', 'null', 'app.example', 'https://*.example', `${origin}/`, `${origin}:443`, 'file:///a'])(
  'the origin %s is refused at start',
  (wrong) => {
    const runtime = createRuntime({ providers: [] });
    onTestFinished(() => runtime.close());
    expect(() => createApp(runtime, { corsOrigins: [wrong] })).toThrow(`"${wrong}" is not an origin`);
  },
);
