import type { LanguageModelV4CallOptions as Options } from '@ai-sdk/provider';
import { adaptForOpenAi, isOpenAiAddress } from '@harness-runtime/formats/internal';
import { isOpenRouterAddress } from '../addresses.ts';
import { signUnsignedCalls } from '../gemini/unsigned-calls.ts';
import { KIMI, TEXT_ONLY, THINKS_UNASKED } from '../model-families.ts';
import { openAiModelOf } from '../openai/models.ts';
import { COMMON_IMAGE, PDF } from '../request/content.ts';
import { outputLimitOf } from '../request/output-limit.ts';
import { isStrictSchema } from '../request/schemas.ts';
import { COMMON_LEVELS, cacheKeyOf, levelAmong, stopSequencesUpTo } from '../request/settings.ts';
import {
  FORCED_CHOICE,
  REASONING_LEVEL,
  STOP_SEQUENCES,
  type VendorWriter,
  type Writing,
} from '../vendor.ts';
import { plainPrompt } from './messages.ts';

const MAX_STOP_SEQUENCES = 4;
/** Many servers refuse a level for a model that has none, so it goes only to those that are known to take one. */
const TAKES_LEVEL = /gpt-oss|gemini-(2\.5|[3-9])|deepseek-v[4-9]/i;

export const writer: VendorWriter = {
  path: () => '/chat/completions',
  takesFile: (mediaType, url, writing) =>
    (COMMON_IMAGE.test(mediaType) && !TEXT_ONLY.test(writing.call.model)) ||
    (mediaType === PDF && !url && (isOpenAi(writing) || isOpenRouterAddress(writing.target.baseUrl))),
  takesFileInResult: () => false,
  reasoningPart: ({ kind, text, data }) => ({
    type: 'reasoning',
    text,
    providerOptions: { endpoint: { kind, data } },
  }),

  fit(options, writing) {
    const { call, target } = writing;
    const format = options.responseFormat;
    if (/^(models\/)?gemini-[3-9]/.test(call.model)) signUnsignedCalls(options.prompt);
    return {
      ...samplingOf(options, writing),
      ...toolsOf(options, writing),
      prompt: plainPrompt(options.prompt, call.model),
      responseFormat: format,
      reasoning: levelOf(options, writing),
      maxOutputTokens: outputLimitOf(writing),
      providerOptions: {
        endpoint: {
          strictJsonSchema: format?.type === 'json' && isStrictSchema(format.schema),
          // llama.cpp may allow only one call unless it is told otherwise. OpenAI's o-series refuses the field.
          parallel_tool_calls: options.tools && !/^o\d/.test(call.model) ? call.hasParallelCalls : undefined,
          prompt_cache_key: isOpenAiAddress(target.baseUrl) ? cacheKeyOf(options.prompt, writing) : undefined,
        },
      },
    };
  },

  finishBody(body, writing) {
    const sent = writing.call.isStreamed ? body : { ...body, stream: undefined, stream_options: undefined };
    return isOpenAi(writing) ? adaptForOpenAi(sent) : sent;
  },
};

/** Azure and proxies serve OpenAI's models under OpenAI's rules. */
function isOpenAi({ call, target }: Writing): boolean {
  return isOpenAiAddress(target.baseUrl) || openAiModelOf(call.model, 'chat') !== undefined;
}

function levelOf({ reasoning, tools }: Options, writing: Writing): Options['reasoning'] {
  const { call, target } = writing;
  const model = openAiModelOf(call.model, 'chat');
  const takesLevel =
    target.hasReasoning || TAKES_LEVEL.test(call.model) || isOpenRouterAddress(target.baseUrl);
  const levels = model?.levels ?? (takesLevel ? COMMON_LEVELS : []);
  if (!model || !tools || model.reasonsWithTools) return levelAmong(reasoning, levels, writing);
  if (reasoning && reasoning !== 'none') writing.omitted.add(REASONING_LEVEL);
  return levels.includes('none') ? 'none' : undefined;
}

/** OpenAI's reasoning models refuse all of these. Kimi's take only their own values. */
function samplingOf(options: Options, writing: Writing): Partial<Options> {
  const { temperature, topP, presencePenalty, frequencyPenalty, seed } = options;
  const { model } = writing.call;
  if (openAiModelOf(model, 'chat')?.levels.length) {
    if (options.stopSequences) writing.omitted.add(STOP_SEQUENCES);
    return {};
  }
  return {
    ...(!KIMI.test(model) && { temperature, topP, presencePenalty, frequencyPenalty, seed }),
    stopSequences: stopSequencesUpTo(MAX_STOP_SEQUENCES, writing),
  };
}

function toolsOf({ tools, toolChoice }: Options, writing: Writing): Partial<Options> {
  if (isOpenAi(writing) || (toolChoice?.type !== 'tool' && toolChoice?.type !== 'required'))
    return { tools, toolChoice };
  // llama.cpp and LM Studio take no choice by name, so the other tools are left out.
  const offered = tools?.filter(({ name }) => toolChoice.type === 'required' || name === toolChoice.toolName);
  if (!THINKS_UNASKED.test(writing.call.model)) return { tools: offered, toolChoice: { type: 'required' } };
  writing.omitted.add(FORCED_CHOICE);
  return { tools: offered };
}
