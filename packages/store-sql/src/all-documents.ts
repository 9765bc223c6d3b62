import type { AllDocuments } from '@harness-runtime/core/internal';
import type { Database } from './database.ts';
import { unescaped } from './tables.ts';

const PAGE_ROWS = 1000;

export function createAllDocuments(database: Database): AllDocuments {
  const rows = database.builder
    .selectFrom('documents')
    .select(['position', 'tenant', 'collection', 'id', 'conversation_id'])
    .orderBy('position')
    .limit(PAGE_ROWS);
  return {
    async *places() {
      for (let after: number | undefined = 0; after !== undefined; ) {
        const page: Awaited<ReturnType<typeof rows.execute>> = await database.rows(
          rows.where('position', '>', after).compile(),
        );
        for (const { tenant, collection, id, conversation_id } of page) {
          yield {
            tenant: unescaped(tenant),
            collection: unescaped(collection),
            id: unescaped(id),
            ...(conversation_id !== null && { conversationId: unescaped(conversation_id) }),
          };
        }
        after = page.at(-1)?.position;
      }
    },
    eraseReplaced: async () => (await database.eraseReplacedDocuments?.()) ?? false,
  };
}
