// What each vendor refuses. None of it uses the translation's readers, since it is there to judge the translation.

import type { ApiName } from '../model-call.ts';
import { checkAnthropic } from './anthropic.ts';
import { checkGemini } from './gemini.ts';
import { checkOpenAiChat } from './openai-chat.ts';
import { checkOpenAiResponses } from './openai-responses.ts';
import type { Vendor } from './vendor.ts';

export const VENDORS: Record<ApiName, Vendor> = {
  anthropic: checkAnthropic,
  openai: checkOpenAiResponses,
  'openai-chat': checkOpenAiChat,
  gemini: checkGemini,
};
