import type { LanguageModelV4Prompt } from '@ai-sdk/provider';

/** Google documents this value for calls that another model made. */
const NO_SIGNATURE = 'skip_thought_signature_validator';

/** Since Gemini 3, the first call of each reply must have a signature. */
export function signUnsignedCalls(prompt: LanguageModelV4Prompt): void {
  for (const message of prompt) {
    const call = message.role === 'assistant' && message.content.find((part) => part.type === 'tool-call');
    if (call && !call.providerOptions?.google)
      call.providerOptions = { google: { thoughtSignature: NO_SIGNATURE } };
  }
}
