import type { Suite } from '../suite.ts';
import { activityCases } from './activity-cases.ts';
import { conversationLogCases } from './conversation-log-cases.ts';
import { documentCases } from './document-cases.ts';
import { erasureCases } from './erasure-cases.ts';
import { idempotencyCases } from './idempotency-cases.ts';
import { listCases } from './list-cases.ts';
import { logCases } from './log-cases.ts';
import { recordCases } from './record-cases.ts';
import { rewindCases } from './rewind-cases.ts';
import { searchCases } from './search-cases.ts';
import type { StoreSuiteOptions } from './store-case.ts';
import { subscriptionCases } from './subscription-cases.ts';
import { upkeepCases } from './upkeep-cases.ts';
import { usageCases } from './usage-cases.ts';

/**
 * Checks a store through the `Store` interface alone.
 *
 * @example await runSuite(storeSuite({ open: createMemoryStore }))
 */
export function storeSuite(options: StoreSuiteOptions): Suite<StoreSuiteOptions> {
  if (typeof options?.open !== 'function') {
    throw new TypeError('storeSuite needs `open`: a function that gives a new, empty store.');
  }
  return {
    name: 'store',
    cases: [
      ...logCases,
      ...subscriptionCases,
      ...idempotencyCases,
      ...listCases,
      ...recordCases,
      ...upkeepCases,
      ...documentCases,
      ...rewindCases,
      ...usageCases,
      ...conversationLogCases,
      ...activityCases,
      ...searchCases,
      ...erasureCases,
    ],
    setUp: () => ({ open: () => options.open() }),
  };
}
