import type { LanguageModelV4Prompt } from '@ai-sdk/provider';
import { isOpenAiAddress } from '@harness-runtime/formats/internal';
import { COMMON_IMAGE, PDF } from '../request/content.ts';
import { outputLimitOf } from '../request/output-limit.ts';
import { isStrictSchema } from '../request/schemas.ts';
import { COMMON_LEVELS, cacheKeyOf, levelAmong } from '../request/settings.ts';
import type { VendorWriter } from '../vendor.ts';
import { openAiModelOf } from './models.ts';

const MIN_OUTPUT_TOKENS = 16;
const KNOWS_PHASES = /^gpt-(5\.[3-9]|[6-9])/;

export const writer: VendorWriter = {
  path: ({ isCount }) => (isCount ? '/responses/input_tokens' : '/responses'),
  takesFile: (mediaType) => COMMON_IMAGE.test(mediaType) || mediaType === PDF,
  takesFileInResult: () => true,
  // With an id, the item would have to be followed by the id of the next, which no harness keeps.
  reasoningPart: ({ text, data }) => ({
    type: 'reasoning',
    text,
    providerOptions: { openai: { reasoningEncryptedContent: data } },
  }),

  fit(options, writing) {
    const { call, target } = writing;
    const model = openAiModelOf(call.model, 'responses');
    const reasoning = levelAmong(
      options.reasoning,
      model?.levels ?? (target.hasReasoning ? COMMON_LEVELS : []),
      writing,
    );
    if (KNOWS_PHASES.test(call.model)) markPhases(options.prompt);
    const limit = outputLimitOf(writing);
    const format = options.responseFormat;
    return {
      ...options,
      reasoning,
      maxOutputTokens: limit && Math.max(limit, MIN_OUTPUT_TOKENS),
      providerOptions: {
        openai: {
          // Each request then carries the whole history, and refers to nothing that the vendor keeps.
          store: false,
          promptCacheKey: cacheKeyOf(options.prompt, writing),
          parallelToolCalls: options.tools && call.hasParallelCalls,
          strictJsonSchema: format?.type === 'json' && isStrictSchema(format.schema),
          reasoningSummary: reasoning && reasoning !== 'none' ? 'auto' : undefined,
          ...(!model && reasoning && { forceReasoning: true, systemMessageMode: 'system' }),
          // OpenAI refuses this for a model that does not reason. The SDK adds it for those that do.
          ...(!model && !isOpenAiAddress(target.baseUrl) && { include: ['reasoning.encrypted_content'] }),
        },
      },
    };
  },

  finishBody(body, { call }) {
    const { model, input, tools, tool_choice, text, reasoning } = body;
    if (call.isCount) return { model, input, tools, tool_choice, text, reasoning };
    return { ...body, stream: call.isStreamed || undefined };
  },
};

/** Without a phase, these models take what they said before a call for a final answer, and learn to stop early. */
function markPhases(prompt: LanguageModelV4Prompt): void {
  for (const message of prompt) {
    if (message.role !== 'assistant') continue;
    const phase = message.content.some(({ type }) => type === 'tool-call') ? 'commentary' : 'final_answer';
    for (const part of message.content)
      if (part.type === 'text') part.providerOptions = { openai: { phase } };
  }
}
