import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createApp } from '@harness-runtime/server';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { onTestFinished } from 'vitest';

/** Gives a function that opens the same database each time. */
export async function newDatabase() {
  const folder = await mkdtemp(join(tmpdir(), 'harness-deployment-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return () => openSqliteStore({ path: join(folder, 'store.db') });
}

/** The key is the tenant, and `root` is an admin. */
export function drive(runtime, handlers) {
  const authenticate = ({ headers }) => {
    const tenant = headers.get('key');
    return { tenant, admin: tenant === 'root', id: `key_${tenant}` };
  };
  const app = createApp(runtime, { handlers, authenticate });
  const request = (key, method, path, body) =>
    app.request(path, { method, headers: { key }, body: body && JSON.stringify(body) });

  async function send(key, method, path, body) {
    const response = await request(key, method, path, body);
    return { ...(response.status !== 204 && (await response.json())), http: response.status };
  }

  async function start(tenant, script, { config, ...rest } = {}) {
    const scoped = runtime.forTenant(tenant);
    const { id: conversationId } = await scoped.createConversation();
    const task = { conversationId, providerId: 'mock', input: 'SECRET task', ...rest };
    const { id } = await scoped.startExecution({ ...task, config: { ...config, options: { script } } });
    async function until(type) {
      for await (const event of scoped.streamEvents(id)) if (event.type === type) return event;
      throw new Error(`${id} ended without ${type}`);
    }
    return {
      id,
      conversationId,
      until,
      finish: () => Array.fromAsync(scoped.streamEvents(id)),
      cancel: () => send(tenant, 'POST', `/v1/executions/${id}:cancel`),
      async answer(response) {
        const { data } = await until('action.required');
        await send(tenant, 'POST', `/v1/executions/${id}/actions/${data.id}:respond`, response);
        return data.id;
      },
    };
  }
  const run = async (...task) => (await start(...task)).finish();
  return { request, send, start, run };
}
