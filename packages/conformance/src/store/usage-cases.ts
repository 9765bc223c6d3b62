import type { Store, UsageEntry, UsageSumQuery } from '@harness-runtime/core';
import { USAGE_AMOUNTS, usageAmounts } from '@harness-runtime/core/internal';
import { checkEqual } from '../check.ts';
import { COMPLETED, newId, OTHER_TENANT, TENANT } from './records.ts';
import { running, type StoreCase, storeCase } from './store-case.ts';

const MONDAY = '2026-01-05T00:00:00.000Z';
const MONDAY_NOON = '2026-01-05T12:00:00.000Z';
const TUESDAY = '2026-01-06T00:00:00.000Z';
const AWKWARD = '\'); -- "$.a" \0 \ud800';

export function entry(calls: number, fields: Partial<UsageEntry> = {}): UsageEntry {
  return {
    id: newId('use'),
    time: MONDAY,
    conversationId: 'conv_1',
    executionId: 'exec_1',
    providerId: 'mock',
    model: 'small',
    source: 'gateway',
    paidBy: 'operator',
    labels: {},
    amounts: usageAmounts(() => BigInt(calls)),
    ...fields,
  };
}

/** Each group followed by its calls. */
async function checkSums(store: Store, query: Partial<UsageSumQuery>, expected: unknown[][]): Promise<void> {
  const sums = await store.sumUsage({ groupBy: [], limit: 100, ...query });
  const sorted = (rows: unknown[][]): string[] => rows.map((row) => JSON.stringify(row)).sort();
  checkEqual(
    sorted(sums.map(({ group, amounts }) => [...group, Number(amounts.calls)])),
    sorted(expected),
    `the sums for ${JSON.stringify(query)}`,
  );
}

export const usageCases: StoreCase[] = [
  storeCase('keeps apart whose key paid', ['STO-26'], async (store) => {
    await store.saveUsage(TENANT, entry(1));
    await store.saveUsage(TENANT, entry(2, { paidBy: 'tenant' }));
    for (const filter of [{}, { executionId: 'exec_1' }]) {
      await checkSums(store, { ...filter, tenant: TENANT, paidBy: 'operator' }, [[1]]);
      await checkSums(store, { ...filter, groupBy: ['paidBy'] }, [
        ['operator', 1],
        ['tenant', 2],
      ]);
    }
  }),

  storeCase('sums usage by any filters and groups', ['STO-26'], async (store) => {
    const second = {
      conversationId: 'conv_2',
      executionId: 'exec_2',
      labels: { [AWKWARD]: AWKWARD, team: 'a' },
    };
    await store.saveUsage(TENANT, entry(1));
    await store.saveUsage(TENANT, entry(2, { ...second, time: MONDAY_NOON, model: AWKWARD }));
    await store.saveUsage(TENANT, entry(4, { ...second, time: TUESDAY, source: 'estimate' }));
    await store.saveUsage(OTHER_TENANT, entry(8, { executionId: 'exec_3', providerId: 'other' }));

    const tenant = TENANT;
    await checkSums(store, {}, [[15]]);
    await checkSums(store, { tenant: 'nobody' }, []);
    await checkSums(store, { tenant, from: TUESDAY }, [[4]]);
    await checkSums(store, { tenant, to: TUESDAY }, [[3]]);
    await checkSums(store, { from: MONDAY_NOON, to: TUESDAY }, [[2]]);
    await checkSums(store, { to: MONDAY_NOON }, [[9]]);
    await checkSums(store, { conversationId: 'conv_2', groupBy: ['executionId'] }, [['exec_2', 6]]);
    await checkSums(store, { tenant, executionId: 'exec_3' }, []);
    await checkSums(store, { groupBy: ['tenant', 'providerId'] }, [
      [TENANT, 'mock', 7],
      [OTHER_TENANT, 'other', 8],
    ]);
    await checkSums(store, { tenant, groupBy: ['source', 'day', 'model'] }, [
      ['gateway', '2026-01-05', 'small', 1],
      ['gateway', '2026-01-05', AWKWARD, 2],
      ['estimate', '2026-01-06', 'small', 4],
    ]);
    await checkSums(
      store,
      { tenant, groupBy: [{ label: AWKWARD }, 'providerId', { label: 'constructor' }] },
      [
        [null, 'mock', null, 1],
        [AWKWARD, 'mock', null, 6],
      ],
    );
    checkEqual(
      (await store.sumUsage({ groupBy: ['executionId'], limit: 2 })).length,
      2,
      'the number of groups',
    );
  }),
  storeCase('adds each amount exactly', ['STO-26'], async (store) => {
    const amounts = usageAmounts((name) => 2n ** 53n + BigInt(USAGE_AMOUNTS.indexOf(name)));
    await Promise.all([1, 2, 3].map(() => store.saveUsage(TENANT, entry(0, { amounts }))));
    for (const filter of [{}, { executionId: 'exec_1' }]) {
      const [sum] = await store.sumUsage({ ...filter, groupBy: [], limit: 1 });
      checkEqual(
        USAGE_AMOUNTS.map((name) => String(sum?.amounts[name])),
        USAGE_AMOUNTS.map((name) => String(3n * amounts[name])),
        'the amounts',
      );
    }
  }),
  storeCase('counts only the latest form of a usage entry', ['STO-25'], async (store) => {
    const first = entry(1);
    const latest = entry(2, { id: first.id, time: TUESDAY, model: 'large' });
    await store.saveUsage(OTHER_TENANT, first);
    await Promise.all([first, latest, latest].map((each) => store.saveUsage(TENANT, each)));
    await checkSums(store, { tenant: TENANT, groupBy: ['day', 'model'] }, [['2026-01-06', 'large', 2]]);
    await checkSums(store, { tenant: TENANT, to: TUESDAY }, []);
    await checkSums(store, { executionId: 'exec_1' }, [[3]]);
  }),
  storeCase('keeps usage when its conversation goes', ['STO-25'], async (store) => {
    const finished = async (): Promise<string> => {
      const { id, conversationId } = await store.append(TENANT, (await running(store)).id, [COMPLETED]);
      await store.saveUsage(TENANT, entry(1, { executionId: id, conversationId, labels: { team: 'a' } }));
      return conversationId;
    };
    await store.deleteConversation(TENANT, await finished());
    const idle = await finished();
    checkEqual(await store.deleteIdleConversations('9999-01-01T00:00:00.000Z', 9), [idle], 'those deleted');
    await checkSums(store, { groupBy: [{ label: 'team' }] }, [['a', 2]]);
  }),
];
