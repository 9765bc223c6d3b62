import type { Store } from '@harness-runtime/core';
import { type Records, recordsOf } from '../records.ts';
import type { SavedProfile } from './library.ts';

export const profilesOf = (store: Store, tenant: string): Records<SavedProfile> =>
  recordsOf(store, 'profiles', tenant);
