export type { HarnessOptions } from '../shared/harness-options.ts';
export { CLAUDE_CODE_RELEASE } from './entry.ts';
export { claudeCode } from './provider.ts';
