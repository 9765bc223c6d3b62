import { expect, test, vi } from 'vitest';
import { serve, setUp } from './support.ts';

const frame = (delta, finish_reason) =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;
const stream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });

/** The agent on an endpoint that gives these replies in order. */
async function withReplies(...replies) {
  const baseUrl = await serve((request, response) =>
    request.resume().on('end', () => (request.method === 'GET' ? response.end() : replies.shift()(response))),
  );
  return setUp({ endpoint: { baseUrl, apiKey: 'key-of-the-user' }, model: 'any' });
}

test('with several models and none named, it lists the choices', async () => {
  const baseUrl = await serve((_, response) => response.end('{"data":[{"id":"small"},{"id":"large"}]}'));
  const { run, runtime } = await setUp({ endpoint: { baseUrl } });
  expect((await runtime.getProvider('agent')).models).toEqual([{ id: 'small' }, { id: 'large' }]);
  expect((await run('Hello.')).error.message).toMatch(/^Name a model.*small, large\.$/);
});

test.each([undefined, { apiKey: 'of-some-vendor' }, { api: 'anthropic' }])(
  'the endpoint %j implies no address',
  async (endpoint) => {
    const { run } = await setUp({ endpoint });
    await expect(run('Hello.')).rejects.toThrow(/Give it an endpoint/);
  },
);

test("an endpoint with no key is not sent the one in the server's environment", async ({
  onTestFinished,
}) => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'key-of-the-server');
  onTestFinished(() => vi.unstubAllEnvs());
  const keys = [];
  const baseUrl = await serve(({ headers }, response) => {
    keys.push(headers['x-api-key']);
    response.writeHead(401).end();
  });
  const { run } = await setUp({ endpoint: { api: 'anthropic', baseUrl }, model: 'any' });
  expect([(await run('Hello.')).error.code, keys]).toEqual(['MODEL_AUTH', [undefined, 'none']]);
});

test('a retry shows as a notice, and usage that the endpoint does not state is left out', async () => {
  const { run } = await withReplies(
    (response) => response.writeHead(503).end(),
    (response) => stream(response).end(frame({ content: 'Back.' }, 'stop')),
  );
  const { finalOutput, all, usage } = await run('Hello.');
  expect([finalOutput, usage]).toEqual(['Back.', undefined]);
  expect(all('notice')).toEqual([{ code: 'MODEL_RETRY', message: expect.stringContaining('503') }]);
});

test('a reply that is refused, broken off or cut short fails the turn under its code', async () => {
  const { run } = await withReplies(
    (response) => response.writeHead(429, { 'retry-after': '3600' }).end(),
    (response) => response.writeHead(400).end('{"error":{"message":"Bad: key-of-the-user"}}'),
    (response) => stream(response).end(frame({ content: 'Half' })),
    (response) => stream(response).write(frame({ content: 'Half' }), () => response.socket.end()),
    (response) => stream(response).end(frame({ content: 'Long' }, 'length')),
  );
  const errors = [];
  while (errors.length < 5) errors.push((await run('Hello.')).error);
  expect(errors).toMatchObject([
    { code: 'MODEL_RATE_LIMITED' },
    { code: 'PROVIDER_ERROR', message: expect.stringContaining('Bad: [hidden]') },
    { code: 'MODEL_UNAVAILABLE' },
    { code: 'MODEL_UNAVAILABLE' },
    { code: 'LIMIT_EXCEEDED', details: { limit: 'modelOutput' } },
  ]);
});
