import type { Store, UsageAmounts, UsageSumQuery } from '@harness-runtime/core';
import { usageAmounts } from '@harness-runtime/core/internal';
import { toNanoUsd } from './money.ts';

interface Caps {
  /** Input plus output. */
  maxTokens?: number | undefined;
  maxCostUsd?: number | undefined;
}

export interface Budget extends Caps {
  /** A day or a calendar month in UTC, or all time. A month by default. */
  period?: 'day' | 'month' | 'total' | undefined;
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

/** Says why, when the tenant has used up its budget, which is for the operator's keys. The store is asked each time, so nothing here can go stale. */
export async function spentBudget(
  store: Store,
  tenant: string,
  { period = 'month', ...caps }: Budget,
): Promise<{ message: string; details: Record<string, string | number> } | undefined> {
  if (caps.maxTokens === undefined && caps.maxCostUsd === undefined) return undefined;
  const today = new Date().toISOString().slice(0, 10);
  const firstDay = { day: today, month: `${today.slice(0, 7)}-01`, total: undefined }[period];
  const reached = reachedCap(
    caps,
    await totalOf(store, { tenant, paidBy: 'operator', from: firstDay && `${firstDay}T00:00:00.000Z` }),
  );
  if (!reached) return undefined;
  const limit = `budget.${reached.limit}`;
  const wait = period === 'total' ? '' : `, or wait for the next ${period} (UTC)`;
  return {
    message: `The tenant reached its limit ${limit} of ${reached.value}. Ask the operator to raise it${wait}.`,
    details: { limit, value: reached.value, period },
  };
}
