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
  /** The model API that it speaks. */
  api: keyof typeof VENDOR_VARIABLES;
}

export const HARNESSES: readonly Harness[] = [
  {
    id: 'claude-code',
    create: claudeCode,
    release: CLAUDE_CODE_RELEASE,
    program: 'claude',
    api: 'anthropic',
  },
  { id: 'codex', create: codex, release: CODEX_RELEASE, program: 'codex', api: 'openai' },
  { id: 'gemini', create: gemini, release: GEMINI_RELEASE, program: 'gemini', api: 'gemini' },
  { id: 'opencode', create: opencode, release: OPENCODE_RELEASE, program: 'opencode', api: 'openai-chat' },
];

export const HARNESS_IDS = HARNESSES.map(({ id }) => id);

/** Where a provider with no configured endpoint finds one. */
export const VENDOR_VARIABLES = {
  anthropic: { apiKey: 'ANTHROPIC_API_KEY', baseUrl: 'ANTHROPIC_BASE_URL' },
  openai: { apiKey: 'OPENAI_API_KEY', baseUrl: 'OPENAI_BASE_URL' },
  'openai-chat': { apiKey: 'OPENAI_API_KEY', baseUrl: 'OPENAI_BASE_URL' },
  gemini: { apiKey: 'GEMINI_API_KEY', baseUrl: 'GOOGLE_GEMINI_BASE_URL' },
} as const;

export function findHarness(id: string): Harness | undefined {
  return HARNESSES.find((harness) => harness.id === id);
}
