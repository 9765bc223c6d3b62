import type { Provider } from '@harness-runtime/core';
import { describeEntry } from '../shared/entry-provider.ts';
import type { HarnessOptions } from '../shared/harness-options.ts';
import type { CommandEntry } from './entry.ts';

export function command(entry: CommandEntry, options: HarnessOptions = {}): Provider {
  return { ...describeEntry(entry, options, {}), open: () => Promise.reject(new Error('not built')) };
}
