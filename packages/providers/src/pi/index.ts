export type { HarnessOptions } from '../shared/harness-options.ts';
export { PI_RELEASE } from './entry.ts';
export { pi } from './provider.ts';
