import type { Store } from '@harness-runtime/core';
import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { checkEqual } from '../check.ts';
import { ALL, OTHER_TENANT, TENANT } from './records.ts';
import { checkRefused, count, newConversation, optionalCase, type StoreCase } from './store-case.ts';
import { entry } from './usage-cases.ts';

const NEIGHBOURS = [OTHER_TENANT, `${TENANT}2`];
const EVERYBODY = [TENANT, ...NEIGHBOURS];
/** More than a store is likely to delete in one commit. */
const MANY = 120;

/** Its documents in two collections, and its model calls by a label. */
async function holdingsOf(store: Store, tenant: string): Promise<unknown[]> {
  const lists = ['notes', 'notes/part'].map((collection) => store.listDocuments(tenant, collection, ALL));
  const sums = [[], [{ label: 'team' }]].map((groupBy) => store.sumUsage({ tenant, groupBy, limit: 9 }));
  return [
    ...(await Promise.all(lists)).map(({ values }) => values.length),
    ...(await Promise.all(sums)).map((each) => Number(each[0]?.amounts.calls ?? 0)),
  ];
}

export const erasureCases: StoreCase[] = [
  optionalCase('eraseTenant', 'erases all of a tenant, and nothing of another', ['STO-36'], async (store) => {
    const writes = EVERYBODY.flatMap((tenant) =>
      count(tenant === TENANT ? MANY : 1).flatMap((at) => [
        store.saveDocument(tenant, { collection: 'notes', id: `nul \0 ${at}` }, at),
        store.saveDocument(tenant, { collection: 'notes/part', id: `${at}` }, at),
        store.saveDocument(SYSTEM_TENANT, { collection: 'owners', id: `${at} ${tenant}` }, tenant),
        store.saveUsage(tenant, entry(1, { labels: { team: 'a' } })),
      ]),
    );
    await Promise.all([
      ...writes,
      store.saveDocument(SYSTEM_TENANT, { collection: 'other', id: '1' }, TENANT),
    ]);
    const shared = [
      {
        collection: 'owners',
        isChosen: (value: unknown, id: string) => value === TENANT && id.endsWith(TENANT),
      },
    ];
    const conversationId = await newConversation(store);
    await checkRefused(store.eraseTenant(TENANT, shared), 'INVALID_STATE', 'a tenant with a conversation');
    await store.deleteConversation(TENANT, conversationId);
    await store.eraseTenant(TENANT, shared, AbortSignal.abort()).catch(() => {});
    checkEqual(await holdingsOf(store, TENANT), [MANY, MANY, MANY, MANY], 'what a refusal and an abort left');

    const announced = new Promise((resolve) => store.watchDocuments('owners', resolve));
    await store.eraseTenant(TENANT, shared);
    await announced;
    await store.eraseTenant(TENANT, shared);
    checkEqual(await holdingsOf(store, TENANT), [0, 0, 0, 0], 'what the tenant has left');
    for (const tenant of NEIGHBOURS)
      checkEqual(await holdingsOf(store, tenant), [1, 1, 1, 1], `what ${tenant} has`);
    const left = ['owners', 'other'].map((collection) => store.listDocuments(SYSTEM_TENANT, collection, ALL));
    checkEqual(
      (await Promise.all(left)).map(({ values }) => values.sort()),
      [NEIGHBOURS.toSorted(), [TENANT]],
      'the shared documents',
    );
  }),
];
