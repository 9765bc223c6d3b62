import { createMemoryStore, createRuntime } from '@harness-runtime/core';
import { mock } from '@harness-runtime/provider-mock';
import { createApp, listen } from '@harness-runtime/server';
import { onTestFinished } from 'vitest';
import { createAccess } from '../src/access/access.ts';
import { createProfiles } from '../src/profiles/profiles.ts';

export const ADMIN = 'the-operators-key';
export const ASKS = { options: { script: [{ approval: { title: 'May I?' } }] } };
export const WORKS = { options: { script: [{ sleepMs: 600_000 }] } };

export async function serve({ store = createMemoryStore(), limits, ...options } = {}) {
  const access = await createAccess({ store, adminKey: ADMIN, ...options });
  const { profiles, handlers } = createProfiles({ store, providers: [] });
  const logged = [];
  const log = (fields) => logged.push(fields);
  const logger = { info: log, warn: log, error: log };
  const runtime = createRuntime({
    providers: [mock()],
    store,
    profiles,
    limits,
    logger,
    quotas: access.quotas,
  });
  const { url, close } = await listen(
    createApp(runtime, { authenticate: access.authenticate, handlers: [...handlers, ...access.handlers] }),
  );
  let stopping: Promise<void> | undefined;
  const stop = () => (stopping ??= runtime.close().then(close).then(access.close));
  onTestFinished(stop);

  /** Gives a function that sends a line such as `GET /v1/keys` with this credential. */
  const as =
    (secret, headers = {}) =>
    async (line, body) => {
      const [method, path] = line.split(' ');
      const response = await fetch(url + path, {
        method,
        headers: { ...(secret && { authorization: `Bearer ${secret}` }), ...headers },
        body: body && JSON.stringify(body),
      });
      const text = await response.text();
      return { status: response.status, headers: response.headers, ...(text && JSON.parse(text)) };
    };
  const admin = as(ADMIN);

  async function newTenant(tenant) {
    const { id: keyId, secret } = await admin('POST /v1/keys', { tenant, name: 'backend' });
    const send = as(secret);
    const newConversation = async () => (await runtime.forTenant(tenant).createConversation()).id;
    return {
      keyId,
      secret,
      send,
      newConversation,
      start: async (config, conversationId) =>
        send('POST /v1/executions', {
          conversationId: conversationId ?? (await newConversation()),
          providerId: 'mock',
          input: 'go',
          config,
        }),
      mint: (conversationId, scopes, more) =>
        send(`POST /v1/conversations/${conversationId}/tokens`, { scopes, ttlSeconds: 60, ...more }),
      async until({ id }, type) {
        for await (const event of runtime.forTenant(tenant).streamEvents(id))
          if (event.type === type) return event;
        throw new Error(`${id} ended without ${type}`);
      },
    };
  }

  /** Resolves once the stream is open. */
  const follow = ({ id }, { query = '', secret }) =>
    fetch(`${url}/v1/executions/${id}/events${query}`, {
      headers: { accept: 'text/event-stream', ...(secret && { authorization: `Bearer ${secret}` }) },
    });

  return { url, store, access, runtime, logged, stop, as, admin, newTenant, follow };
}
