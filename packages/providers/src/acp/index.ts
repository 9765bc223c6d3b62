export type { HarnessOptions } from '../shared/harness-options.ts';
export { gemini, opencode } from './built-in.ts';
export { GEMINI_RELEASE } from './entries/gemini.ts';
export { OPENCODE_RELEASE } from './entries/opencode.ts';
export { type AcpOptions, acp } from './provider.ts';
