import { createMemoryStore, createRuntime } from '@harness-runtime/core';
import { mock } from '@harness-runtime/provider-mock';
import { createApp } from '@harness-runtime/server';
import { onTestFinished } from 'vitest';
import { createGateway } from '../src/gateway/gateway.ts';
import { createLedger } from '../src/ledger/ledger.ts';

/** Calls its endpoint once for each word of its input, or reports usage of its own when it has none. */
const harness = (betweenCalls, opened, isSignedIn, modelApis) => ({
  manifest: { ...mock().manifest, id: 'harness' },
  settings: { modelApis, model: {} },
  probe: async () => ({ readiness: { installed: true, authenticated: isSignedIn } }),
  open({ endpoint, config: { model = 'm' } }) {
    opened.push(model);
    return {
      async run({ input, emit }) {
        if (!endpoint) return emit({ type: 'usage.updated', data: { inputTokens: 3, outputTokens: 4 } });
        for (const content of input.split(' ')) {
          const body = JSON.stringify({ model, messages: [{ role: 'user', content }] });
          const headers = { 'x-api-key': endpoint.apiKey };
          await (await fetch(`${endpoint.baseUrl}/v1/messages`, { method: 'POST', headers, body })).text();
          await betweenCalls?.();
        }
      },
    };
  },
});

/** A server with a gateway. It acts as an admin of `acme`, and `as` gives the same for a tenant's plain key. */
export async function serveEndpoints(
  { isSignedIn = true, modelApis = ['anthropic'], ...sources } = {},
  betweenCalls = undefined,
) {
  const store = createMemoryStore();
  const ledger = createLedger({ store, ...sources });
  const { gateway, handlers, close } = await createGateway({ store, ledger: ledger.ledger, ...sources });
  const opened = [];
  const providers = [harness(betweenCalls, opened, isSignedIn, modelApis), mock()];
  const runtime = createRuntime({ providers, store, gateway });
  onTestFinished(() => runtime.close().then(close));
  function as(tenant, admin = false) {
    const authenticate = () => ({ tenant, admin });
    const app = createApp(runtime, { handlers: [...handlers, ...ledger.handlers], authenticate });
    const send = async (method, path, body) => {
      const response = await app.request(`/v1${path}`, { method, body: body && JSON.stringify(body) });
      return { status: response.status, ...(response.status !== 204 && (await response.json())) };
    };
    const run = async (request) => {
      const conversationId = request?.conversationId ?? (await send('POST', '/conversations')).id;
      const task = { conversationId, providerId: 'harness', input: 'go', ...request };
      const reply = await send('POST', '/executions', task);
      if (reply.status !== 202) return reply;
      const events = await Array.fromAsync(runtime.forTenant(tenant).streamEvents(reply.id));
      return { ...(await send('GET', `/executions/${reply.id}`)), events };
    };
    return { send, run, app };
  }
  return { ...as('acme', true), as, store, opened };
}
