import type { Provider } from '@harness-runtime/core';
import { PROTOCOL_VERSION } from '@harness-runtime/protocol';

/** Succeeds without a word. With it waiting, a case need not sit through all of a harness's retries. */
export const fallbackProvider: Provider = {
  manifest: {
    id: 'conformance-fallback',
    name: 'Fallback of the provider suite',
    version: '1.0.0',
    protocolVersion: PROTOCOL_VERSION,
    topologies: ['embedded'],
    capabilities: {},
  },
  settings: { modelApis: [] },
  open: () => ({ run: async () => {} }),
};
