export { CLAUDE_CODE_RELEASE } from './entry.ts';
export { claudeCode } from './provider.ts';
