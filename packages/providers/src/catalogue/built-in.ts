import { CLINE } from '../acp/entries/cline.ts';
import { COPILOT } from '../acp/entries/copilot.ts';
import { DSH } from '../acp/entries/dsh.ts';
import { GEMINI } from '../acp/entries/gemini.ts';
import { GOOSE } from '../acp/entries/goose.ts';
import { HERMES } from '../acp/entries/hermes.ts';
import { KIMI } from '../acp/entries/kimi.ts';
import { OPENCLAW } from '../acp/entries/openclaw.ts';
import { OPENCODE } from '../acp/entries/opencode.ts';
import { QWEN } from '../acp/entries/qwen.ts';
import { builtInAcp } from '../acp/provider.ts';
import { CLAUDE_CODE } from '../claude-code/entry.ts';
import { claudeCode } from '../claude-code/provider.ts';
import { CODEX } from '../codex/entry.ts';
import { codex } from '../codex/provider.ts';
import { AIDER } from '../command/entries/aider.ts';
import { builtInCommand } from '../command/provider.ts';
import { PI } from '../pi/entry.ts';
import { pi } from '../pi/provider.ts';
import { provenProvider } from '../proof/proven-provider.ts';
import type { Harness } from './harness.ts';

export const HARNESSES: readonly Harness[] = [
  { ...CLAUDE_CODE, create: claudeCode },
  { ...CODEX, create: codex },
  ...[GEMINI, OPENCODE, QWEN, CLINE, KIMI, GOOSE, COPILOT, DSH, OPENCLAW, HERMES].map(
    (entry): Harness => ({
      ...entry,
      create: (options = {}) => provenProvider(entry, options, (given) => builtInAcp(entry, given)),
    }),
  ),
  { ...PI, create: pi },
  { ...AIDER, create: (options) => builtInCommand(AIDER, options) },
];

/**
 * @example findHarness('gemini')?.create({ endpoint: { apiKey: process.env.GEMINI_API_KEY } })
 */
export function findHarness(id: string): Harness | undefined {
  return HARNESSES.find((harness) => harness.id === id);
}
