import { existsSync } from 'node:fs';
import { sql } from 'kysely';
import type pg from 'pg';
import { providersOf, selectExecutions, toExecution } from '../execution-rows.ts';
import { Dump } from '../sqlite/dump.ts';
import { schemaVersionOf } from '../sqlite/inspect.ts';
import { lockDatabase } from '../sqlite/lock.ts';
import { inCurrentFormat } from '../sqlite/upgraded-copy.ts';
import { openQueue } from './cluster/queue/index.ts';
import { dialect, statementOf } from './dialect.ts';
import { reasonOf } from './failures.ts';
import { LOCK_SCHEMA, prepareSchema } from './schema.ts';
import { Server } from './server.ts';
import type { Dispatch } from './transaction.ts';

/** Each comes with its whole input. */
const EXECUTIONS_AT_ONCE = 20;

type Counts = Record<string, number>;

export async function copy(path: string, url: string): Promise<Counts> {
  const server = new Server(url);
  if (!existsSync(path)) throw new Error(`There is no database at ${path}.`);
  const unlock = lockDatabase(path);
  try {
    if (schemaVersionOf(path) === 0) throw new Error(`There is no database at ${path}.`);
    return await inCurrentFormat(path, (current) => {
      const source = new Dump(current);
      return copyTo(server, source).finally(() => source.close());
    });
  } finally {
    server.sever();
    unlock();
  }
}

async function copyTo(server: Server, source: Dump): Promise<Counts> {
  const client = await server.connect();
  await prepareSchema(client, server.name);
  const digest = source.digest();
  const expected = Object.fromEntries(source.tables.map((table) => [table, source.count(table)]));
  const pool = server.pool(2);
  const dispatch = await openQueue({
    pool,
    heartbeats: pool,
    notifications: { listen: () => () => {} },
  });
  try {
    await client.query(`begin isolation level read committed; ${LOCK_SCHEMA};
      lock table ${source.tables.map((table) => `"${table}"`)} in exclusive mode;
      create table if not exists copied_from (digest text not null)`);
    const found = await countRows(client, source.tables);
    if (Object.values(found).some((count) => count > 0)) {
      const { rowCount } = await client.query('select from copied_from where digest = $1', [digest]);
      // Moving the files, which comes next and may have to be repeated, adds documents.
      if (rowCount && differing(expected, found).every(isSettings)) return expected;
      throw notEmpty(server.name, found);
    }
    await fill(client, source, dispatch, expected).catch((error) => {
      throw new Error(
        `The copy to ${server.name} failed (${reasonOf(error)}). Nothing was copied. Put that right, and copy again.`,
      );
    });
    await client.query('insert into copied_from values ($1)', [digest]);
    await client.query('commit').catch((error) => {
      throw new Error(
        `The copy to ${server.name} was not confirmed (${reasonOf(error)}). Copy again, which is safe.`,
      );
    });
    return expected;
  } finally {
    await client.end();
    await dispatch.close();
    await pool.end();
  }
}

async function fill(client: pg.Client, source: Dump, dispatch: Dispatch, expected: Counts): Promise<void> {
  for (const table of source.tables) {
    const insert = `insert into "${table}" select * from json_populate_recordset(null::"${table}", $1)`;
    for (const piece of source.pieces(table)) await client.query(insert, [piece]);
    await client.query(`analyze "${table}"`);
  }
  for (const [table, position] of source.lastPositions())
    await client.query(`select setval(pg_get_serial_sequence($1, 'position'), $2)`, [table, position]);
  await enqueueUnfinished(client, dispatch);
  const [wrong] = differing(expected, await countRows(client, source.tables));
  if (wrong) throw new Error(`${wrong} did not get its ${expected[wrong]} rows`);
}

async function enqueueUnfinished(client: pg.Client, dispatch: Dispatch): Promise<void> {
  for (let after = 0; ; ) {
    const query = selectExecutions(dialect.builder)
      .select('conversation_id')
      .where(sql<boolean>`ended_at is null and position > ${after}`)
      .orderBy('position')
      .limit(EXECUTIONS_AT_ONCE);
    const { rows } = await client.query(statementOf(query.compile()));
    if (rows.length === 0) return;
    const executions = rows.map((row) => ({
      position: row.position,
      conversationId: row.conversation_id,
      providers: providersOf(toExecution(row)),
    }));
    await dispatch.enqueue(client, executions);
    after = rows.at(-1).position;
  }
}

async function countRows(client: pg.Client, tables: string[]): Promise<Counts> {
  const counts = tables.map((table) => `(select count(*) from "${table}") as "${table}"`);
  return (await client.query(statementOf({ sql: `select ${counts}`, parameters: [] }))).rows[0];
}

/** A document of a tenant also counts towards its storage. */
function isSettings(table: string): boolean {
  return table === 'documents' || table === 'storage_totals';
}

function differing(expected: Counts, found: Counts): string[] {
  return Object.keys(expected).filter((table) => expected[table] !== found[table]);
}

function notEmpty(name: string, found: Counts): Error {
  const used = Object.entries(found).filter(([, count]) => count > 0);
  const cause = used.every(([table]) => isSettings(table))
    ? 'It holds no conversation, only settings, which a node writes when it starts. Start no node before the copy.'
    : 'It holds the records of a deployment.';
  return new Error(
    `${name} is not empty (${used.map((entry) => entry.join(' ')).join(', ')}), so nothing was copied. ${cause} Copy into a new database.`,
  );
}
