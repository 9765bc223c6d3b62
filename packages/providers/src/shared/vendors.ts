import type { ModelApi } from '@harness-runtime/core';
import { defaultModel } from '@harness-runtime/core/internal';

/** For a harness that speaks Chat Completions and must be told a model, when nobody has named one. */
export const DEFAULT_CHAT_MODEL = defaultModel('openai-chat');

/** For each model API: its vendor's address, and the variables in which people keep its key and another address. */
export const VENDORS: Record<ModelApi, { baseUrl: string; keyVariable: string; urlVariable: string }> = {
  anthropic: {
    baseUrl: 'https://api.anthropic.com',
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
  },
  openai: {
    baseUrl: 'https://api.openai.com/v1',
    keyVariable: 'OPENAI_API_KEY',
    urlVariable: 'OPENAI_BASE_URL',
  },
  'openai-chat': {
    baseUrl: 'https://api.openai.com/v1',
    keyVariable: 'OPENAI_API_KEY',
    urlVariable: 'OPENAI_BASE_URL',
  },
  gemini: {
    baseUrl: 'https://generativelanguage.googleapis.com',
    keyVariable: 'GEMINI_API_KEY',
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
  },
};
