import { openSandbox } from '@harness-runtime/host';
import { expect, test } from 'vitest';
import { newUser } from './support.ts';
import { ALLOW, deploy, finish, outputOf, READER, start } from './tenant-admission-support.ts';

const { sandbox, reason } = await openSandbox();
const CHECKED = { check: { command: 'true' } };

test('with no sandbox only the operator runs a harness, also as a fallback, or a check', async () => {
  const runtime = await deploy(await newUser(), { tenants: { grants: { acme: { logins: ['reader'] } } } });
  const refusal = { code: 'FORBIDDEN', message: expect.stringContaining('no sandbox') };
  for (const api of [runtime.forTenant('acme'), runtime.forTenant('default')]) {
    await expect(start(api, 'reader')).rejects.toMatchObject(refusal);
    expect((await api.getProvider('reader')).readiness).toMatchObject({
      authenticated: false,
      authHint: refusal.message,
    });
    await expect(start(api, 'mock', { ...ALLOW, fallbacks: ['reader'] })).rejects.toMatchObject(refusal);
    await expect(start(api, 'mock', CHECKED)).rejects.toMatchObject(refusal);
    expect(await finish(api, await start(api, 'mock'))).toMatchObject({ state: 'succeeded' });
  }
  expect(await finish(runtime, await start(runtime, 'mock', CHECKED))).toMatchObject({
    check: { passed: true },
  });
  expect(await outputOf(runtime, 'reader')).toBe('of-the-operator');
});

test("the operator's account serves only the tenants that it is granted to", async ({ skip }) => {
  skip(!sandbox, `no sandbox: ${reason}`);
  const grants = { acme: { logins: ['reader'] }, rival: { logins: ['codex'] } };
  const runtime = await deploy(await newUser(), { tenants: { grants } }, { sandbox });
  expect(await outputOf(runtime.forTenant('acme'), 'reader')).toBe('of-the-operator');
  await expect(start(runtime.forTenant('rival'), 'reader')).rejects.toMatchObject({
    code: 'FORBIDDEN',
    details: { setting: 'tenants.grants.rival.logins' },
  });
  const isReadyFor = async (tenant) =>
    (await runtime.forTenant(tenant).getProvider('reader')).readiness.authenticated;
  expect([await isReadyFor('acme'), await isReadyFor('rival')]).toEqual([true, false]);

  const endpoints = { main: { api: 'anthropic', baseUrl: 'http://127.0.0.1:9' } };
  const providers = { reader: { ...READER, endpoint: 'main' } };
  const served = await deploy(await newUser(), { endpoints, providers }, { sandbox });
  expect(await outputOf(served.forTenant('rival'), 'reader')).toBe('none');
});

test.for([
  ['its grant', { sandbox }, 'tenants.grants.acme.logins'],
  ['the sandbox', { grants: { acme: { logins: ['reader'] } } }, 'no sandbox'],
  ['the sandbox of its check', {}, 'no sandbox', ['mock', CHECKED]],
])(
  'work that was queued does not run once %s is gone',
  async ([, options, message, work = ['reader']], { skip }) => {
    skip(!sandbox, `no sandbox: ${reason}`);
    const user = await newUser();
    const config = { limits: { concurrency: 1 }, tenants: { grants: { acme: { logins: ['reader'] } } } };
    const before = await deploy(user, config, { sandbox });
    const blocker = await start(before, 'mock', { options: { script: [{ sleepMs: 600_000 }] } });
    for await (const { type } of before.streamEvents(blocker.id)) if (type === 'run.started') break;
    const queued = await start(before.forTenant('acme'), ...work);
    await before.close();
    expect(await finish((await deploy(user, {}, options)).forTenant('acme'), queued)).toMatchObject({
      state: 'failed',
      error: { code: 'PROVIDER_UNAVAILABLE', message: expect.stringContaining(message) },
    });
  },
);
