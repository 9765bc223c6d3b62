import type { ModelApi } from '@harness-runtime/core';

/** For each model API: its vendor's address, and the variable in which people keep its key. */
export const VENDORS: Record<ModelApi, { baseUrl: string; keyVariable: string }> = {
  anthropic: { baseUrl: 'https://api.anthropic.com', keyVariable: 'ANTHROPIC_API_KEY' },
  openai: { baseUrl: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY' },
  'openai-chat': { baseUrl: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY' },
  gemini: { baseUrl: 'https://generativelanguage.googleapis.com', keyVariable: 'GEMINI_API_KEY' },
};
