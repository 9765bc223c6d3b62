import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createLocalHost } from '@harness-runtime/host';
import { mock } from '@harness-runtime/provider-mock';
import { createClient } from '@harness-runtime/sdk';
import { createApp } from '@harness-runtime/server';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { onTestFinished } from 'vitest';
import { createDeployment } from '../src/index.ts';
import { ENCRYPTION_KEY, scratch } from './files-support.ts';

export const MB = 2 ** 20;
export const patiently = { timeout: 20_000 };
export const PAST_THE_LIMIT = { status: 413, code: 'STORAGE_EXHAUSTED', details: { limit: 'storageMb' } };
/** 10 kB that would write 30 MB. */
export const FLOOD = [{ text: 'x'.repeat(10_000), repeat: 3000 }];

/** A deployment whose callers give their tenant as their key. The tenant `default` is the operator. */
export async function serveTenants({ dataDir = scratch(), store = undefined, ...options } = {}) {
  const host = createLocalHost({ dataDir });
  const { runtime, ...served } = await createDeployment({
    providers: [mock()],
    store: store ?? (await openSqliteStore({ path: join(dataDir, 'harness.db') })),
    encryptionKey: ENCRYPTION_KEY,
    authenticate(request) {
      const tenant = request.headers.get('authorization').replace('Bearer ', '');
      return { tenant, admin: tenant === 'default' };
    },
    host,
    dataDir,
    ...options,
  });
  const close = () => runtime.close().then(host.close);
  onTestFinished(close);
  const { fetch } = createApp(runtime, served);

  function as(apiKey) {
    const client = createClient({ baseUrl: 'http://localhost', apiKey, fetch, maxRetries: 0 });
    return {
      client,
      use: async () => (await client.getStorage()).tenants[0],
      upload: (bytes) => client.uploadFile(new File([randomBytes(bytes)], 'upload.bin')),
      conversationsOnDisk: () => readdirSync(join(dataDir, 'conversations')),
      async start(script, conversationId?) {
        conversationId ??= (await client.createConversation()).id;
        const config = { options: { script } };
        return client.startExecution({ conversationId, providerId: 'mock', input: 'go', config });
      },
      async finish({ id }) {
        for await (const _ of client.streamEvents(id));
        return client.getExecution(id);
      },
    };
  }
  return { as, dataDir, close };
}
