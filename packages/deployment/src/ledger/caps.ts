import type { Store, UsageAmounts, UsageSumQuery } from '@harness-runtime/core';
import { usageAmounts } from '@harness-runtime/core/internal';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';
import { toNanoUsd } from './money.ts';

interface Caps {
  /** Input plus output. */
  maxTokens?: number | undefined;
  maxCostUsd?: number | undefined;
}

export type Period = 'day' | 'month' | 'total';

export interface Budget extends Caps {
  /** A day or a calendar month in UTC, or all time. A month by default. */
  period?: Period | undefined;
}

interface ReachedCap {
  limit: string;
  value: number;
}

export function reachedCap({ maxTokens, maxCostUsd }: Caps, used: UsageAmounts): ReachedCap | undefined {
  if (maxTokens !== undefined && used.inputTokens + used.outputTokens >= maxTokens)
    return { limit: 'maxTokens', value: maxTokens };
  if (maxCostUsd !== undefined && used.costNanoUsd >= toNanoUsd(maxCostUsd))
    return { limit: 'maxCostUsd', value: maxCostUsd };
  return undefined;
}

/** The name of the first of these caps that is set, as `details.limit` gives it. */
export function capInForce(names: (keyof Caps)[], limits: Caps, budget: Caps): string | undefined {
  const isSetIn = (caps: Caps): string | undefined => names.find((name) => caps[name] !== undefined);
  const ofBudget = isSetIn(budget);
  return isSetIn(limits) ?? (ofBudget && `budget.${ofBudget}`);
}

export async function totalOf(
  store: Store,
  filter: Omit<UsageSumQuery, 'groupBy' | 'limit'>,
): Promise<UsageAmounts> {
  const [sum] = await store.sumUsage({ ...filter, groupBy: [], limit: 1 });
  return sum?.amounts ?? usageAmounts(() => 0n);
}

export function firstDayOf(period: Period): string | undefined {
  const today = new Date().toISOString().slice(0, 10);
  return { day: today, month: `${today.slice(0, 7)}-01`, total: undefined }[period];
}

/** What counts against a budget now: the tenant's calls on the operator's keys, also those erased under its id. */
export async function spentIn(store: Store, tenant: string, period: Period): Promise<UsageAmounts> {
  const firstDay = firstDayOf(period);
  const [used, kept] = await Promise.all([
    totalOf(store, { tenant, paidBy: 'operator', from: firstDay && `${firstDay}T00:00:00.000Z` }),
    recordsOf(store, COLLECTIONS.erasedSpending).get(tenant),
  ]);
  const erased = kept?.[period];
  if (!erased || erased.firstDay !== firstDay) return used;
  return {
    ...used,
    inputTokens: used.inputTokens + BigInt(erased.tokens),
    costNanoUsd: used.costNanoUsd + BigInt(erased.costNanoUsd),
  };
}

/** Says why, when the tenant has used up its budget. The store is asked each time, so nothing here can go stale. */
export async function spentBudget(
  store: Store,
  tenant: string,
  { period = 'month', ...caps }: Budget,
): Promise<{ message: string; details: Record<string, string | number> } | undefined> {
  if (caps.maxTokens === undefined && caps.maxCostUsd === undefined) return undefined;
  const reached = reachedCap(caps, await spentIn(store, tenant, period));
  if (!reached) return undefined;
  const limit = `budget.${reached.limit}`;
  const wait = period === 'total' ? '' : `, or wait for the next ${period} (UTC)`;
  return {
    message: `The tenant reached its limit ${limit} of ${reached.value}. Ask the operator to raise it${wait}.`,
    details: { limit, value: reached.value, period },
  };
}
