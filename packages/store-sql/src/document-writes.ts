import type { DocumentPlace, Store } from '@harness-runtime/core';
import type { Json } from '@harness-runtime/protocol';
import type { Transaction } from './database.ts';
import type { Queries } from './queries.ts';
import { lockName } from './sharing.ts';
import { documentKey, escaped } from './tables.ts';
import { requireConversation, type WriteContext } from './write-context.ts';

type DocumentWrites = Pick<Store, 'saveDocument' | 'updateDocument' | 'deleteDocument'>;

export function createDocumentWrites({ queries, writes, news }: WriteContext): DocumentWrites {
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
          await putDocument(transaction, queries, tenant, place, value);
          news.ofDocument(transaction, afterCommit, tenant, place);
        },
      ),

    updateDocument: (tenant, place, change, fence) =>
      writes.add(
        () => ({ name: documentLock(tenant, place), lease: fence?.lease }),
        async (transaction, afterCommit) => {
          const [row] = await transaction.rows(queries.document(...documentKey(tenant, place)));
          const current = row && JSON.parse(row.record);
          const next = change(current);
          if (next === current) return next;
          if (next === undefined)
            await transaction.rows(queries.deleteDocument(...documentKey(tenant, place)));
          else await putDocument(transaction, queries, tenant, place, next);
          news.ofDocument(transaction, afterCommit, tenant, place);
          return next;
        },
      ),

    deleteDocument: (tenant, place) =>
      writes.add(
        () => ({ name: documentLock(tenant, place) }),
        async (transaction, afterCommit) => {
          const rows = await transaction.rows(queries.deleteDocument(...documentKey(tenant, place)));
          if (rows.length > 0) news.ofDocument(transaction, afterCommit, tenant, place);
          return rows.length > 0;
        },
      ),
  };
}

export function putDocument(
  transaction: Transaction,
  queries: Queries,
  tenant: string,
  place: DocumentPlace & { conversationId?: string },
  value: Json,
): Promise<void> {
  const owner = place.conversationId === undefined ? null : escaped(place.conversationId);
  return transaction.run(queries.saveDocument(...documentKey(tenant, place), owner, JSON.stringify(value)));
}

export function documentLock(tenant: string, { collection, id }: DocumentPlace): string {
  return lockName('document', tenant, collection, id);
}
