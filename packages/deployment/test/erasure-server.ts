// Free of vitest, so that a process that is to be killed can run it too.

import { createLocalHost } from '@harness-runtime/host';
import { PROTOCOL_VERSION } from '@harness-runtime/protocol';
import { mock } from '@harness-runtime/provider-mock';
import { createClient } from '@harness-runtime/sdk';
import { createApp } from '@harness-runtime/server';
import { createUhp } from '../../uhp/src/uhp.ts';
import { createDeployment } from '../src/index.ts';

export const ADMIN_KEY = 'an-admin-key-that-only-these-tests-use';

const manifestOf = (id) => ({
  id,
  name: id,
  version: '1.0.0',
  protocolVersion: PROTOCOL_VERSION,
  topologies: ['remote'],
  capabilities: { 'execution.cancel': 'native', 'policy.enforce': 'native' },
});

/** Makes one model call, which names the input as its model. */
const caller = {
  manifest: manifestOf('caller'),
  settings: { modelApis: ['openai-chat'] },
  open: ({ endpoint }) => ({
    async run({ input, signal }) {
      const reply = await fetch(`${endpoint.baseUrl}/chat/completions`, {
        method: 'POST',
        headers: { authorization: `Bearer ${endpoint.apiKey}` },
        body: JSON.stringify({ model: input, messages: [{ role: 'user', content: input }], stream: true }),
        signal,
      });
      await reply.text();
    },
  }),
};

/** Keeps each input on another machine, for which `copies` stands. */
export function farProvider(copies) {
  return {
    manifest: manifestOf('far'),
    open: () => ({
      async run(turn) {
        copies.add(turn.input);
        await turn.saveResumeToken(turn.input);
      },
    }),
    forget: async (token) => void copies.delete(token),
  };
}

export async function openServer({ dataDir, providers = [], ...options }) {
  // The shell provider needs no real sandbox, but only a server that has one lets a tenant run it.
  const host = createLocalHost({ dataDir });
  const errors = [];
  const { runtime, authenticate, handlers, store, profiles } = await createDeployment({
    providers: [mock(), caller, ...providers],
    host: { ...host, sandbox: { kind: 'none' } },
    dataDir,
    encryptionKey: 'a key for tests, which is long enough',
    adminKey: ADMIN_KEY,
    gitHosts: ['127.0.0.1'],
    privateEndpointHosts: ['127.0.0.1'],
    ...(options.endpoints && { bindings: { caller: 'peer' } }),
    webhooks: { allowPrivateTargets: true },
    logger: { info() {}, error: ({ err }, message) => errors.push(`${message}: ${err?.stack}`) },
    ...options,
  });
  const uhp = createUhp({ runtime, store, handlers, profiles });
  const app = createApp(runtime, {
    authenticate,
    handlers: [...handlers, ...uhp.handlers],
    dialects: [uhp.dialect],
  });
  const as = (apiKey) =>
    createClient({ baseUrl: 'http://localhost', apiKey, fetch: app.fetch, maxRetries: 0 });
  const send = async (apiKey, line, body?, headers?) => {
    const [method, path] = line.split(' ');
    const init = {
      method,
      body,
      duplex: 'half',
      headers: { ...headers, ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    };
    return app.fetch(new Request(`http://localhost${path}`, init));
  };
  const close = () => runtime.close().then(host.close);
  return { runtime, store, dataDir, errors, as, send, close, admin: as(ADMIN_KEY) };
}
