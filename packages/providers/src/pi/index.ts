export type { HarnessOptions } from '../shared/harness-options.ts';
export { pi } from './provider.ts';
