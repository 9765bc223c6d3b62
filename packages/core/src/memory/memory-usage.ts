import { withoutFreeText } from '../log/free-text.ts';
import type { Store } from '../ports/store.ts';
import { USAGE_AMOUNTS, type UsageEntry, type UsageSum, type UsageSumQuery } from '../ports/usage.ts';

/** Each sum reads all the entries of the tenants that it covers. */
export function createMemoryUsage(): Pick<Store, 'saveUsage' | 'sumUsage'> & {
  eraseFreeText(conversationId: string): void;
  eraseUsage(tenant: string): void;
} {
  const tenants = new Map<string, Map<string, UsageEntry>>();

  return {
    eraseFreeText(conversationId) {
      for (const entries of tenants.values())
        for (const [id, entry] of entries)
          if (entry.conversationId === conversationId) entries.set(id, withoutFreeText(entry));
    },
    eraseUsage: (tenant) => void tenants.delete(tenant),
    async saveUsage(tenant, entry) {
      tenants.set(tenant, (tenants.get(tenant) ?? new Map()).set(entry.id, entry));
    },
    async sumUsage(query) {
      const sums = new Map<string, UsageSum>();
      for (const tenant of query.tenant === undefined ? tenants.keys() : [query.tenant]) {
        for (const entry of tenants.get(tenant)?.values() ?? []) {
          if (!matches(entry, query)) continue;
          const group = query.groupBy.map((by) => groupValue(tenant, entry, by));
          const key = JSON.stringify(group);
          const sum = sums.get(key);
          if (sum) for (const name of USAGE_AMOUNTS) sum.amounts[name] += entry.amounts[name];
          else if (sums.size < query.limit) sums.set(key, { group, amounts: { ...entry.amounts } });
        }
      }
      return [...sums.values()];
    },
  };
}

function matches(
  entry: UsageEntry,
  { conversationId, executionId, paidBy, from, to }: UsageSumQuery,
): boolean {
  return (
    (conversationId === undefined || entry.conversationId === conversationId) &&
    (executionId === undefined || entry.executionId === executionId) &&
    (paidBy === undefined || entry.paidBy === paidBy) &&
    (from === undefined || entry.time >= from) &&
    (to === undefined || entry.time < to)
  );
}

function groupValue(tenant: string, entry: UsageEntry, by: UsageSumQuery['groupBy'][number]): string | null {
  if (by === 'tenant') return tenant;
  if (by === 'day') return entry.time.slice(0, 10);
  if (typeof by === 'string') return entry[by];
  return Object.hasOwn(entry.labels, by.label) ? (entry.labels[by.label] ?? null) : null;
}
