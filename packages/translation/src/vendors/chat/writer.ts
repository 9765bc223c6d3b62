import type { JSONObject, LanguageModelV4Message, LanguageModelV4Prompt } from '@ai-sdk/provider';
import { adaptForOpenAi, isOpenAiAddress } from '@harness-runtime/formats/internal';
import { isOpenRouterAddress } from '../addresses.ts';
import { MISTRAL } from '../call-ids.ts';
import { signUnsignedCalls } from '../gemini/unsigned-calls.ts';
import { listOf, parseJson, textOf } from '../json.ts';
import { openAiModelOf } from '../openai/models.ts';
import { COMMON_IMAGE, joinedText, PDF } from '../request/content.ts';
import { outputLimitOf } from '../request/output-limit.ts';
import { isStrictSchema } from '../request/schemas.ts';
import { COMMON_LEVELS, cacheKeyOf, levelAmong, stopSequencesUpTo } from '../request/settings.ts';
import type { VendorWriter, Writing } from '../vendor.ts';

const MAX_STOP_SEQUENCES = 4;
/** Many servers refuse a level for a model that has none, so it goes only to those that are known to take one. */
const TAKES_LEVEL = /gpt-oss|gemini-(2\.5|[3-9])|deepseek-v[4-9]/i;
/** They refuse a message with calls that has no `reasoning_content`. */
const NEEDS_REASONING = /deepseek|kimi/i;

export const writer: VendorWriter = {
  path: () => '/chat/completions',
  takesFile: (mediaType, url, writing) =>
    COMMON_IMAGE.test(mediaType) ||
    (mediaType === PDF && !url && (isOpenAi(writing) || isOpenRouterAddress(writing.target.baseUrl))),
  takesFileInResult: () => false,
  reasoningPart: ({ kind, text, data }) => ({
    type: 'reasoning',
    text,
    providerOptions: { endpoint: { kind, data } },
  }),

  fit(options, writing) {
    const { call, target } = writing;
    const model = openAiModelOf(call.model, 'chat');
    const takesLevel =
      target.hasReasoning || TAKES_LEVEL.test(call.model) || isOpenRouterAddress(target.baseUrl);
    const levels = model?.levels ?? (takesLevel ? COMMON_LEVELS : []);
    const mustNotReason = model && options.tools && !model.reasonsWithTools;
    const reasoning = levelAmong(options.reasoning, mustNotReason ? [] : levels, writing);
    const format = options.responseFormat;
    const stopSequences = stopSequencesUpTo(MAX_STOP_SEQUENCES, writing);
    const refusesSampling = !!model?.levels.length;
    if (refusesSampling && stopSequences) writing.omitted.add('the stop sequences');
    if (/^(models\/)?gemini-[3-9]/.test(call.model)) signUnsignedCalls(options.prompt);
    return {
      ...(refusesSampling ? {} : { ...options, stopSequences }),
      prompt: plainPrompt(options.prompt, call.model),
      tools: options.tools,
      toolChoice: options.toolChoice,
      responseFormat: format,
      reasoning: mustNotReason && levels.includes('none') ? 'none' : reasoning,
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

/** Chat templates take one system message, and some take text only as one string. */
function plainPrompt(prompt: LanguageModelV4Prompt, model: string): LanguageModelV4Prompt {
  const system = prompt.flatMap((message) => (message.role === 'system' ? [message.content] : []));
  const plain: LanguageModelV4Prompt =
    system.length > 0 ? [{ role: 'system', content: system.join('\n\n') }] : [];
  for (const message of prompt) {
    if (message.role === 'assistant') plain.push(withReasoningFields(message, model));
    else if (message.role === 'tool') plain.push(message);
    else if (message.role === 'user') {
      // Mistral refuses a user's message straight after a result.
      if (plain.at(-1)?.role === 'tool' && MISTRAL.test(model))
        plain.push({ role: 'assistant', content: [{ type: 'text', text: 'I have the results.' }] });
      const isText = message.content.every((part) => part.type === 'text');
      const text = isText && joinedText(message.content, '\n\n');
      plain.push(text ? { role: 'user', content: [{ type: 'text', text }] } : message);
    }
  }
  return plain;
}

/** Reasoning goes back in the field that it came in, since a server refuses the others. */
function withReasoningFields(
  { content }: Extract<LanguageModelV4Message, { role: 'assistant' }>,
  model: string,
): LanguageModelV4Message {
  const fields: JSONObject = {};
  for (const part of content) {
    if (part.type !== 'reasoning') continue;
    const { kind, data } = part.providerOptions?.endpoint ?? {};
    if (kind === 'reasoning_details') fields[kind] = listOf(parseJson(textOf(data))) as JSONObject[];
    else if (kind === 'reasoning' || kind === 'reasoning_content')
      fields[kind] = textOf(fields[kind]) + part.text;
  }
  const calls = content.filter((part) => part.type === 'tool-call');
  if (calls.length > 0 && NEEDS_REASONING.test(model) && !fields.reasoning) fields.reasoning_content ??= ' ';
  const text = joinedText(
    content.filter((part) => part.type === 'text'),
    '\n\n',
  );
  return {
    role: 'assistant',
    content: [{ type: 'text', text }, ...calls],
    providerOptions: { openaiCompatible: fields },
  };
}
