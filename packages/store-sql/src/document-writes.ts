import type { DocumentKey, Store, WriteOptions } from '@harness-runtime/core';
import { AUDIT, AUDIT_CHANGES, ROW_BYTES, SYSTEM_TENANT } from '@harness-runtime/core/internal';
import type { Json } from '@harness-runtime/protocol';
import type { Transaction } from './database.ts';
import { lockName } from './sharing.ts';
import { documentKey, escaped } from './tables.ts';
import { requireConversation, type WriteContext } from './write-context.ts';

type DocumentWrites = Pick<Store, 'saveDocument' | 'updateDocument' | 'deleteDocument'>;

/** On a full disk, work that is ending still saves what belongs to its conversation, and the server its own records. */
export function createDocumentWrites(context: WriteContext): DocumentWrites {
  const { queries, writes, notifier } = context;
  return {
    saveDocument: (tenant, place, value, fence) =>
      writes.add(
        () => ({
          name: documentLock(tenant, place),
          conversation: place.conversationId && escaped(place.conversationId),
          lease: fence?.lease,
        }),
        async (transaction, afterCommit) => {
          if (place.conversationId !== undefined)
            await requireConversation(transaction, queries, tenant, place.conversationId);
          else if (tenant !== SYSTEM_TENANT) transaction.requireRoom?.();
          if (fence?.guard) await checkGuard(transaction, context, fence.guard);
          await putDocument(transaction, context, tenant, place, value);
          notifier.ofDocument(transaction, afterCommit, tenant, place);
        },
      ),

    updateDocument: (tenant, place, change, fence) =>
      writes.add(
        () => ({
          name: documentLock(tenant, place),
          conversation: place.conversationId && escaped(place.conversationId),
          lease: fence?.lease,
        }),
        async (transaction, afterCommit) => {
          const { conversationId } = place;
          if (conversationId !== undefined)
            await requireConversation(transaction, queries, tenant, conversationId);
          if (fence?.guard) await checkGuard(transaction, context, fence.guard);
          const [row] = await transaction.rows(queries.document(...documentKey(tenant, place)));
          const current = row && JSON.parse(row.record);
          const next = change(current);
          if (next === current) return next;
          if (next !== undefined && conversationId === undefined && tenant !== SYSTEM_TENANT)
            transaction.requireRoom?.();
          if (next === undefined) await removeDocument(transaction, context, tenant, place);
          else await putDocument(transaction, context, tenant, place, next);
          notifier.ofDocument(transaction, afterCommit, tenant, place);
          return next;
        },
      ),

    deleteDocument: (tenant, place) =>
      writes.add(
        () => ({ name: documentLock(tenant, place) }),
        async (transaction, afterCommit) => {
          const existed = await removeDocument(transaction, context, tenant, place);
          if (existed) notifier.ofDocument(transaction, afterCommit, tenant, place);
          return existed;
        },
      ),
  };
}

/** The lock is shared, so guarded writes wait only for a change of the guard, and that for them. */
async function checkGuard(
  transaction: Transaction,
  { queries }: WriteContext,
  guard: NonNullable<WriteOptions['guard']>,
): Promise<void> {
  const query = queries.document(...documentKey(SYSTEM_TENANT, guard));
  const [row] = await transaction.rows<{ record: string }>(
    transaction.shared ? { ...query, sql: `${query.sql} for share` } : query,
  );
  guard.check(row && JSON.parse(row.record));
}

export async function putDocument(
  transaction: Transaction,
  { queries, tally }: WriteContext,
  tenant: string,
  place: DocumentKey & { conversationId?: string },
  value: Json,
): Promise<void> {
  const key = documentKey(tenant, place);
  const record = JSON.stringify(value);
  if (isCounted(tenant, place)) {
    const [before] = await transaction.rows(queries.documentSize(...key));
    tally.add(key[0], Buffer.byteLength(record) + (before ? -before.bytes : ROW_BYTES));
  }
  const owner = place.conversationId === undefined ? null : escaped(place.conversationId);
  await transaction.run(queries.saveDocument(...key, owner, record));
}

export async function removeDocument(
  transaction: Transaction,
  { queries, tally }: WriteContext,
  tenant: string,
  place: DocumentKey,
): Promise<boolean> {
  const [row] = await transaction.rows(queries.deleteDocument(...documentKey(tenant, place)));
  if (row && isCounted(tenant, place)) tally.add(escaped(tenant), -row.bytes - ROW_BYTES);
  return row !== undefined;
}

function isCounted(tenant: string, { collection }: DocumentKey): boolean {
  return tenant !== SYSTEM_TENANT && collection !== AUDIT && collection !== AUDIT_CHANGES;
}

export function documentLock(tenant: string, { collection, id }: DocumentKey): string {
  return lockName('document', tenant, collection, id);
}
