import type { HarnessFacts } from '../shared/harness-options.ts';

export const NAME = 'Claude Code';

export const FACTS: HarnessFacts = { id: 'claude-code', program: 'claude', keyVariable: 'ANTHROPIC_API_KEY' };
