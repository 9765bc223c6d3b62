import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ProtocolError } from '@harness-runtime/protocol';
import type pg from 'pg';
import type { Transaction } from '../database.ts';
import { blame, failureOf } from './failures.ts';
import { cut, type Server } from './server.ts';
import { type Dispatch, PipelinedTransaction } from './transaction.ts';

const ASK_AGAIN_MS = 200;

/** A plan that was made while a table was small would go on scanning it, with locks held, until its next analysis. */
const USE_INDEXES = 'set enable_seqscan = off; set jit = off';
const BEGIN = { sql: 'begin isolation level read committed', parameters: [] };
const MARK = `insert into last_commits values ($1, $2, now())
  on conflict (writer) do update set number = excluded.number, time = excluded.time
  returning pg_backend_pid() as pid, pg_current_xact_id()::xid::text as xid`;
const END_BACKEND =
  'select pg_terminate_backend(pid) from pg_stat_activity where pid = $1 and backend_xid::text = $2';
/** A write, so that it waits for a transaction that has marked the row and is still open. */
const READ_MARK = `insert into last_commits values ($1, 0, now())
  on conflict (writer) do update set time = excluded.time returning number`;

interface Backend {
  pid: number;
  xid: string;
}

/**
 * Runs a node's transactions on one connection. Each writes its number to the node's row of `last_commits`, which
 * tells afterwards whether a commit that got no answer took effect. Its transaction id could not: after a crash or a
 * failover, PostgreSQL may give the id of a lost transaction to another.
 */
export class Writer {
  readonly id = randomUUID();
  readonly #server: Server;
  readonly #pool: pg.Pool;
  readonly #dispatch: Dispatch;
  #number = 0;

  constructor(server: Server, dispatch: Dispatch) {
    this.#server = server;
    this.#dispatch = dispatch;
    this.#pool = server.pool(1, { pipeline: true });
    this.#pool.on('connect', (client) => void client.query(USE_INDEXES).catch(() => {}));
  }

  async transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    onOutage?: (error: unknown) => void,
  ): Promise<Result> {
    const client = await this.#pool.connect().catch((error) => Promise.reject(failureOf(error)));
    const transaction = new PipelinedTransaction(client, this.#dispatch);
    const number = ++this.#number;
    let committing: { result: Result; backend: Backend } | undefined;
    try {
      transaction.post(BEGIN);
      const marked = transaction.rows<Backend>({ sql: MARK, parameters: [this.id, number] });
      marked.catch(() => {});
      const result = await work(transaction);
      await transaction.finish(this.id);
      committing = { result, backend: (await marked)[0] as Backend };
      await transaction.commit();
      client.release();
      return result;
    } catch (error) {
      const isAlive =
        blame(error) !== 'outage' &&
        (await client.query('rollback').then(
          () => true,
          () => false,
        ));
      if (!isAlive) cut(client as pg.PoolClient & pg.Client);
      client.release(true);
      if (committing && !isAlive && (await this.#wasCommitted(number, committing.backend, onOutage)))
        return committing.result;
      throw error;
    }
  }

  async close(): Promise<void> {
    if (this.#number > 0)
      await this.#pool.query('delete from last_commits where writer = $1', [this.id]).catch(() => {});
    await this.#pool.end();
  }

  /** Waits for as long as the database is away, since either guess could lose a write or repeat it. */
  async #wasCommitted(
    number: number,
    { pid, xid }: Backend,
    onOutage?: (error: unknown) => void,
  ): Promise<boolean> {
    while (!this.#server.isSevered) {
      try {
        // The server may not know that its client is gone. If it refuses this, its own time limit ends the wait.
        await this.#pool.query(END_BACKEND, [pid, xid]).catch((error) => {
          if (blame(failureOf(error)) === 'outage') throw error;
        });
        const { rows } = await this.#pool.query(READ_MARK, [this.id]);
        return Number(rows[0].number) === number;
      } catch (error) {
        onOutage?.(failureOf(error));
        await sleep(ASK_AGAIN_MS);
      }
    }
    throw new ProtocolError(
      'STORE_UNAVAILABLE',
      'The store was closed while PostgreSQL was away. This write may have been committed.',
    );
  }
}
