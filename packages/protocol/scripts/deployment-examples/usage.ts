import type { USAGE_ROUTES } from '../../src/deployment/usage.ts';
import type { Example } from '../examples.ts';

export const USAGE_EXAMPLES: Record<keyof typeof USAGE_ROUTES, Example> = {
  getUsage: {
    reply: {
      rows: [
        {
          tenant: 'acme',
          model: 'claude-sonnet-4-6',
          calls: 3,
          inputTokens: 12_000,
          outputTokens: 800,
          cacheReadTokens: 10_000,
          cacheWriteTokens: 0,
          estimatedTokens: 0,
          harnessTokens: 0,
          unpricedTokens: 0,
          costUsd: 0.021,
          pricedCostUsd: 0.021,
        },
      ],
    },
  },
  getStorage: {
    reply: {
      tenants: [
        {
          tenant: 'acme',
          usedBytes: 53_500_000,
          limitBytes: 107_374_182_400,
          recordBytes: 1_200_000,
          fileBytes: 52_000_000,
          uploadBytes: 300_000,
        },
      ],
    },
  },
};
