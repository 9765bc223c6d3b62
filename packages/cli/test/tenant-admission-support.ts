import { join } from 'node:path';
import { createDeployment } from '@harness-runtime/deployment';
import { createLocalHost } from '@harness-runtime/host';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { onTestFinished } from 'vitest';
import { loadSettings } from '../src/config/settings.ts';

export const ALLOW = { policy: { default: 'allow' } };
/** It prints the sign-in that it was given. */
export const READER = {
  type: 'command',
  command: '/bin/sh',
  args: ['-c', 'cat ~/token 2>/dev/null || echo none', '{{prompt}}', '{{baseUrl}}'],
  modelApis: ['anthropic'],
  login: { args: [], files: ['token'] },
};

export async function deploy(user, config, { store = undefined, ...options } = {}) {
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
    store: store ?? (await openSqliteStore({ path: join(dataDir, 'harness.db') })),
    encryptionKey: 'an-encryption-key-that-only-tests-use',
    host,
    dataDir,
  });
  onTestFinished(() => runtime.close().then(host.close));
  return runtime;
}

export async function start(api, providerId, config = ALLOW) {
  const { id: conversationId } = await api.createConversation();
  return api.startExecution({ conversationId, providerId, input: 'go', config });
}

export async function finish(api, { id }) {
  await Array.fromAsync(api.streamEvents(id));
  return api.getExecution(id);
}

export const outputOf = async (api, providerId) =>
  (await finish(api, await start(api, providerId))).finalOutput?.trim();
