import { createMemoryStore, createRuntime } from '@harness-runtime/core';
import { mock } from '@harness-runtime/provider-mock';
import { createApp } from '@harness-runtime/server';
import { onTestFinished } from 'vitest';
import { createLedger } from '../src/ledger/ledger.ts';

/** A token in costs a millionth of a dollar, and a token out two. */
export const PRICES = { small: { inputPerMTok: 1, outputPerMTok: 2 } };
export const TARGET = {
  paidBy: 'operator',
  endpointId: 'main',
  api: 'anthropic',
  baseUrl: 'http://127.0.0.1:1',
  model: 'small',
};

/** The key is the tenant, and `admin` is an admin. */
export function setUp({ store = createMemoryStore(), ...options } = {}) {
  const { ledger, handlers } = createLedger({ store, prices: PRICES, ...options });
  const runtime = createRuntime({ providers: [mock()] });
  onTestFinished(() => runtime.close());
  const authenticate = ({ headers }) => ({
    tenant: headers.get('key'),
    admin: headers.get('key') === 'admin',
  });
  const app = createApp(runtime, { handlers, authenticate });
  const get = (key, query = '', headers = {}) =>
    app.request(`/v1/usage?${query}`, { headers: { key, ...headers } });

  async function open(tenant, { limits, ...fields } = {}) {
    const id = `exec_${crypto.randomUUID()}`;
    const execution = {
      id,
      conversationId: 'conv_1',
      providerId: 'mock',
      metadata: {},
      effectiveConfig: { limits },
      ...fields,
    };
    const account = await ledger.openAccount(tenant, execution);
    const charge = (inputTokens, outputTokens, { cache, ...call } = {}) =>
      account.charge({
        ...TARGET,
        providerId: execution.providerId,
        endedAt: Date.now(),
        estimated: false,
        usage: { inputTokens, outputTokens, ...cache },
        ...call,
      });
    const authorize = (model = 'small') => account.authorize({ ...TARGET, model });
    return { id: execution.id, charge, authorize, report: account.report };
  }

  return {
    store,
    open,
    get,
    rows: async (key, query) => (await (await get(key, query)).json()).rows,
    admit: (tenant, request) => ledger.admit({ tenant, providerId: 'mock', target: TARGET, ...request }),
  };
}
