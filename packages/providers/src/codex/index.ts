export type { HarnessOptions } from '../shared/harness-options.ts';
export { CODEX_RELEASE, codex } from './provider.ts';
