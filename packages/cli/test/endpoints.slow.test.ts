import { spawnSync } from 'node:child_process';
import { script } from '@harness-runtime/scripted-model';
import { expect, test } from 'vitest';
import { fakeEndpoint } from '../../deployment/test/gateway-support.ts';
import { SLOW, startRealService } from './durability/real-harnesses.ts';
import { ALLOW, dataOf } from './durability/service.ts';

const OWN_KEY = 'the-key-of-the-customer';
const HARNESSES = process.env.HARNESSES?.split(',') ?? ['claude-code'];

test('a tenant saves its own key with the command, runs on it, and takes it away', SLOW, async () => {
  const service = await startRealService({ tenants: { privateEndpointHosts: ['127.0.0.1'] } });
  const { user, url, client, model } = service;
  const { secret } = await client.createKey({ tenant: 'acme', name: 'backend' });
  const harness = (args, input = '') =>
    user.harness([...args, '--url', url], { env: { HARNESS_API_KEY: secret }, input });

  const saving = [
    'endpoints',
    'save',
    'mine',
    '--api',
    'anthropic',
    '--base-url',
    model.url,
    '--api-key-stdin',
  ];
  expect(await harness(saving, `${OWN_KEY}\n`)).toMatchObject({ code: 0 });
  const [listed, tested] = await Promise.all([
    harness(['endpoints', 'list']),
    harness(['endpoints', 'test', 'mine']),
  ]);
  expect(listed.stdout).toMatch(
    /^mine +anthropic +tenant +any +http.*\nenv-anthropic +anthropic +operator +any +-$/m,
  );
  expect([tested.stdout, model.requests.length]).toEqual([expect.stringContaining('scripted-model'), 0]);

  await service.connect({ apiKey: secret }).run({ providerId: 'agent', input: 'Hello', config: ALLOW });
  expect(model.requests.map(({ apiKey }) => apiKey)).toEqual([OWN_KEY]);
  expect((await client.getUsage({ groupBy: 'tenant,paidBy' })).rows).toMatchObject([
    { tenant: 'acme', paidBy: 'tenant' },
  ]);
  expect(spawnSync('grep', ['-rlF', OWN_KEY, service.dataDir]).status).toBe(1);
  expect(await harness(['endpoints', 'delete', 'mine'])).toMatchObject({ code: 0 });
});

test.for(HARNESSES)(
  '%s changes endpoint and model, between turns and as its own fallback',
  SLOW,
  async (providerId) => {
    const { client, model, complete } = await startRealService();
    const refusing = await fakeEndpoint((response) => response.writeHead(401).end('{}'));
    const save = (id, api, baseUrl) =>
      client.saveEndpoint(id, { api, baseUrl, apiKey: `key-of-${id}`, providers: [] });
    await save('chat', 'openai-chat', `${model.url}/v1`);
    await save('messages', 'anthropic', model.url);
    await save('revoked', 'anthropic', refusing.url);

    let conversationId: string | undefined;
    async function turn(words, config) {
      const before = model.requests.length;
      const input = `${words} ${script({ say: 'Done.' })}`;
      const execution = await complete({
        conversationId,
        providerId,
        input,
        config: { ...ALLOW, ...config },
      });
      conversationId = execution.conversationId;
      expect(execution.error).toBeUndefined();
      const call = model.requests
        .slice(before)
        .findLast(({ body, rawBody }) => body.tools && rawBody.includes(words));
      expect(call.rawBody).toContain('Remember the heron.');
      return { execution, used: [call.apiKey, call.model] };
    }

    const first = await turn('Remember the heron.', { endpoint: 'chat', model: 'first-model' });
    expect(first.used).toEqual(['key-of-chat', 'first-model']);
    const fallbacks = [{ providerId, endpoint: 'messages' }];
    const second = await turn('Which bird was it?', {
      endpoint: 'revoked',
      model: 'claude-sonnet-4-6',
      fallbacks,
    });
    expect(dataOf(second.execution, 'run.rerouted')).toMatchObject([{ endpoint: 'messages', fallback: 0 }]);
    expect(second.used).toEqual(['key-of-messages', expect.not.stringMatching(/first-model|sonnet-4-6/)]);
  },
);
