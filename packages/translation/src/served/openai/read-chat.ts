import type { Call } from '../../neutral.ts';
import { type Content, outputOf, textPart } from '../content.ts';
import { Draft } from '../draft.ts';
import { Fields } from '../fields.ts';
import { type Level, levelNamed, levelOfBudget } from '../reasoning-level.ts';
import { readBundle, signedReasoning, withSignature } from '../signatures.ts';
import { contentAt, responseFormatOf } from './content.ts';
import { detailsOf, inputOfArguments, readToolChoice, readTools } from './tools.ts';

/** Those that are read, and then those that change no answer. */
const SETTINGS = new Set([
  ...['model', 'stream', 'messages', 'tools', 'tool_choice', 'parallel_tool_calls', 'response_format', 'n'],
  ...[
    'max_tokens',
    'max_completion_tokens',
    'temperature',
    'top_p',
    'top_k',
    'stop',
    'seed',
    'prompt_cache_key',
  ],
  ...[
    'presence_penalty',
    'frequency_penalty',
    'reasoning_effort',
    'reasoning',
    'thinking',
    'enable_thinking',
  ],
  ...['thinking_budget', 'chat_template_kwargs'],
  ...[
    'stream_options',
    'store',
    'metadata',
    'user',
    'safety_identifier',
    'service_tier',
    'usage',
    'verbosity',
  ],
  ...['prompt_cache_retention', 'prompt_cache_options', 'prediction', 'include_reasoning'],
]);

export function readChatCall(body: unknown): Call {
  const request = Fields.of(body);
  const draft = new Draft();
  readTools(request.objects('tools'), draft);
  for (const message of request.requiredObjects('messages')) readMessage(message, draft);
  draft.omitUnknownSettings(request, SETTINGS);
  if ((request.number('n') ?? 1) > 1) draft.omit('every choice but the first');
  return draft.finish({
    model: request.requiredString('model'),
    isStreamed: request.boolean('stream') ?? false,
    isCount: false,
    maxOutputTokens: request.number('max_completion_tokens') ?? request.number('max_tokens'),
    temperature: request.number('temperature'),
    topP: request.number('top_p'),
    topK: request.number('top_k'),
    presencePenalty: request.number('presence_penalty'),
    frequencyPenalty: request.number('frequency_penalty'),
    seed: request.number('seed'),
    stopSequences: request.strings('stop'),
    reasoning: levelOf(request, draft),
    responseFormat: responseFormatOf(request.object('response_format')),
    toolChoice: readToolChoice(request, draft),
    hasParallelCalls: request.boolean('parallel_tool_calls'),
    cacheKey: request.string('prompt_cache_key'),
  });
}

/** Beside OpenAI's own field, these are the spellings of OpenRouter, DeepSeek, Moonshot, Qwen and vLLM. */
function levelOf(request: Fields, draft: Draft): Level {
  const reasoning = request.get('reasoning') === false ? undefined : request.object('reasoning');
  const thinking = request.object('thinking');
  const isOn =
    reasoning?.boolean('enabled') ??
    request.boolean('enable_thinking') ??
    request.object('chat_template_kwargs')?.boolean('enable_thinking') ??
    (thinking && thinking.string('type') !== 'disabled');
  if (isOn === false || request.get('reasoning') === false) return 'none';
  const name =
    request.string('reasoning_effort') ?? reasoning?.string('effort') ?? thinking?.string('effort');
  const budget =
    reasoning?.number('max_tokens') ?? thinking?.number('budget_tokens') ?? request.number('thinking_budget');
  return levelNamed(name, draft) ?? levelOfBudget(budget) ?? (isOn ? 'medium' : undefined);
}

function readMessage(message: Fields, draft: Draft): void {
  const role = message.requiredString('role');
  const parts = contentAt(message, 'content', draft);
  if (role === 'assistant') readAssistant(message, parts, draft);
  else if (role === 'user') for (const part of parts) draft.addUser(part);
  else if (role === 'system' || role === 'developer') {
    for (const part of parts) draft.addSystem(part);
    readTools(message.objects('tools'), draft);
  } else if (role === 'tool') {
    const result = draft.resultPart(message.string('tool_call_id'), outputOf(parts), message.string('name'));
    const providerOptions = parts.at(-1)?.providerOptions;
    draft.addResult(providerOptions ? { ...result, providerOptions } : result);
  } else message.refuse('role', 'must be user, assistant, tool, system or developer');
}

/** Each harness keeps one carrier at most: OpenRouter's `reasoning_details`, or Google's `extra_content` on a call. */
function readAssistant(message: Fields, parts: Content[], draft: Draft): void {
  const details = message.objects('reasoning_details');
  const carriers = new Map(details.map((detail) => [detail.string('id'), detail.string('data')]));
  const calls = message.objects('tool_calls').map((call) => {
    const id = call.string('id');
    const onCall = call.object('extra_content')?.object('google')?.string('thought_signature');
    const bundle = readBundle(onCall ?? (id && carriers.get(id)));
    if (id) carriers.delete(id);
    return { call, id, ...bundle };
  });
  const bundled = [...calls, ...[...carriers.values()].map(readBundle)].flatMap(({ reasoning }) => reasoning);
  const text = message.string('reasoning_content') ?? message.string('reasoning') ?? '';
  for (const part of signedReasoning(text, bundled)) draft.addAssistant(part);

  for (const part of parts) draft.addAssistant(part);
  draft.addAssistant(textPart(message.string('refusal') ?? ''));
  if (message.get('function_call')) draft.omit('a call in the old form function_call');
  for (const { call, id, signature } of calls) {
    const made = detailsOf(call);
    const input = call.get('custom')
      ? { input: made.requiredString('input') }
      : inputOfArguments(made.string('arguments'));
    draft.addAssistant(withSignature(draft.callPart(id, made.requiredString('name'), input), signature));
  }
}
