import type { UsageAmounts, UsageEntry, UsageSum, UsageSumQuery } from '@harness-runtime/core';
import { SYSTEM_TENANT, USAGE_AMOUNTS, usageAmounts } from '@harness-runtime/core/internal';
import { type Kysely, type RawBuilder, sql } from 'kysely';
import type { Database, Transaction } from './database.ts';
import { escaped, type Tables, unescaped } from './tables.ts';

const columnOf = (field: string): string => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const AMOUNTS = USAGE_AMOUNTS.map(columnOf);
export const DAY_KEY = ['tenant', 'day', 'provider_id', 'model', 'source', 'paid_by'];
const MIDNIGHT = 'T00:00:00.000Z';

const refs = (columns: string[]): RawBuilder<unknown> => sql.join(columns.map((name) => sql.ref(name)));

/** Keeps `usage_days` equal to the sums of `usage_entries`, in the same transaction. */
export async function saveUsage(
  builder: Kysely<Tables>,
  transaction: Transaction,
  tenant: string,
  entry: UsageEntry,
): Promise<void> {
  const run = (statement: RawBuilder<unknown>): Promise<void> => transaction.run(statement.compile(builder));
  const text = {
    tenant: escaped(tenant),
    id: escaped(entry.id),
    time: entry.time,
    day: entry.time.slice(0, 10),
    conversation_id: escaped(entry.conversationId),
    execution_id: escaped(entry.executionId),
    provider_id: escaped(entry.providerId),
    model: escaped(entry.model),
    source: escaped(entry.source),
    paid_by: entry.paidBy,
  };
  const thisEntry = sql`usage_entries where tenant = ${text.tenant} and id = ${text.id}`;
  const counted = ['entries', ...AMOUNTS];
  const addToDay = (sign: 1 | -1): Promise<void> =>
    run(sql`insert into usage_days (${refs([...DAY_KEY, ...counted])})
      select ${refs(DAY_KEY)}, ${sql.lit(sign)}, ${sql.join(AMOUNTS.map((name) => sql`${sql.lit(sign)} * ${sql.ref(name)}`))}
      from ${thisEntry}
      on conflict (${refs(DAY_KEY)}) do update set
      ${sql.raw(counted.map((name) => `${name} = usage_days.${name} + excluded.${name}`).join(', '))}`);

  const earlier = await transaction.rows(
    sql`select id from usage_entries where execution_id = ${text.execution_id} and tenant = ${text.tenant} limit 1`.compile(
      builder,
    ),
  );
  for (const [name, value] of earlier.length > 0 ? [] : Object.entries(entry.labels)) {
    await run(sql`insert into usage_labels (execution_id, tenant, name, value)
      values (${text.execution_id}, ${text.tenant}, ${escaped(name)}, ${escaped(value)}) on conflict do nothing`);
  }
  await addToDay(-1);
  await run(sql`delete from ${thisEntry}`);
  await run(sql`insert into usage_entries (${refs([...Object.keys(text), ...AMOUNTS])})
    values (${sql.join([...Object.values(text), ...USAGE_AMOUNTS.map((name) => entry.amounts[name])])})`);
  await addToDay(1);
}

type SumRow = Record<keyof UsageAmounts, string> & Record<`group${number}`, string | null>;

/** Reads the sums of whole days where they can answer, as they do for every budget. */
export async function sumUsage(database: Database, query: UsageSumQuery): Promise<UsageSum[]> {
  const { tenant, conversationId, executionId, paidBy, from, to, groupBy, limit } = query;
  // In one order, so that the number of different statements stays small.
  const fields = [...new Set(groupBy.filter((by) => typeof by === 'string'))].sort();
  const labels = groupBy.filter((by) => typeof by !== 'string');
  const byDays =
    conversationId === undefined &&
    executionId === undefined &&
    labels.length === 0 &&
    !fields.includes('executionId') &&
    [from, to].every((time) => time === undefined || time.endsWith(MIDNIGHT));

  const bound = (time: string | undefined): string | undefined => (byDays ? time?.slice(0, 10) : time);
  const filters: [test: string, value: string | undefined][] = [
    ['u.tenant =', tenant],
    ['u.conversation_id =', conversationId],
    ['u.execution_id =', executionId],
    ['u.paid_by =', paidBy],
    [byDays ? 'u.day >=' : 'u.time >=', bound(from)],
    [byDays ? 'u.day <' : 'u.time <', bound(to)],
  ];
  const conditions = [
    // A day's row is left at nothing when its last entry is replaced by one of another day or model.
    sql.raw(byDays ? 'u.entries > 0' : 'true'),
    ...filters.flatMap(([test, value]) =>
      value === undefined ? [] : sql`${sql.raw(test)} ${escaped(value)}`,
    ),
  ];
  const groups = [
    ...fields.map((field) => sql.ref(`u.${columnOf(field)}`)),
    ...labels.map(
      ({ label }) => sql`(select value from usage_labels l
        where l.execution_id = u.execution_id and l.tenant = u.tenant and l.name = ${escaped(label)})`,
    ),
  ];
  const columns = [
    ...groups.map((group, at) => sql`${group} as ${sql.ref(`group${at}`)}`),
    // As text, since drivers differ in what they make of a 64-bit integer.
    ...USAGE_AMOUNTS.map((name) => sql`cast(sum(${sql.ref(columnOf(name))}) as text) as ${sql.ref(name)}`),
  ];
  const grouping = groups.length > 0 ? sql`group by ${refs(groups.map((_, at) => `group${at}`))}` : sql``;
  const statement = sql`select ${sql.join(columns)} from ${sql.table(byDays ? 'usage_days' : 'usage_entries')} u
    where ${sql.join(conditions, sql` and `)} ${grouping} having count(*) > 0 limit ${limit}`;

  const selected = [...fields, ...labels];
  const compiled = statement.compile(database.builder);
  // Every model call asks for such a total, and must not wait behind a report.
  const isSmall = groups.length === 0 && tenant !== undefined && (byDays || executionId !== undefined);
  const rows = await (isSmall
    ? database.rows<SumRow>(compiled)
    : database.reportRows<SumRow>(tenant ?? SYSTEM_TENANT, compiled));
  return rows.map((row) => ({
    group: groupBy.map((by) => {
      const value = row[`group${selected.indexOf(by)}`];
      return typeof value === 'string' ? unescaped(value) : null;
    }),
    amounts: usageAmounts((name) => BigInt(row[name])),
  }));
}
