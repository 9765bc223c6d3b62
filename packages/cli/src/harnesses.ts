import type { Provider } from '@harness-runtime/core';
import type { Release } from '@harness-runtime/host';
import { GEMINI_RELEASE, gemini, OPENCODE_RELEASE, opencode } from '@harness-runtime/providers/acp';
import { CLAUDE_CODE_RELEASE, claudeCode, type HarnessOptions } from '@harness-runtime/providers/claude-code';
import { CODEX_RELEASE, codex } from '@harness-runtime/providers/codex';

export interface Harness {
  id: string;
  create(options: HarnessOptions): Provider;
  /** The tested version. */
  release: Release;
  /** Its name on PATH. */
  program: string;
}

export const HARNESSES: readonly Harness[] = [
  { id: 'claude-code', create: claudeCode, release: CLAUDE_CODE_RELEASE, program: 'claude' },
  { id: 'codex', create: codex, release: CODEX_RELEASE, program: 'codex' },
  { id: 'gemini', create: gemini, release: GEMINI_RELEASE, program: 'gemini' },
  { id: 'opencode', create: opencode, release: OPENCODE_RELEASE, program: 'opencode' },
];

export const HARNESS_IDS = HARNESSES.map(({ id }) => id);

export function findHarness(id: string): Harness | undefined {
  return HARNESSES.find((harness) => harness.id === id);
}
