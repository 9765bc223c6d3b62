import { join } from 'node:path';
import { createDeployment } from '@harness-runtime/deployment';
import { createLocalHost, openSandbox } from '@harness-runtime/host';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { expect, onTestFinished, test } from 'vitest';
import { loadSettings } from '../src/config/settings.ts';
import { newUser } from './support.ts';

const { sandbox, reason } = await openSandbox();

const ALLOW = { policy: { default: 'allow' } };
/** It prints the sign-in that it was given. */
const READER = {
  type: 'command',
  command: '/bin/sh',
  args: ['-c', 'cat ~/token 2>/dev/null || echo none', '{{prompt}}', '{{baseUrl}}'],
  modelApis: ['anthropic'],
  login: { args: [], files: ['token'] },
};

async function deploy(user, config, options = {}) {
  const dataDir = join(user.root, 'data');
  await user.write('data/logins/reader/token', 'of-the-operator');
  const file = await user.write('harness.yaml', JSON.stringify({ providers: { reader: READER }, ...config }));
  const { providers, deployment } = await loadSettings(file, dataDir);
  const host = createLocalHost({ dataDir, sandbox: options.sandbox });
  const { runtime } = await createDeployment({
    ...deployment,
    ...options,
    vendorEndpoints: [],
    providers: providers.map(({ provider }) => provider),
    store: await openSqliteStore({ path: join(dataDir, 'harness.db') }),
    encryptionKey: 'an-encryption-key-that-only-tests-use',
    host,
    dataDir,
  });
  onTestFinished(() => runtime.close().then(host.close));
  return runtime;
}

async function start(api, providerId, config = ALLOW) {
  const { id: conversationId } = await api.createConversation();
  return api.startExecution({ conversationId, providerId, input: 'go', config });
}

async function finish(api, { id }) {
  await Array.fromAsync(api.streamEvents(id));
  return api.getExecution(id);
}

const outputOf = async (api, providerId) =>
  (await finish(api, await start(api, providerId))).finalOutput?.trim();

test('with no sandbox only the operator runs a harness, also as a fallback', async () => {
  const runtime = await deploy(await newUser(), { tenants: { grants: { acme: { logins: ['reader'] } } } });
  const refusal = { code: 'FORBIDDEN', message: expect.stringContaining('no sandbox') };
  for (const api of [runtime.forTenant('acme'), runtime.forTenant('default')]) {
    await expect(start(api, 'reader')).rejects.toMatchObject(refusal);
    expect((await api.getProvider('reader')).readiness).toMatchObject({
      authenticated: false,
      authHint: refusal.message,
    });
    await expect(start(api, 'mock', { ...ALLOW, fallbacks: ['reader'] })).rejects.toMatchObject(refusal);
    expect(await finish(api, await start(api, 'mock'))).toMatchObject({ state: 'succeeded' });
  }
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
])('work that was queued does not run once %s is gone', async ([, options, message], { skip }) => {
  skip(!sandbox, `no sandbox: ${reason}`);
  const user = await newUser();
  const config = { limits: { concurrency: 1 }, tenants: { grants: { acme: { logins: ['reader'] } } } };
  const before = await deploy(user, config, { sandbox });
  const blocker = await start(before, 'mock', { options: { script: [{ sleepMs: 600_000 }] } });
  for await (const { type } of before.streamEvents(blocker.id)) if (type === 'run.started') break;
  const queued = await start(before.forTenant('acme'), 'reader');
  await before.close();
  expect(await finish((await deploy(user, {}, options)).forTenant('acme'), queued)).toMatchObject({
    state: 'failed',
    error: { code: 'PROVIDER_UNAVAILABLE', message: expect.stringContaining(message) },
  });
});
