import type { ModelApi } from '@harness-runtime/core';
import { anthropic } from './anthropic.ts';
import type { Format } from './format.ts';
import { gemini } from './gemini.ts';
import { openAiChat, openAiResponses } from './openai.ts';

export const FORMATS: Record<ModelApi, Format> = {
  anthropic,
  openai: openAiResponses,
  'openai-chat': openAiChat,
  gemini,
};
