// An erasure deletes a tenant's entries, and must not give it its budget again. So three sums stay under its id.

import type { Store } from '@harness-runtime/core';
import type { DocumentOf } from '@harness-runtime/core/internal';
import type { Erasure } from '@harness-runtime/protocol/deployment';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';
import { firstDayOf, type Period, spentIn } from './caps.ts';
import { toUsd } from './money.ts';

type Sum = DocumentOf<typeof COLLECTIONS.erasedSpending>['day'];

/** Call it before the entries are deleted, and it gives their sum. A repeat for the same erasure changes nothing. */
export async function keepSpending(
  store: Store,
  tenant: string,
  erasureId: string,
): Promise<Erasure['spent']> {
  const records = recordsOf(store, COLLECTIONS.erasedSpending);
  const earlier = await records.get(tenant);
  if (earlier?.erasureId === erasureId) return earlier.spent;

  async function sumOf(period: Period): Promise<Sum> {
    const firstDay = firstDayOf(period);
    const { inputTokens, outputTokens, costNanoUsd } = await spentIn(store, tenant, period);
    return {
      ...(firstDay && { firstDay }),
      tokens: `${inputTokens + outputTokens}`,
      costNanoUsd: `${costNanoUsd}`,
    };
  }

  const total = await sumOf('total');
  const added = (name: 'tokens' | 'costNanoUsd'): bigint =>
    BigInt(total[name]) - BigInt(earlier?.total[name] ?? 0);
  const spent = { tokens: Number(added('tokens')), costUsd: toUsd(added('costNanoUsd')) };
  if (added('tokens') + added('costNanoUsd') > 0n)
    await records.save(tenant, {
      erasureId,
      spent,
      total,
      day: await sumOf('day'),
      month: await sumOf('month'),
    });
  return spent;
}
