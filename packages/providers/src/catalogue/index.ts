export type { HarnessOptions } from '../shared/harness-options.ts';
export { findHarness, HARNESSES } from './built-in.ts';
export type { Harness } from './harness.ts';
