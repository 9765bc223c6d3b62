import { type ColumnDefinitionBuilder, type CreateTableBuilder, sql } from 'kysely';
import type { Database, Query } from './database.ts';

/** The statements that take the schema from one version to the next. */
type Migration = (dialect: Pick<Database, 'builder' | 'withKey'>) => { compile(): Query }[];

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

/** A database's version is the number of these that it has had. A released one is never changed: add another. */
export const MIGRATIONS: readonly Migration[] = [createTables];

export function newerFormat(name: string, version: number): Error {
  return new Error(
    `${name} was written by a newer version: its format is ${version}, and this version knows up to ${MIGRATIONS.length}. It was not changed. Upgrade, or restore a backup.`,
  );
}

/** All in one transaction, so a crash or a failure leaves the old version whole. */
export async function migrate(
  database: Pick<Database, 'builder' | 'withKey' | 'transaction'>,
  from: number,
  migrations = MIGRATIONS,
): Promise<void> {
  if (from === migrations.length) return;
  const { builder } = database;
  const statements = [
    ...migrations.slice(from).flatMap((migration) => migration(database)),
    builder.deleteFrom('schema_version'),
    builder.insertInto('schema_version').values({ version: migrations.length }),
  ];
  await database.transaction(async (transaction) => {
    for (const statement of statements) await transaction.run(statement.compile());
  });
}
