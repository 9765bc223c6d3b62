import { once } from 'node:events';
import { createServer } from 'node:http';
import { installRelease } from '@harness-runtime/host';
import { script } from '@harness-runtime/scripted-model';
import { createClient } from '@harness-runtime/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { findHarness } from '../src/harnesses.ts';
import { CACHE_DIR, newUser, REAL_HARNESSES } from './support.ts';

test('a cap in dollars holds on each harness with no model named, and past a proxy', {
  timeout: 400_000,
}, async () => {
  const user = await newUser();
  const { model, openai } = await user.withHarnesses();
  await installRelease(findHarness('pi').release, { cacheDir: CACHE_DIR });
  const proxied = [];
  const proxy = createServer((request, response) => {
    proxied.push(request.url);
    response.writeHead(403).end();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());
  const proxyUrl = `http://127.0.0.1:${proxy.address().port}`;
  const env = {
    ...openai,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_AUTH_TOKEN: 'bearer-token',
    ANTHROPIC_CUSTOM_HEADERS: 'anthropic-workspace-id: wrkspc_1',
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_API_KEY: 'gemini-key',
    HTTP_PROXY: proxyUrl,
    HTTPS_PROXY: proxyUrl,
    HARNESS_ADMIN_KEY: 'admin',
  };
  const { url } = await user.serve(['--store', 'memory'], { env });
  const client = createClient({ baseUrl: url, apiKey: 'admin' });

  for (const [providerId, alias] of [
    ...REAL_HARNESSES.map((id) => [id]),
    ['pi'],
    ['claude-code', 'sonnet'],
  ]) {
    const { id: conversationId } = await client.createConversation();
    const config = { limits: { maxCostUsd: 5 }, ...(alias && { model: alias }) };
    const { id } = await client.startExecution({
      conversationId,
      providerId,
      input: script({ say: 'Hi.' }),
      config,
    });
    await Array.fromAsync(client.streamEvents(id));
    const { state, error, usage } = await client.getExecution(id);
    expect.soft({ providerId, state, error, isPriced: usage?.costUsd > 0 }).toEqual({
      providerId,
      state: 'succeeded',
      isPriced: true,
    });
  }

  const headersOf = (prefix) => model.requests.find((request) => request.model.startsWith(prefix)).headers;
  expect(headersOf('claude-')).toMatchObject({
    authorization: 'Bearer bearer-token',
    'anthropic-workspace-id': 'wrkspc_1',
  });
  expect(headersOf('gpt-6.3')).toHaveProperty('x-openai-internal-codex-responses-lite');
  expect(proxied.filter((address) => address.includes('127.0.0.1'))).toEqual([]);
});
