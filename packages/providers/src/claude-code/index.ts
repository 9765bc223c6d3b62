export type { HarnessOptions } from '../shared/harness-options.ts';
export { CLAUDE_CODE_RELEASE, claudeCode } from './provider.ts';
