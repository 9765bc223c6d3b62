import type { LanguageModelV4FinishReason, LanguageModelV4Usage } from '@ai-sdk/provider';
import type { ReplyUsage, StopReason } from '../../neutral.ts';
import { BROKE_OFF, brokenReply } from './faults.ts';

/** Reasons of other servers, which the SDK does not know. */
const OTHER_REASONS: [RegExp, StopReason][] = [
  [/^(stop|eos|end|tool_)/i, 'end'],
  [/length|max_tokens/i, 'length'],
  [/safety|prohibited|recitation|sensitive|language/i, 'refusal'],
];

/** Whether the reply has calls is left to the caller, since servers say `stop` with them and `tool_calls` without. */
export function stopReasonOf({ unified, raw }: LanguageModelV4FinishReason): StopReason {
  if (unified === 'stop' || unified === 'tool-calls') return 'end';
  if (unified === 'length') return 'length';
  if (unified === 'content-filter') return 'refusal';
  if (raw === undefined && unified === 'other') return 'end';
  if (raw === undefined) throw brokenReply(BROKE_OFF);
  const reason = OTHER_REASONS.find(([words]) => words.test(raw))?.[1];
  if (!reason) throw brokenReply(`The reply stopped with the reason "${raw}".`);
  return reason;
}

export function usageOf({ inputTokens, outputTokens }: LanguageModelV4Usage): ReplyUsage | undefined {
  // No call has no input, so a zero stands for a count that the endpoint did not give.
  if (!inputTokens.total && !outputTokens.total) return undefined;
  return {
    inputTokens: inputTokens.total ?? 0,
    outputTokens: outputTokens.total ?? 0,
    cacheReadTokens: inputTokens.cacheRead || undefined,
    cacheWriteTokens: inputTokens.cacheWrite || undefined,
    reasoningTokens: outputTokens.reasoning || undefined,
  };
}
