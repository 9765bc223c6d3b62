/** What the ledger adds up. Sums can pass what a `number` holds exactly, so each is a `bigint`. */
export const USAGE_AMOUNTS = [
  'calls',
  'inputTokens',
  'outputTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
  'unpricedEntries',
  'unpricedTokens',
  'estimatedTokens',
  'harnessTokens',
  'costNanoUsd',
] as const;

export type UsageAmounts = Record<(typeof USAGE_AMOUNTS)[number], bigint>;

/** One line of the ledger. It outlives its execution and its conversation. */
export interface UsageEntry {
  /** Separate for each tenant. */
  id: string;
  /** In the form of `Date.toISOString`, as are the times of a query. */
  time: string;
  conversationId: string;
  executionId: string;
  providerId: string;
  model: string;
  source: string;
  /** Whose key paid. */
  paidBy: 'operator' | 'tenant';
  /** The same for every entry of an execution. */
  labels: Readonly<Record<string, string>>;
  amounts: UsageAmounts;
}

/** `day` is that of `time`, as `YYYY-MM-DD`. */
export type UsageField = 'tenant' | 'day' | 'providerId' | 'model' | 'source' | 'paidBy' | 'executionId';

export interface UsageSumQuery {
  /** Absent for every tenant. */
  tenant?: string | undefined;
  conversationId?: string | undefined;
  executionId?: string | undefined;
  paidBy?: UsageEntry['paidBy'] | undefined;
  /** Inclusive. */
  from?: string | undefined;
  /** Exclusive. */
  to?: string | undefined;
  groupBy: readonly (UsageField | { label: string })[];
  limit: number;
}

export interface UsageSum {
  /** One value for each of `groupBy`. Null for a label that the entries lack. */
  group: (string | null)[];
  amounts: UsageAmounts;
}

export function usageAmounts(amountOf: (name: keyof UsageAmounts) => bigint): UsageAmounts {
  return Object.fromEntries(USAGE_AMOUNTS.map((name) => [name, amountOf(name)])) as UsageAmounts;
}
