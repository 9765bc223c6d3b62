import type { UsageRow } from '@harness-runtime/protocol/deployment';
import { dollars } from '../../shared/figures.ts';

export type Group = 'day' | 'provider' | 'model' | 'paidBy' | 'tenant';

const DAY_MS = 86_400_000;

export const tokensOf = (row: UsageRow): number => row.inputTokens + row.outputTokens;
export const labelOf = (row: UsageRow, group: Group): string => row[group] ?? 'Not named';

/** An unknown cost is never shown as zero, nor a part as the whole. */
export function costOf({ costUsd, pricedCostUsd }: UsageRow): string {
  if (costUsd !== undefined) return dollars(costUsd);
  return pricedCostUsd === undefined ? 'No price' : `At least ${dollars(pricedCostUsd)}`;
}

/** The last `length` days in UTC, today included. */
export function lastDays(length: number, now = Date.now()): string[] {
  return Array.from({ length }, (_, index) =>
    new Date(now - (length - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
}
