// PostgreSQL overwrites nothing that it deletes, not even in a plain `vacuum`. Only a rewrite of the table does.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '@harness-runtime/core';
import type pg from 'pg';
import type { Query } from '../database.ts';
import { reasonOf, stateOf } from './failures.ts';
import { stepLargeTables } from './large-tables.ts';
import { isPlain } from './table-copy.ts';
import { TEXT_TABLES, type TextTable } from './text-tables.ts';

/** All use of a table waits for its rewrite, and even for a rewrite that is itself waiting. */
const LIMITS = 'set lock_timeout = 50; set statement_timeout = 250';
/** No rewrite of a larger table would end in that time. */
const MAX_TABLE_BYTES = 64 * 2 ** 20;
/** The pause after a round is this many times its length, so tables are locked for half a percent of the time at most. */
const PAUSE_FACTOR = 200;
const PAUSE_AFTER_FAILURE_MS = 15 * 60_000;
const LOOK_MS = 10_000;
const LOCK_NOT_AVAILABLE = '55P03';
const TIMED_OUT = '57014';
/** A node gives up on a table after this many failed rewrites in a row, until more is deleted from it. */
const MAX_FAILURES = 10;
/** The waits after the rounds of `eraseNow`, which a lock or an older transaction can each make vain. */
const RETRY_DELAYS_MS = [100, 400, 1500, 0];

/** Each row of `unerased` says that the transaction which made it deleted text from that table. */
export const CREATE_ERASER_TABLES = [
  'create table unerased (name text not null)',
  'create table next_erasure as select now() as time',
];

const noteOf = (tables: readonly TextTable[]): Query => ({
  sql: 'insert into unerased select unnest($1::text[])',
  parameters: [tables.map(({ name }) => name)],
});
export const NOTE_DELETION = noteOf(
  TEXT_TABLES.filter(({ outlivesConversations }) => !outlivesConversations),
);
export const NOTE_ERASURE = noteOf(TEXT_TABLES);

/** One node wins. If it dies, another may try a minute later. */
const CLAIM = `update next_erasure set time = now() + interval '1 minute' where time <= now() and exists (select from unerased)`;
const PAUSE = `update next_erasure set time = now() + $1 * interval '1 millisecond'`;
/** `vacuum` passes over another user's table with no error. The database's owner counts as that of its statistics. */
const OWED = `select name, pg_total_relation_size(name::regclass) <= ${MAX_TABLE_BYTES} as fits,
    pg_has_role(case name when 'pg_statistic' then datdba else relowner end, 'usage') as "isOwn"
  from (select distinct name from unerased) names
    join pg_class on pg_class.oid = name::regclass join pg_database on datname = current_database()
  where name not in (select name from large_tables)
  order by name = 'pg_statistic'`;
/** A rewrite keeps the rows that an older transaction may still read. `relfrozenxid` tells which that was. */
const FORGET_ERASED = `delete from unerased where name = $1
  and age(xmin) > (select age(relfrozenxid) from pg_class where oid = name::regclass)`;
const IS_OWED = 'select from unerased where name = $1 limit 1';
const FORGET_ALL = 'delete from unerased where name = $1';
const HAND_OVER = 'insert into large_tables (name) values ($1) on conflict do nothing';
const IS_SAMPLED = `select from pg_attribute where attrelid = $1::regclass and attname = $2 and attstattarget is distinct from 0`;

interface OwedTable {
  name: string;
  fits: boolean;
  isOwn: boolean;
}

export interface Eraser {
  /** Makes a round if one is due. It never rejects: what cannot be done now is done later. */
  erase(): Promise<void>;
  /** Has a table rewritten without the pause between rounds. Says whether that is done, and else leaves it owed. */
  eraseNow(table: string): Promise<boolean>;
  close(): void;
}

/** Rewrites the tables from which text was deleted: a small one at once, and a large one in steps. */
export function startEraser(pool: pg.Pool, logger: Logger | undefined): Eraser {
  const toldOf = new Set<string>();
  const failures = new Map<string, number>();
  let isCopying = false;
  let isClosed = false;

  function tell(table: string, reason: string): void {
    if (toldOf.has(table)) return;
    toldOf.add(table);
    logger?.info({ table, reason }, 'deleted text stays in the files of a table. Run pg_repack on it');
  }

  async function giveUp(client: pg.PoolClient, table: string, reason: string): Promise<void> {
    tell(table, reason);
    await client.query(FORGET_ALL, [table]);
  }

  /** Says whether the table can be rewritten in steps, as it then is from now on. */
  async function handOver(client: pg.PoolClient, table: string): Promise<boolean> {
    if (table === 'pg_statistic' || !(await isPlain(client, table))) return false;
    await client.query(HAND_OVER, [table]);
    return true;
  }

  /** Says whether it is worth another try soon. */
  async function rewrite(client: pg.PoolClient, { name: table, fits, isOwn }: OwedTable): Promise<boolean> {
    let hasSamples = true;
    try {
      if (isOwn) await stopSampling(client, table);
      hasSamples = false;
      if (!isOwn) await giveUp(client, table, 'only its owner may rewrite it');
      else if (fits) {
        await client.query(`vacuum full ${table}`);
        await client.query(FORGET_ERASED, [table]);
      } else if (!(await handOver(client, table)))
        await giveUp(client, table, 'it is too large to lock, and a copy would lack its grants or settings');
      failures.delete(table);
      return true;
    } catch (error) {
      const state = stateOf(error);
      if (state === undefined) throw error;
      if (state === LOCK_NOT_AVAILABLE) return true;
      if (state === TIMED_OUT && !hasSamples && (await handOver(client, table))) return true;
      const count = (failures.get(table) ?? 0) + 1;
      failures.set(table, count);
      if (count >= MAX_FAILURES) await giveUp(client, table, reasonOf(error));
      return false;
    }
  }

  /** It rests as long as it works. */
  async function copyLargeTables(): Promise<void> {
    if (isCopying) return;
    isCopying = true;
    while (!isClosed) {
      const began = performance.now();
      if (!(await stepLargeTables(pool, tell).catch(() => false))) break;
      await sleep(performance.now() - began + 1, undefined, { ref: false });
    }
    isCopying = false;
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

  async function erase(): Promise<void> {
    await round().catch(() => {});
    void copyLargeTables();
  }

  async function eraseNow(table: string): Promise<boolean> {
    await pool.query(NOTE_DELETION.sql, [[table]]);
    for (const wait of RETRY_DELAYS_MS) {
      await pool.query(PAUSE, [0]);
      await erase();
      if (!(await pool.query(IS_OWED, [table])).rowCount) return !toldOf.has(table);
      await sleep(wait);
    }
    return false;
  }

  const timer = setInterval(erase, LOOK_MS).unref();
  return {
    erase,
    eraseNow,
    close() {
      isClosed = true;
      clearInterval(timer);
    },
  };
}

/** `analyze` copies sample values into `pg_statistic`, where they outlive their rows. No plan needs those of a text. */
async function stopSampling(client: pg.PoolClient, table: string): Promise<void> {
  const column = TEXT_TABLES.find(({ name }) => name === table)?.text;
  if (!column || !(await client.query(IS_SAMPLED, [table, column])).rowCount) return;
  // Giving a column the type that it has rewrites nothing, and is the owner's only way to drop its samples.
  await client.query(`alter table ${table} alter ${column} type text, alter ${column} set statistics 0;
    insert into unerased values ('pg_statistic')`);
}
