import { getModelCapabilities } from '@ai-sdk/anthropic/internal';
import type { LanguageModelV4CallOptions, LanguageModelV4Prompt } from '@ai-sdk/provider';
import { isAnthropicAddress } from '../addresses.ts';
import { fieldsOf } from '../json.ts';
import { cacheMarkOf, type Markable } from '../request/cache-mark.ts';
import { COMMON_IMAGE, PDF } from '../request/content.ts';
import { REASONING_LEVEL, type VendorWriter, type Writing } from '../vendor.ts';

/** The API requires a limit. This is the one that Claude Code has long asked for. */
const DEFAULT_OUTPUT_TOKENS = 32_000;
const MIN_THINKING_TOKENS = 1024;
const MAX_THINKING_SHARE = 0.8;
const BINDING_BETA = 'thinking-binding-controls-2026-08-01';

export const writer: VendorWriter = {
  path: ({ isCount }) => (isCount ? '/v1/messages/count_tokens' : '/v1/messages'),
  takesFile: (mediaType, url) =>
    (COMMON_IMAGE.test(mediaType) || mediaType === PDF) && !url?.startsWith('http:'),
  maxImageLength: 5 * 2 ** 20,
  takesFileInResult: () => true,
  reasoningPart: ({ kind, text, data }) => ({
    type: 'reasoning',
    text,
    providerOptions: { anthropic: kind === 'redacted' ? { redactedData: data } : { signature: data } },
  }),

  fit(options, writing) {
    const { call, target, omitted } = writing;
    const { prompt, toolChoice } = options;
    const model = getModelCapabilities(call.model);
    addCacheMarks(options);
    // Claude cannot think before a forced call. With a budget, it cannot begin to think in the middle of a turn either.
    const isForced = toolChoice?.type === 'required' || toolChoice?.type === 'tool';
    const hasNoThinking = /claude-(instant|2|3-(?!7))/.test(call.model);
    const cannotThink =
      hasNoThinking || isForced || (!model.supportsAdaptiveThinking && beganUnsigned(prompt));
    if (hasNoThinking && options.reasoning && options.reasoning !== 'none') omitted.add(REASONING_LEVEL);
    const stopSequences = options.stopSequences?.filter((each) => each.trim());
    const most =
      target.maxOutputTokens ?? (call.model.includes('claude-') ? model.maxOutputTokens : Infinity);
    return {
      ...options,
      reasoning: cannotThink && options.reasoning !== 'none' ? undefined : options.reasoning,
      maxOutputTokens: Math.min(call.maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS, most),
      stopSequences: stopSequences?.length ? stopSequences : undefined,
      providerOptions: {
        // Arguments that are streamed eagerly are not checked, and calls are passed on only when they are whole.
        anthropic: {
          toolStreaming: false,
          disableParallelToolUse: call.hasParallelCalls === false || undefined,
          anthropicBeta: bindsThinking(writing) ? [BINDING_BETA] : undefined,
        },
      },
    };
  },

  finishBody(body, writing) {
    const { call, target } = writing;
    const { model, system, messages, tools, tool_choice } = body;
    // The SDK adds the budget to the limit, which may pass the model's. The budget must leave room for an answer.
    const max_tokens = Math.min(Number(body.max_tokens), target.maxOutputTokens ?? Infinity);
    const { type = 'adaptive', budget_tokens } = fieldsOf(body.thinking);
    let { thinking } = body;
    if (typeof budget_tokens === 'number') {
      const budget = Math.min(budget_tokens, Math.floor(max_tokens * MAX_THINKING_SHARE));
      thinking = budget < MIN_THINKING_TOKENS ? undefined : { type: 'enabled', budget_tokens: budget };
    }
    if (bindsThinking(writing) && type === 'adaptive')
      thinking = { ...fieldsOf(thinking), type, block_binding: { prefix_mismatch_behavior: 'drop_block' } };
    if (call.isCount) return { model, system, messages, tools, tool_choice, thinking };
    return { ...body, max_tokens, thinking, stream: call.isStreamed || undefined };
  },
};

/**
 * Since 5.1, Claude refuses its thinking once anything before it has changed, and harnesses do change their histories.
 * It can be asked to drop such thinking. Only Anthropic itself is known to take that request.
 */
function bindsThinking({ call, target }: Writing): boolean {
  const [, major, minor = 0] = /^claude-[a-z]+-(\d+)(?:-(\d)(?!\d))?/.exec(call.model) ?? [];
  return Number(`${major}.${minor}`) >= 5.1 && isAnthropicAddress(target.baseUrl);
}

/** Whether the turn that is under way began with a reply that has no thinking, as one of another model has not. */
function beganUnsigned(prompt: LanguageModelV4Prompt): boolean {
  const start = prompt.findLastIndex(({ role }, at) => role === 'user' && prompt[at - 1]?.role !== 'tool');
  const first = prompt[start + 1];
  return first?.role === 'assistant' && first.content[0]?.type !== 'reasoning';
}

/**
 * Claude caches only up to a mark, and the other APIs have none. One follows the tools and the system text, and one the
 * whole prompt. A third is where the call before ended, since Claude looks back only 20 blocks for an earlier entry.
 */
function addCacheMarks({ prompt, tools = [] }: LanguageModelV4CallOptions): void {
  const blocksOf = (message: LanguageModelV4Prompt[number] | undefined): Markable[] =>
    message?.role === 'system' ? [message] : (message?.content ?? []);
  const functions = tools.filter((tool) => tool.type === 'function');
  if ([...functions, ...prompt.flatMap(blocksOf)].some(cacheMarkOf)) return;
  const lastReply = prompt.findLastIndex(({ role }) => role === 'assistant');
  const marked = [
    prompt.findLast(({ role }) => role === 'system') ?? functions.at(-1),
    blocksOf(prompt[lastReply - 1]).at(-1),
    blocksOf(prompt.at(-1)).at(-1),
  ];
  for (const block of marked)
    if (block) block.providerOptions = { anthropic: { cacheControl: { type: 'ephemeral' } } };
}
