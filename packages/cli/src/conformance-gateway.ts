import { createMemoryStore, type ModelApi } from '@harness-runtime/core';
import type { Gateway } from '@harness-runtime/core/internal';
import { createGateway, createLedger } from '@harness-runtime/deployment/internal';
import { defaultModel } from '@harness-runtime/formats/internal';
import { scriptedEndpoint } from './scripted-harness.ts';

/**
 * The real gateway in front of the scripted model, for the provider suite, which may not import it. It calls the model
 * in `api`, and translates for a provider that does not speak that.
 */
export function scriptedGateway(
  providerId: string,
  api: ModelApi,
  modelUrl: string,
): Promise<{ gateway: Gateway; close(): Promise<void> }> {
  const store = createMemoryStore();
  const { ledger } = createLedger({ store });
  const endpoints = { scripted: scriptedEndpoint(api, modelUrl) };
  return createGateway({ store, ledger, endpoints, bindings: { [providerId]: 'scripted' } });
}

/** What the scripted model poses as: the vendor's default, or on Chat Completions an open model that nobody knows. */
export function modelFor(api: ModelApi): string {
  return api === 'openai-chat' ? 'scripted-model' : defaultModel(api);
}
