import { AUDIT, ROW_BYTES, SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { type ColumnDefinitionBuilder, type CreateTableBuilder, sql } from 'kysely';
import type { Database, Query, Transaction } from './database.ts';
import { detachAuditReasons, eraseFreeText } from './outliving-text.ts';
import { fillSearch } from './search/fill.ts';
import { inSlices } from './slices.ts';
import { EVENTS_PER_EXECUTION, escaped } from './tables.ts';

/** A statement, or work that has to read rows. */
type Step = { compile(): Query } | ((transaction: Transaction) => Promise<void>);

/** The steps that take the schema from one version to the next. */
type Migration = (dialect: Pick<Database, 'builder' | 'withKey' | 'search'>) => Step[];

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

const createTables: Migration = ({ builder: { schema }, withKey }) => {
  const withText = (
    table: CreateTableBuilder<string, string>,
    names: string[],
  ): CreateTableBuilder<string, string> =>
    names.reduce((built, name) => built.addColumn(name, 'text', required), table);
  const listed = (name: string): CreateTableBuilder<string, string> =>
    withText(withKey(schema.createTable(name), 'position', true), ['id', 'tenant']);
  const keyed = (name: string): CreateTableBuilder<string, string> =>
    listed(name).addColumn('idempotency_key', 'text').addColumn('fingerprint', 'text');
  const index = (table: string, ...columns: string[]) =>
    schema
      .createIndex(`${table}_by_${columns.join('_')}`)
      .on(table)
      .columns(columns);
  const summed = (name: string, text: string[]): CreateTableBuilder<string, string> =>
    [
      'calls',
      'input_tokens',
      'output_tokens',
      'cache_read_tokens',
      'cache_write_tokens',
      'unpriced_entries',
      'unpriced_tokens',
      'estimated_tokens',
      'harness_tokens',
      'cost_nano_usd',
    ].reduce(
      (built, amount) => built.addColumn(amount, 'bigint', required),
      withText(schema.createTable(name), text),
    );
  const dayKey = ['tenant', 'day', 'provider_id', 'model', 'source'];

  // Large columns come last, where a read of the others never has to pass them.
  return [
    schema.createTable('schema_version').addColumn('version', 'integer', required),
    withText(keyed('conversations'), ['active_at', 'record']),
    withText(keyed('executions').addColumn('ended_at', 'text'), ['conversation_id', 'state', 'progress']),
    withText(withKey(schema.createTable('events'), 'id', false).addColumn('sequence', 'bigint', required), [
      'type',
      'time',
      'data',
    ]),
    withText(listed('actions'), ['execution_id', 'state', 'record']),
    withText(listed('artifacts'), ['execution_id', 'record']),
    withText(listed('documents').addColumn('conversation_id', 'text'), ['collection', 'record']),
    index('documents', 'tenant', 'collection', 'id').unique(),
    index('documents', 'tenant', 'collection', 'position'),
    index('documents', 'conversation_id'),
    ...['conversations', 'executions', 'actions'].flatMap((table) => [
      index(table, 'id').unique(),
      index(table, 'tenant', 'position'),
    ]),
    ...['conversations', 'executions'].map((table) => index(table, 'tenant', 'idempotency_key').unique()),
    ...['executions', 'actions'].map((table) => index(table, 'tenant', 'state', 'position')),
    ...['actions', 'artifacts'].map((table) => index(table, 'execution_id', 'tenant', 'position')),
    index('executions', 'conversation_id', 'tenant', 'position'),
    index('executions', 'position').where(sql.ref('ended_at'), 'is', null),
    index('conversations', 'active_at'),
    summed('usage_entries', [...dayKey, 'id', 'time', 'conversation_id', 'execution_id']),
    index('usage_entries', 'id', 'tenant').unique(),
    index('usage_entries', 'tenant', 'time'),
    ...['execution_id', 'conversation_id'].map((column) => index('usage_entries', column, 'tenant')),
    summed('usage_days', dayKey).addColumn('entries', 'bigint', required),
    index('usage_days', ...dayKey).unique(),
    withText(schema.createTable('usage_labels'), ['execution_id', 'tenant', 'name', 'value']),
    index('usage_labels', 'execution_id', 'tenant', 'name').unique(),
  ];
};

const eraseWhatOutlived: Migration = ({ builder }) => [
  (transaction) => detachAuditReasons(builder, transaction),
  (transaction) =>
    eraseFreeText(builder, transaction, ({ not, exists, selectFrom }) =>
      not(exists(selectFrom('executions').select('id').whereRef('id', '=', 'usage_labels.execution_id'))),
    ),
];

const countStorage: Migration = ({ builder, withKey }) => {
  const { schema } = builder;
  const logStart = sql`executions.position * ${sql.lit(EVENTS_PER_EXECUTION)}`;
  const countRecords = sql`insert into storage_totals (tenant, shard, records, files, uploads)
    select tenant, 0, sum(bytes + ${sql.lit(ROW_BYTES)}), 0, 0 from (
      select tenant, octet_length(record) as bytes from conversations
      union all select tenant, octet_length(record) from documents
        where tenant <> ${escaped(SYSTEM_TENANT)} and collection <> ${AUDIT}
      union all select tenant, octet_length(data) from executions
        join events on events.id > ${logStart} and events.id < ${logStart} + ${sql.lit(EVENTS_PER_EXECUTION)}
    ) sizes group by tenant`;
  return [
    withKey(schema.createTable('deleted_logs'), 'position', false)
      .addColumn('tenant', 'text', required)
      .addColumn('conversation_id', 'text', required),
    schema.createIndex('deleted_logs_by_conversation_id').on('deleted_logs').column('conversation_id'),
    schema
      .createTable('storage_totals')
      .addColumn('tenant', 'text', required)
      .addColumn('shard', 'integer', required)
      .addColumn('records', 'bigint', required)
      .addColumn('files', 'bigint', required)
      .addColumn('uploads', 'bigint', required)
      .addPrimaryKeyConstraint('storage_totals_key', ['tenant', 'shard']),
    schema
      .createTable('storage_items')
      .addColumn('id', 'text', (column) => column.primaryKey())
      .addColumn('tenant', 'text', required)
      .addColumn('kind', 'text', required)
      .addColumn('bytes', 'bigint', required),
    schema
      .createIndex('storage_items_unmeasured')
      .on('storage_items')
      .column('id')
      .where(sql.ref('bytes'), '=', 0),
    { compile: () => countRecords.compile(builder) },
    {
      compile: () =>
        sql`insert into storage_items select id, tenant, 'files', 0 from conversations`.compile(builder),
    },
  ];
};

const addActionKinds: Migration = ({ builder }) => [
  builder.schema
    .alterTable('actions')
    .addColumn('kind', 'text', (column) => column.notNull().defaultTo('approval')),
  async (transaction) => {
    const questions = builder
      .selectFrom('actions')
      .select(['position', 'record'])
      .where('record', 'like', '%"kind":"input"%');
    for await (const { position, record } of inSlices(transaction, questions, sql`octet_length(record)`)) {
      const update = builder.updateTable('actions').set({ kind: JSON.parse(record).kind });
      await transaction.run(update.where('position', '=', position).compile());
    }
  },
  builder.schema
    .createIndex('actions_by_tenant_kind_position')
    .on('actions')
    .columns(['tenant', 'kind', 'position']),
  builder.schema.dropIndex('actions_by_tenant_position'),
  builder.schema
    .createIndex('actions_for_people')
    .on('actions')
    .columns(['tenant', 'position'])
    .where(sql.ref('kind'), '<>', 'tool'),
];

/** The index is built last, which is much quicker than to keep it up to date row by row. */
const addSearch: Migration = ({ builder, withKey, search }) => {
  const { schema } = builder;
  return [
    withKey(schema.createTable('conversation_activity'), 'position', false)
      .addColumn('tenant', 'text', required)
      .addColumn('stamp', 'bigint', required)
      .addColumn('execution_id', 'text')
      .addColumn('state', 'text'),
    withKey(schema.createTable('search_terms'), 'id', false).addColumn('terms', 'text', required),
    schema.alterTable('deleted_logs').addColumn('conversation_position', 'bigint'),
    (transaction) => fillSearch(builder, transaction),
    schema
      .createIndex('conversation_activity_by_tenant_stamp_position')
      .on('conversation_activity')
      .columns(['tenant', 'stamp', 'position']),
    ...search.createIndex.map((statement) => ({ compile: () => ({ sql: statement, parameters: [] }) })),
  ];
};

/** Until now only the operator had keys. */
const addPayers: Migration = ({ builder: { schema } }) => [
  ...['usage_entries', 'usage_days'].map((table) =>
    schema.alterTable(table).addColumn('paid_by', 'text', (column) => column.notNull().defaultTo('operator')),
  ),
  schema.dropIndex('usage_days_by_tenant_day_provider_id_model_source'),
  schema
    .createIndex('usage_days_by_key')
    .on('usage_days')
    .columns(['tenant', 'day', 'provider_id', 'model', 'source', 'paid_by'])
    .unique(),
];

/** A database's version is the number of these that it has had. A released one is never changed: add another. */
export const MIGRATIONS: readonly Migration[] = [
  createTables,
  eraseWhatOutlived,
  countStorage,
  addActionKinds,
  addSearch,
  addPayers,
];

export function newerFormat(name: string, version: number): Error {
  return new Error(
    `${name} was written by a newer version: its format is ${version}, and this version knows up to ${MIGRATIONS.length}. It was not changed. Upgrade, or restore a backup.`,
  );
}

/** All in one transaction, so a crash or a failure leaves the old version whole. */
export async function migrate(
  database: Pick<Database, 'builder' | 'withKey' | 'search' | 'transaction'>,
  from: number,
  migrations = MIGRATIONS,
): Promise<void> {
  if (from === migrations.length) return;
  const { builder } = database;
  const steps: Step[] = [
    ...migrations.slice(from).flatMap((migration) => migration(database)),
    builder.deleteFrom('schema_version'),
    builder.insertInto('schema_version').values({ version: migrations.length }),
  ];
  await database.transaction(async (transaction) => {
    for (const step of steps)
      await (typeof step === 'function' ? step(transaction) : transaction.run(step.compile()));
  });
}
