import { createMemoryStore, type ModelApi } from '@harness-runtime/core';
import type { Gateway } from '@harness-runtime/core/internal';
import { createGateway, createLedger } from '@harness-runtime/deployment/internal';
import { scriptedEndpoint } from './scripted-harness.ts';

/** The real gateway in front of the scripted model, for the provider suite, which may not import it. */
export function scriptedGateway(
  api: ModelApi,
  modelUrl: string,
): Promise<{ gateway: Gateway; close(): Promise<void> }> {
  const store = createMemoryStore();
  const { ledger } = createLedger({ store });
  return createGateway({ store, ledger, vendorEndpoints: [scriptedEndpoint(api, modelUrl)] });
}
