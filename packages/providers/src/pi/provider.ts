import type { Provider } from '@harness-runtime/core';
import { describeEntry } from '../shared/entry-provider.ts';
import type { HarnessOptions } from '../shared/harness-options.ts';
import { PI } from './entry.ts';

export function pi(options: HarnessOptions = {}): Provider {
  return { ...describeEntry(PI, options, {}), open: () => Promise.reject(new Error('not built')) };
}
