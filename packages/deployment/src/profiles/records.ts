import type { Store } from '@harness-runtime/core';
import type { SavedProfile } from '@harness-runtime/core/internal';
import { type Records, recordsOf } from '../records.ts';

export const profilesOf = (store: Store, tenant: string): Records<SavedProfile> =>
  recordsOf(store, 'profiles', tenant);
