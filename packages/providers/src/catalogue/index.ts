export { VariableNameSchema } from '../shared/entry.ts';
export type { HarnessOptions } from '../shared/harness-options.ts';
export { isSignedIn, loginCommand } from '../shared/login.ts';
export { findHarness, HARNESSES } from './built-in.ts';
export type { Harness } from './harness.ts';
