export type { HarnessOptions } from '../shared/harness-options.ts';
export { type AcpEntry, AcpEntrySchema } from './entry.ts';
export { acp } from './provider.ts';
