import type { SharedDocuments, Store } from '@harness-runtime/core';
import type { DocumentOf } from '@harness-runtime/core/internal';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';

type Declared = typeof COLLECTIONS;
type SharedName = {
  [Name in keyof Declared]: Declared[Name]['owner'] extends 'deployment' ? Name : never;
}[keyof Declared];

interface Erased {
  tenant: string;
  keyIds: ReadonlySet<string | undefined>;
}

/** Says whether a document is the erased tenant's, or why there is no need to look. */
type Rule<Value> =
  | ((value: Value, id: string, erased: Erased) => boolean)
  | 'of no tenant'
  | 'goes with its conversation'
  | 'kept';

const byTenant = (value: { tenant: string }, _: string, { tenant }: Erased): boolean =>
  value.tenant === tenant;
const byId = (_: unknown, id: string, { tenant }: Erased): boolean => id === tenant;
const byKey = ({ keyId }: { keyId?: string | undefined }, _: string, { keyIds }: Erased): boolean =>
  keyIds.has(keyId);

/**
 * The store finds the documents that a tenant or its conversations own. This has a rule for every other collection, so a
 * new one does not compile until it says what an erasure does with it. They are erased in this order.
 */
export const ERASURE_RULES: { [Name in SharedName]: Rule<DocumentOf<Declared[Name]>> } = {
  signIns: byKey,
  signInLinks: byKey,
  // After those that are found by them, or a crash between the two would leave those behind.
  keys: ({ key }, id, erased) => byTenant(key, id, erased),
  tokens: ({ grant }, id, erased) => byTenant(grant, id, erased),
  tenants: byId,
  rateBuckets: byId,
  openCalls: byTenant,
  webhookOwners: byTenant,
  webhookOutbox: byTenant,
  setupResults: byTenant,
  uhpShareOwners: byTenant,
  uhpShareTenants: (owner, _, { tenant }) => owner === tenant,

  copiesElsewhere: 'goes with its conversation',
  tombstones: 'goes with its conversation',
  saves: 'goes with its conversation',
  rewindHolds: 'goes with its conversation',

  /** For a day, the random id of each deleted conversation. */
  removedSaves: 'kept',
  erasing: 'kept',
  erasures: 'kept',
  erasedSpending: 'kept',

  endpoints: 'of no tenant',
  blobs: 'of no tenant',
  encryption: 'of no tenant',
  leases: 'of no tenant',
  blobRewrites: 'of no tenant',
  keyHolders: 'of no tenant',
};

/** What a tenant has among the documents of the whole deployment. */
export async function sharedDocumentsOf(store: Store, tenant: string): Promise<SharedDocuments[]> {
  const keyIds = new Set<string>();
  for await (const { key } of recordsOf(store, COLLECTIONS.keys).all())
    if (key.tenant === tenant) keyIds.add(key.id);
  return Object.entries(ERASURE_RULES).flatMap(([name, rule]) => {
    if (typeof rule === 'string') return [];
    const isChosen: SharedDocuments['isChosen'] = (value, id) => rule(value as never, id, { tenant, keyIds });
    return { collection: COLLECTIONS[name as SharedName].name, isChosen };
  });
}
