import type { Store } from '@harness-runtime/core';
import { createAllDocuments } from './all-documents.ts';
import { createConversationWrites } from './conversation-writes.ts';
import type { Database } from './database.ts';
import { createDocumentWrites } from './document-writes.ts';
import { createTenantErasure } from './erase-tenant.ts';
import { GroupCommit } from './group-commit.ts';
import { Heads } from './heads.ts';
import { startLogPurge } from './log-purge.ts';
import { createLogWrites } from './log-writes.ts';
import { Notifier } from './notifier.ts';
import { prepareQueries } from './queries.ts';
import { createReads } from './reads.ts';
import { createRewindWrite } from './rewind-write.ts';
import { createTermWrites } from './search/term-writes.ts';
import { lockName } from './sharing.ts';
import { createStorageCounts, Tally } from './storage-counts.ts';
import { saveUsage, sumUsage } from './usage.ts';

export function createSqlStore(database: Database): Store {
  const queries = prepareQueries(database.builder);
  const heads = new Heads();
  const notifier = new Notifier(database.sharing);
  const tally = new Tally(database);
  const writes = new GroupCommit(database, heads, tally);
  const context = {
    queries,
    writes,
    heads,
    notifier,
    tally,
    terms: createTermWrites(database.builder, tally),
  };
  const logs = startLogPurge(context, database);

  return {
    ...createReads(database, queries),
    ...createConversationWrites(context, database, logs),
    ...createLogWrites(context),
    ...createDocumentWrites(context),
    rewindConversation: createRewindWrite(context, database),
    eraseTenant: createTenantErasure(context, database, logs),
    persistent: true,
    allDocuments: createAllDocuments(database),
    storage: createStorageCounts(database, writes, tally),
    subscribe: (id, listener) => notifier.subscribe(id, listener),
    watchDocuments: (collection, listener) => notifier.watch(collection, listener),

    saveUsage: (tenant, entry) =>
      writes.add(
        () => ({ name: lockName('usage', tenant) }),
        (transaction) => saveUsage(database.builder, transaction, tenant, entry),
      ),
    sumUsage: (query) => sumUsage(database, query),

    async close() {
      notifier.close();
      logs.close();
      await writes.close();
      await database.close();
    },
  };
}
