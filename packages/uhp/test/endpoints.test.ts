import { mock } from '@harness-runtime/provider-mock';
import { expect, test } from 'vitest';
import { fakeEndpoint } from '../../deployment/test/gateway-support.ts';
import { serve } from './support.ts';

const caller = {
  manifest: { ...mock().manifest, id: 'caller' },
  settings: { modelApis: ['anthropic'] },
  open: () => ({ async run() {} }),
};

test('a task stays on the endpoint of the one before, and a profile keeps its own', async () => {
  const { url: baseUrl } = await fakeEndpoint((response) => response.end('{"data":[]}'));
  const endpoints = { spare: { api: 'anthropic', baseUrl } };
  const { native, ok } = await serve({ providers: [caller], endpoints });
  const config = { endpoint: 'spare', policy: { default: 'allow' } };
  const first = await native.run({ providerId: 'caller', input: 'one', config });
  const previous = first.id.replace('exec_', 'resp_');
  const { id } = await ok('POST', '/v1/responses', { input: 'two', previous_response_id: previous });
  expect((await native.getExecution(id.replace('resp_', 'exec_'))).effectiveConfig.endpoint).toBe('spare');

  const profile = await native.createProfile({ providerId: 'caller', config });
  await ok('PUT', `/v1/harnesses/${profile.id}`, { base: 'caller', name: 'Renamed' });
  expect(await native.getProfile(profile.id)).toMatchObject({ name: 'Renamed', config });
});
