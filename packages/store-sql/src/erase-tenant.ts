import type { DocumentKey, SharedDocuments, Store } from '@harness-runtime/core';
import { SYSTEM_TENANT, tenantHasConversations } from '@harness-runtime/core/internal';
import { type RawBuilder, sql } from 'kysely';
import type { Database, Query, Transaction } from './database.ts';
import { removeDocument } from './document-writes.ts';
import type { AfterCommit } from './group-commit.ts';
import type { LogPurge } from './log-purge.ts';
import { lockName } from './sharing.ts';
import { inSlices } from './slices.ts';
import { bytesOf, escaped, unescaped } from './tables.ts';
import type { WriteContext } from './write-context.ts';

/** SQLite writes as much as it deletes, and on the event loop. */
const SLICE_BYTES = 2 ** 19;
const SLICE_ROWS = 100;

/** Gives the bytes of large values that it has deleted, or nothing once no row is left. */
type Slice = (transaction: Transaction, afterCommit: AfterCommit) => Promise<number | undefined>;

/** Empties the tables that the deletion of a tenant's conversations does not, a slice to a commit. */
export function createTenantErasure(
  context: WriteContext,
  database: Database,
  logs: LogPurge,
): NonNullable<Store['eraseTenant']> {
  const { writes, notifier } = context;
  const { builder } = database;
  const query = <Row>(statement: RawBuilder<Row>): Query<Row> => statement.compile(builder);

  async function remove(
    transaction: Transaction,
    afterCommit: AfterCommit,
    tenant: string,
    place: DocumentKey,
  ): Promise<void> {
    await removeDocument(transaction, context, tenant, place);
    notifier.ofDocument(transaction, afterCommit, tenant, place);
  }

  function documentsOf(tenant: string): Slice {
    const next = builder
      .selectFrom('documents')
      .select(['collection', 'id', bytesOf('record')])
      .where('tenant', '=', escaped(tenant))
      .limit(SLICE_ROWS);
    return async (transaction, afterCommit) => {
      let removed: number | undefined;
      for (const { collection, id, bytes } of await transaction.rows<DocumentKey & { bytes: number }>(
        next.compile(),
      )) {
        await remove(transaction, afterCommit, tenant, {
          collection: unescaped(collection),
          id: unescaped(id),
        });
        removed = (removed ?? 0) + bytes;
        if (removed >= SLICE_BYTES) break;
      }
      return removed;
    };
  }

  async function chosenAmong({ collection, isChosen }: SharedDocuments): Promise<Slice> {
    const all = builder
      .selectFrom('documents')
      .select(['id', 'record'])
      .where('tenant', '=', escaped(SYSTEM_TENANT))
      .where('collection', '=', escaped(collection));
    const ids: string[] = [];
    for await (const { id, record } of inSlices(database, all, sql`octet_length(record)`))
      if (isChosen(JSON.parse(record), unescaped(id))) ids.push(unescaped(id));
    return eachOf(ids, async (some, transaction, afterCommit) => {
      for (const id of some) await remove(transaction, afterCommit, SYSTEM_TENANT, { collection, id });
    });
  }

  /** Labels are found by their execution, so they go in the commit that deletes the first of its entries. */
  function entriesOf(stored: string): Slice {
    return async (transaction) => {
      const entries = await transaction.rows(
        query(
          sql<{
            id: string;
            execution_id: string;
          }>`select id, execution_id from usage_entries where tenant = ${stored} limit ${SLICE_ROWS}`,
        ),
      );
      for (const { id, execution_id } of entries) {
        await transaction.run(
          query(sql`delete from usage_labels where execution_id = ${execution_id} and tenant = ${stored}`),
        );
        await transaction.run(query(sql`delete from usage_entries where id = ${id} and tenant = ${stored}`));
      }
      return entries.length > 0 ? 0 : undefined;
    };
  }

  function daysOf(stored: string): Slice {
    const first = sql`select min(day) from usage_days where tenant = ${stored}`;
    const removal = query(
      sql`delete from usage_days where tenant = ${stored} and day = (${first}) returning day`,
    );
    return async (transaction) => ((await transaction.rows(removal)).length > 0 ? 0 : undefined);
  }

  /** No index finds them, so they are looked for as a report would. */
  async function itemsOf(tenant: string): Promise<Slice> {
    const all = builder.selectFrom('storage_items').select('id').where('tenant', '=', escaped(tenant));
    return eachOf(
      await database.reportRows<{ id: string }>(tenant, all.compile()),
      async (some, transaction) => {
        for (const { id } of some)
          await transaction.run(builder.deleteFrom('storage_items').where('id', '=', id).compile());
      },
    );
  }

  return async (tenant, shared, signal) => {
    const stored = escaped(tenant);
    const lock = (): { name: string } => ({ name: lockName('usage', tenant) });
    async function drain(slice: Slice): Promise<void> {
      for (let isAnyLeft = true; isAnyLeft; ) {
        signal?.throwIfAborted();
        await database.makeRoom?.();
        isAnyLeft = await writes.add(lock, async (transaction, afterCommit) => {
          const removed = await slice(transaction, afterCommit);
          if (removed !== undefined) await transaction.releaseSpace?.(removed);
          return removed !== undefined;
        });
      }
    }

    const any = builder.selectFrom('conversations').select('id').where('tenant', '=', stored).limit(1);
    if ((await database.rows(any.compile())).length > 0) throw tenantHasConversations();
    await logs.finish(stored);
    await drain(documentsOf(tenant));
    await drain(entriesOf(stored));
    await drain(daysOf(stored));
    await drain(await itemsOf(tenant));
    for (const documents of shared) await drain(await chosenAmong(documents));
    signal?.throwIfAborted();
    // Last, since each deletion before it changes the totals.
    await writes.add(lock, async (transaction) => {
      await transaction.run(builder.deleteFrom('storage_totals').where('tenant', '=', stored).compile());
      if (database.noteErasure) await transaction.run(database.noteErasure);
    });
    await database.eraseDeleted?.();
  };
}

/** It moves on only after a commit, since a slice whose commit fails is run again. */
function eachOf<Row>(
  rows: Row[],
  remove: (some: Row[], ...within: Parameters<Slice>) => Promise<void>,
): Slice {
  return async (transaction, afterCommit) => {
    if (rows.length === 0) return undefined;
    await remove(rows.slice(0, SLICE_ROWS), transaction, afterCommit);
    afterCommit(() => void rows.splice(0, SLICE_ROWS));
    return 0;
  };
}
