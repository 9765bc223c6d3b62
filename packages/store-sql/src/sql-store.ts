import type { Store } from '@harness-runtime/core';
import { createConversationWrites } from './conversation-writes.ts';
import type { Database } from './database.ts';
import { createDocumentWrites } from './document-writes.ts';
import { GroupCommit } from './group-commit.ts';
import { Heads } from './heads.ts';
import { createLogWrites } from './log-writes.ts';
import { News } from './news.ts';
import { prepareQueries } from './queries.ts';
import { createReads } from './reads.ts';
import { lockName } from './sharing.ts';
import { saveUsage, sumUsage } from './usage.ts';

export function createSqlStore(database: Database): Store {
  const queries = prepareQueries(database.builder);
  const heads = new Heads();
  const news = new News(database.sharing);
  const writes = new GroupCommit(database, heads);
  const context = { queries, writes, heads, news };

  return {
    ...createReads(database, queries),
    ...createConversationWrites(context, database),
    ...createLogWrites(context),
    ...createDocumentWrites(context),
    persistent: true,
    subscribe: (id, listener) => news.subscribe(id, listener),
    watchDocuments: (collection, listener) => news.watch(collection, listener),

    saveUsage: (tenant, entry) =>
      writes.add(
        () => ({ name: lockName('usage', tenant) }),
        (transaction) => saveUsage(database.builder, transaction, tenant, entry),
      ),
    sumUsage: (query) => sumUsage(database, query),

    async close() {
      news.close();
      await writes.close();
      await database.close();
    },
  };
}
