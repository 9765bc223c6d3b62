export type { HarnessOptions } from '../shared/harness-options.ts';
export { CODEX_RELEASE } from './entry.ts';
export { codex } from './provider.ts';
