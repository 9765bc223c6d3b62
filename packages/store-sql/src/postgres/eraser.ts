// PostgreSQL overwrites nothing that it deletes, not even in a plain `vacuum`. Only a rewrite of the table does.

import type { Logger } from '@harness-runtime/core';
import type pg from 'pg';
import type { Query } from '../database.ts';
import { reasonOf, stateOf } from './failures.ts';

/** The column of each table that holds a conversation's text. */
const TEXT_COLUMNS = {
  conversations: 'record',
  executions: 'progress',
  events: 'data',
  actions: 'record',
  artifacts: 'record',
  documents: 'record',
  usage_labels: 'value',
};

/** All use of a table waits for its rewrite, and even for a rewrite that is itself waiting. */
const LIMITS = 'set lock_timeout = 50; set statement_timeout = 250';
/** No rewrite of a larger table would end in that time. */
const MAX_TABLE_BYTES = 64 * 2 ** 20;
/** The pause after a round is this many times its length, so tables are locked for half a percent of the time at most. */
const PAUSE_FACTOR = 200;
const PAUSE_AFTER_FAILURE_MS = 15 * 60_000;
const LOOK_MS = 10_000;
const LOCK_NOT_AVAILABLE = '55P03';

/** Each row of `unerased` says that the transaction which made it deleted text from that table. */
export const CREATE_ERASER_TABLES = [
  'create table unerased (name text not null)',
  'create table next_erasure as select now() as time',
];

export const NOTE_DELETION: Query = {
  sql: 'insert into unerased select unnest($1::text[])',
  parameters: [Object.keys(TEXT_COLUMNS)],
};

/** One node wins. If it dies, another may try a minute later. */
const CLAIM = `update next_erasure set time = now() + interval '1 minute' where time <= now() and exists (select from unerased)`;
const PAUSE = `update next_erasure set time = now() + $1 * interval '1 millisecond'`;
/** `vacuum` passes over another user's table with no error. The database's owner counts as that of its statistics. */
const OWED = `select name, pg_total_relation_size(name::regclass) <= ${MAX_TABLE_BYTES} as fits,
    pg_has_role(case name when 'pg_statistic' then datdba else relowner end, 'usage') as "isOwn"
  from (select distinct name from unerased) names
    join pg_class on pg_class.oid = name::regclass join pg_database on datname = current_database()
  order by name = 'pg_statistic'`;
/** A rewrite keeps the rows that an older transaction may still read. `relfrozenxid` tells which that was. */
const FORGET_ERASED = `delete from unerased where name = $1
  and age(xmin) > (select age(relfrozenxid) from pg_class where oid = name::regclass)`;
const FORGET_ALL = 'delete from unerased where name = $1';
const IS_SAMPLED = `select from pg_attribute where attrelid = $1::regclass and attname = $2 and attstattarget is distinct from 0`;

interface OwedTable {
  name: string;
  fits: boolean;
  isOwn: boolean;
}

export interface Eraser {
  /** Makes a round if one is due. It never rejects: what cannot be done now is done later. */
  erase(): Promise<void>;
  close(): void;
}

/** Rewrites the tables from which text was deleted, as far as that holds nobody up for long. */
export function startEraser(pool: pg.Pool, logger: Logger | undefined): Eraser {
  const toldOf = new Set<string>();

  function tell(table: string, reason: string): void {
    if (toldOf.has(table)) return;
    toldOf.add(table);
    logger?.info({ table, reason }, 'deleted text stays in the files of a table. Run pg_repack on it');
  }

  /** Says whether it is worth another try soon. */
  async function rewrite(client: pg.PoolClient, { name: table, fits, isOwn }: OwedTable): Promise<boolean> {
    try {
      if (isOwn) await stopSampling(client, table);
      const canRewrite = isOwn && fits;
      if (canRewrite) await client.query(`vacuum full ${table}`);
      else tell(table, isOwn ? 'it is too large to rewrite in a moment' : 'only its owner may rewrite it');
      await client.query(canRewrite ? FORGET_ERASED : FORGET_ALL, [table]);
      return true;
    } catch (error) {
      const state = stateOf(error);
      if (state === undefined) throw error;
      if (state !== LOCK_NOT_AVAILABLE) tell(table, reasonOf(error));
      return state === LOCK_NOT_AVAILABLE;
    }
  }

  async function round(): Promise<void> {
    if (!(await pool.query(CLAIM)).rowCount) return;
    const client = await pool.connect();
    const began = performance.now();
    let leastPauseMs = 0;
    try {
      await client.query(LIMITS);
      for (const table of (await client.query<OwedTable>(OWED)).rows)
        if (!(await rewrite(client, table))) leastPauseMs = PAUSE_AFTER_FAILURE_MS;
    } finally {
      client.release(true);
      await pool.query(PAUSE, [Math.max(leastPauseMs, (performance.now() - began) * PAUSE_FACTOR)]);
    }
  }

  const erase = (): Promise<void> => round().catch(() => {});
  const timer = setInterval(erase, LOOK_MS).unref();
  return { erase, close: () => clearInterval(timer) };
}

/** `analyze` copies sample values into `pg_statistic`, where they outlive their rows. No plan needs those of a text. */
async function stopSampling(client: pg.PoolClient, table: string): Promise<void> {
  const column = TEXT_COLUMNS[table as keyof typeof TEXT_COLUMNS];
  if (!column || !(await client.query(IS_SAMPLED, [table, column])).rowCount) return;
  // Giving a column the type that it has rewrites nothing, and is the owner's only way to drop its samples.
  await client.query(`alter table ${table} alter ${column} type text, alter ${column} set statistics 0;
    insert into unerased values ('pg_statistic')`);
}
