import type { Store, UsageAmounts, UsageSum, UsageSumQuery } from '@harness-runtime/core';
import { ProtocolError, validateRequest } from '@harness-runtime/protocol';
import {
  DEPLOYMENT_ROUTES as ROUTES,
  type UsageReport,
  type UsageRow,
} from '@harness-runtime/protocol/deployment';
import type { Call } from '@harness-runtime/server';
import { toCsv } from '../csv.ts';
import { costIn } from './account.ts';
import { toUsd } from './money.ts';

const MAX_ROWS = 10_000;
const METADATA = 'metadata.';

const FIELDS: Record<string, UsageSumQuery['groupBy'][number]> = {
  tenant: 'tenant',
  provider: 'providerId',
  model: 'model',
  day: 'day',
  source: 'source',
  paidBy: 'paidBy',
  execution: 'executionId',
};

const COUNTS = [
  'calls',
  'inputTokens',
  'outputTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
  'estimatedTokens',
  'harnessTokens',
  'unpricedTokens',
] as const;
const FIGURES = [...COUNTS, 'costUsd', 'pricedCostUsd'] as const;
type Figures = Pick<UsageRow, (typeof FIGURES)[number]>;

export async function reportUsage(
  store: Store,
  { caller, query, request }: Call,
): Promise<UsageReport | Response> {
  const { groupBy, format, tenant, from, to, ...ids } = validateRequest(ROUTES.getUsage.query, query);
  if (!caller.admin && tenant !== undefined && tenant !== caller.tenant)
    throw new ProtocolError('FORBIDDEN', "Only an admin may read another tenant's usage. Leave out tenant.");
  const period = { from: inUtc(from, 'from'), to: inUtc(to, 'to') };
  if (period.from && period.to && period.from >= period.to)
    throw invalid('to: it must be later than from, since the period ends just before it.');

  const names = [...new Set(groupBy?.split(','))];
  const sums = await store.sumUsage({
    ...ids,
    ...period,
    tenant: caller.admin ? tenant : caller.tenant,
    groupBy: names.map((name) => FIELDS[name] ?? { label: name.slice(METADATA.length) }),
    limit: MAX_ROWS + 1,
  });
  if (sums.length > MAX_ROWS)
    throw invalid(`the report has more than ${MAX_ROWS} rows. Narrow it with from and to, or group by less.`);
  sums.sort(byGroup);

  const asCsv = format ? format === 'csv' : request.headers.get('accept')?.includes('text/csv');
  return asCsv ? csvOf(names, sums) : { rows: sums.map((sum) => rowOf(names, sum)) };
}

function inUtc(time: string | undefined, parameter: string): string | undefined {
  const utc = time && new Date(time).toISOString();
  if (utc && !/^\d/.test(utc)) throw invalid(`${parameter}: it must lie in the years 0000 to 9999 in UTC.`);
  return utc;
}

function invalid(why: string): ProtocolError {
  return new ProtocolError('VALIDATION_ERROR', `Invalid request: ${why}`);
}

function byGroup({ group: left }: UsageSum, { group: right }: UsageSum): number {
  const at = left.findIndex((value, index) => value !== right[index]);
  const [first, second] = [left[at], right[at]];
  return typeof first !== 'string' || (typeof second === 'string' && first < second) ? -1 : 1;
}

function figuresOf(amounts: UsageAmounts): Figures {
  const counts = Object.fromEntries(COUNTS.map((name) => [name, Number(amounts[name])])) as Figures;
  const anyPriced = amounts.unpricedEntries === 0n || amounts.costNanoUsd > 0n;
  return { ...counts, ...costIn(amounts), ...(anyPriced && { pricedCostUsd: toUsd(amounts.costNanoUsd) }) };
}

function rowOf(names: string[], { group, amounts }: UsageSum): UsageRow {
  const fields: [string, string | null][] = [];
  const labels: typeof fields = [];
  for (const [at, name] of names.entries()) {
    if (name.startsWith(METADATA)) labels.push([name.slice(METADATA.length), group[at] ?? null]);
    else fields.push([name, name === 'model' ? group[at] || null : (group[at] ?? null)]);
  }
  return {
    ...Object.fromEntries(fields),
    ...(labels.length > 0 && { metadata: Object.fromEntries(labels) }),
    ...figuresOf(amounts),
  };
}

function csvOf(names: string[], sums: UsageSum[]): Response {
  const records = sums.map(({ group, amounts }) => {
    const figures = figuresOf(amounts);
    return [...group, ...FIGURES.map((name) => figures[name])];
  });
  return new Response(toCsv([[...names, ...FIGURES], ...records]), {
    headers: {
      'content-type': 'text/csv; charset=utf-8',
      'content-disposition': 'attachment; filename="usage.csv"',
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
    },
  });
}
