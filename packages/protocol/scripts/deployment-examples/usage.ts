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
};
