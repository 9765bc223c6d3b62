import { CLAUDE_CODE_RELEASE, claudeCode } from '../../src/claude-code/index.ts';
import { registerHarness } from './register.ts';

await registerHarness(claudeCode, CLAUDE_CODE_RELEASE);
