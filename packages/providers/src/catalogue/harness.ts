import type { Provider } from '@harness-runtime/core';
import type { EntryData } from '../shared/entry.ts';
import type { HarnessOptions } from '../shared/harness-options.ts';

/** An entry with its transport. */
export interface Harness
  extends Pick<EntryData, 'id' | 'name' | 'release' | 'installHint' | 'modelApis' | 'login'> {
  /** Its name on PATH. Absent for one that is no program. */
  command?: string;
  create(options?: HarnessOptions): Provider;
}
