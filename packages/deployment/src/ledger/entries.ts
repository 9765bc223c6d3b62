import type { UsageAmounts, UsageEntry } from '@harness-runtime/core';
import type { JsonObject, Usage } from '@harness-runtime/protocol';
import { toNanoUsd } from './money.ts';

type Source = 'gateway' | 'estimate' | 'harness';

type Payer = UsageEntry['paidBy'];

/**
 * Above any real use. They keep false counts from overflowing everybody's sums. A tenant's endpoint states what the
 * tenant likes, as often as it likes, so its entry holds only what one call can come to.
 */
const MAX_ENTRY = { operator: { tokens: 1e10, usd: 1e5 }, tenant: { tokens: 1e7, usd: 100 } };

const TOO_LONG = '(too long)';
const MAX_LABELS = 64;
const MAX_LABEL_NAME_LENGTH = 128;
export const MAX_TEXT_LENGTH = 256;

/** The same use in whole tokens, within what an entry can hold, and without a cost. */
export function boundedTokens(
  { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Usage,
  paidBy: Payer,
): Usage {
  const bounded = (count: number): number =>
    count > 0 ? Math.min(Math.ceil(count), MAX_ENTRY[paidBy].tokens) : 0;
  return {
    inputTokens: bounded(inputTokens),
    outputTokens: bounded(outputTokens),
    ...(cacheReadTokens !== undefined && { cacheReadTokens: bounded(cacheReadTokens) }),
    ...(cacheWriteTokens !== undefined && { cacheWriteTokens: bounded(cacheWriteTokens) }),
  };
}

/** A harness's totals include the attempts before a resumption or a fallback, which have entries of their own. */
export function usageSince(before: Usage | undefined, totals: Usage): Usage {
  const added = { ...totals };
  for (const name of Object.keys(totals) as (keyof Usage)[]) {
    const total = totals[name];
    if (total !== undefined) added[name] = Math.max(0, total - (before?.[name] ?? 0));
  }
  return added;
}

export function amountsOf(
  source: Source,
  usage: Usage,
  costUsd: number | undefined,
  paidBy: Payer,
): UsageAmounts {
  const tokens = BigInt(usage.inputTokens + usage.outputTokens);
  const unpriced = costUsd === undefined;
  return {
    calls: source === 'harness' ? 0n : 1n,
    inputTokens: BigInt(usage.inputTokens),
    outputTokens: BigInt(usage.outputTokens),
    cacheReadTokens: BigInt(usage.cacheReadTokens ?? 0),
    cacheWriteTokens: BigInt(usage.cacheWriteTokens ?? 0),
    unpricedEntries: unpriced ? 1n : 0n,
    unpricedTokens: unpriced ? tokens : 0n,
    estimatedTokens: source === 'estimate' ? tokens : 0n,
    harnessTokens: source === 'harness' ? tokens : 0n,
    costNanoUsd: toNanoUsd(Math.min(costUsd ?? 0, MAX_ENTRY[paidBy].usd)),
  };
}

/**
 * The ledger outlives a conversation, so it keeps only the short, plain values that a report can group by. A title is
 * left out, since clients make it from the prompt.
 */
export function labelsOf(execution: JsonObject, conversation: JsonObject = {}): Record<string, string> {
  const inherited = Object.entries(conversation).filter(([name]) => !Object.hasOwn(execution, name));
  const labels = [...Object.entries(execution), ...inherited]
    .filter(([name, value]) => typeof value !== 'object' && name.length <= MAX_LABEL_NAME_LENGTH)
    .filter(([name]) => name !== 'title')
    .map(([name, value]) => [name, String(value).length <= MAX_TEXT_LENGTH ? String(value) : TOO_LONG]);
  return Object.fromEntries(labels.slice(0, MAX_LABELS));
}
