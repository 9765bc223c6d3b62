import { expect, test } from 'vitest';
import { serve } from './support.ts';

test('every refusal under /uhp has the envelope and the version, and native ones stay as they are', async () => {
  const server = await serve({ tenantDefaults: { limits: { requestsPerMinute: 1 } } });
  const limited = await server.asTenant('limited');
  const path = '/v1/responses/resp_none';
  await limited.send('GET', path);
  const cases = [
    [server.connect(undefined).json('GET', path), 401, 'authentication_error', 'missing_credential'],
    [server.connect('a-guess').json('GET', path), 401, 'authentication_error', 'invalid_credential'],
    [limited.json('GET', path), 429, 'rate_limit_error', 'rate_limited'],
    [limited.json('POST', `${path}/cancel`), 404, 'invalid_request_error', 'response_not_found'],
    [server.json('GET', '/v1/nothing'), 404, 'invalid_request_error', 'harness_runtime_not_found'],
    [server.json('GET', '/v1/responses/x'), 404, 'invalid_request_error', 'response_not_found'],
    [server.json('POST', '/v1/responses', '{'), 400, 'invalid_request_error', 'invalid_input'],
  ];
  for (const [asked, status, type, code] of cases) {
    const { headers, ...reply } = await asked;
    const error = {
      type,
      code,
      message: expect.any(String),
      param: null,
      detail: expect.toBeOneOf([null, expect.any(Object)]),
    };
    expect(reply).toEqual({ status, body: { error } });
    expect(headers.get('uhp-version')).toBe('2026-10-19');
    expect(headers.has('retry-after')).toBe(status === 429);
  }

  const native = await fetch(`${server.url}/uhpx`);
  expect([native.headers.has('uhp-version'), (await native.json()).code]).toEqual([false, 'NOT_FOUND']);
});

test('a version that is served is echoed, also on a stream, and any other is refused before work starts', async () => {
  const { send, json, native } = await serve();
  const task = { input: 'hello', stream: true, metadata: { harness_id: 'mock' } };
  const refused = await json('POST', '/v1/responses', task, { 'uhp-version': '1999-01-01' });
  expect(refused).toMatchObject({
    status: 400,
    body: {
      error: {
        code: 'unsupported_protocol_version',
        detail: { supported: expect.arrayContaining(['2026-08-11']) },
      },
    },
  });
  expect((await native.listConversations()).conversations).toEqual([]);

  const served = await send('POST', '/v1/responses', task, { 'uhp-version': '2026-08-11' });
  expect(served.headers.get('uhp-version')).toBe('2026-08-11');
  expect(await served.text()).toContain('event: response.completed\n');
});

test('a task that names no harness is refused when only the mock is ready', async () => {
  const { json, native } = await serve();
  expect(await json('POST', '/v1/responses', { input: 'Fix the build.' })).toMatchObject({
    status: 503,
    body: { error: { code: 'harness_unavailable' } },
  });
  expect((await native.listConversations()).conversations).toEqual([]);
});
