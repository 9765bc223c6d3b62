import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDeployment } from '@harness-runtime/deployment';
import { createLocalHost } from '@harness-runtime/host';
import { mock } from '@harness-runtime/provider-mock';
import { createClient } from '@harness-runtime/sdk';
import { createApp, listen } from '@harness-runtime/server';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { onTestFinished } from 'vitest';
import { createUhp } from '../src/index.ts';

export const ADMIN_KEY = 'admin-key-of-the-tests';

export function scratch() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'uhp-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/**
 * A deployment that also serves UHP, on SQLite. A second one on the same `dataDir` is a restart. Other options go to
 * `createDeployment`.
 */
export async function serve({
  dataDir = scratch(),
  providers = [mock()],
  sandbox = undefined,
  ...options
} = {}) {
  const host = createLocalHost({ dataDir, sandbox, env: { PATH: process.env.PATH } });
  const { runtime, authenticate, store, handlers, profiles } = await createDeployment({
    providers,
    host,
    dataDir,
    store: await openSqliteStore({ path: join(dataDir, 'store', 'test.db') }),
    adminKey: ADMIN_KEY,
    encryptionKey: 'an-encryption-key-that-only-tests-use',
    allowUnsandboxed: true,
    ...options,
  });
  const uhp = createUhp({ runtime, store, handlers, profiles });
  const { url, ...listener } = await listen(
    createApp(runtime, { authenticate, handlers: [...handlers, ...uhp.handlers], dialects: [uhp.dialect] }),
  );
  let closing: Promise<void> | undefined;
  const close = () => {
    closing ??= runtime.close().then(listener.close).then(host.close);
    return closing;
  };
  onTestFinished(close);

  /** Paths are the protocol's own, such as `/v1/responses`. `native` is the SDK's client with the same key. */
  function connect(key) {
    function send(method, path, body?, headers = {}) {
      const isRaw = body === undefined || typeof body === 'string' || body instanceof FormData;
      return fetch(`${url}/uhp${path}`, {
        method,
        body: isRaw ? body : JSON.stringify(body),
        headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
      });
    }
    async function json(method, path, body?, headers?) {
      const response = await send(method, path, body, headers);
      return { status: response.status, headers: response.headers, body: await response.json() };
    }
    /** The body of a reply that has to be 200. */
    async function ok(method, path, body?, headers?) {
      const reply = await json(method, path, body, headers);
      if (reply.status === 200) return reply.body;
      throw new Error(`${method} ${path} gave ${reply.status}: ${JSON.stringify(reply.body)}`);
    }
    return { key, send, json, ok, native: createClient({ baseUrl: url, apiKey: key }) };
  }

  const admin = connect(ADMIN_KEY);
  const asTenant = async (tenant) => connect((await admin.native.createKey({ tenant, name: 'test' })).secret);
  return { ...admin, url, baseURL: `${url}/uhp/v1`, dataDir, runtime, store, connect, asTenant, close };
}
