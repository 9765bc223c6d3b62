import type { Logger, Store } from '@harness-runtime/core';
import { createFairQueue } from '@harness-runtime/util/internal';
import type pg from 'pg';
import type { Database, Query, SomeRows } from '../database.ts';
import { createSqlStore } from '../sql-store.ts';
import { CHANGES_CHANNEL, changesIn } from './changes.ts';
import { clusterOf } from './cluster/index.ts';
import { openQueue } from './cluster/queue/index.ts';
import { dialect, statementOf } from './dialect.ts';
import { NOTE_DELETION, NOTE_ERASURE, startEraser } from './eraser.ts';
import { blame, failureOf } from './failures.ts';
import { Listener } from './notifications.ts';
import { prepareSchema } from './schema.ts';
import { Server } from './server.ts';
import { Writer } from './writer.ts';

/** Apart, so that no number of reads can delay a claim. With the writer, the listener and the heartbeat, a node has ten. */
const READ_CONNECTIONS = 4;
const QUEUE_CONNECTIONS = 3;
/** So that reports leave connections for the other reads. */
const MAX_REPORTS_AT_ONCE = READ_CONNECTIONS / 2;
/** The planner overrates the cost of a search or a claim, and would spend longer to compile it or to start workers than to run it. */
const PLAIN_PLANS = { options: '-c jit=off -c max_parallel_workers_per_gather=0' };
/** How long `close` waits for a server that does not answer. */
const CLOSE_MS = 5000;

export async function openStore(url: string, logger: Logger | undefined): Promise<Store> {
  const server = new Server(url);
  const client = await server.connect();
  await prepareSchema(client, server.name).finally(() => client.end());

  const listener = new Listener(server, logger);
  const reads = server.pool(READ_CONNECTIONS, PLAIN_PLANS);
  const pool = server.pool(QUEUE_CONNECTIONS, PLAIN_PLANS);
  const heartbeats = server.pool(1);
  const dispatch = await openQueue({ pool, heartbeats, notifications: listener, logger }).catch((error) => {
    server.sever();
    throw error;
  });
  const writer = new Writer(server, dispatch);
  const eraser = startEraser(reads, logger);
  const store = createSqlStore({
    ...dialect,
    ...readerOn(reads),
    transaction: (work, onOutage) => writer.transaction(work, onOutage),
    blame,
    noteDeletion: NOTE_DELETION,
    noteErasure: NOTE_ERASURE,
    eraseDeleted: eraser.erase,
    eraseReplacedDocuments: () => eraser.eraseNow('documents'),
    sharing: {
      onChange: (tell) =>
        listener.listen(CHANGES_CHANNEL, (payload) => {
          for (const change of payload === undefined ? [undefined] : changesIn(payload, writer.id))
            tell(change);
        }),
    },
    async close() {
      eraser.close();
      await dispatch.close().catch(() => {});
      await Promise.allSettled([listener.close(), writer.close(), reads.end(), pool.end(), heartbeats.end()]);
    },
  });

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    const { promise: late, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, CLOSE_MS);
    await Promise.race([store.close(), late]);
    clearTimeout(timer);
    void listener.close();
    server.sever();
  }

  await listener.start().catch((error) => close().then(() => Promise.reject(error)));
  return {
    ...store,
    cluster: clusterOf(dispatch.queue),
    async append(tenant, id, drafts, options) {
      const execution = await store.append(tenant, id, drafts, options);
      // An answer or a cancel may be for an execution that no node holds.
      if (drafts.some(({ type }) => type === 'action.responded' || type.startsWith('run.cancel')))
        dispatch.queue.wake();
      return execution;
    },
    close: () => (closing ??= close()),
  };
}

function readerOn(pool: pg.Pool): Pick<Database, 'rows' | 'rowsWithin' | 'reportRows'> {
  const reports = createFairQueue(MAX_REPORTS_AT_ONCE);

  async function rows<Row>(query: Query<Row>, isRepeated = true): Promise<Row[]> {
    try {
      return (await pool.query(statementOf(query, isRepeated))).rows;
    } catch (error) {
      throw failureOf(error);
    }
  }

  /** The server measures each row without unpacking it, and sends only those that fit. */
  async function rowsWithin<Row>(
    { sql, parameters }: Query<Row>,
    columns: string[],
    maxLength: number,
  ): Promise<SomeRows<Row>> {
    const length = columns.map((column) => `octet_length("${column}")`).join(' + ');
    const found = await rows<Row & { has_next: boolean }>({
      sql: `select * from (
        select *, sum(${length}) over earlier - (${length}) as length_before, lead(true, 1, false) over earlier as has_next
        from (${sql}) selected window earlier as (rows unbounded preceding)
      ) measured where length_before < ${maxLength}`,
      parameters,
    });
    return { rows: found, isCut: found.at(-1)?.has_next ?? false };
  }

  return { rows, rowsWithin, reportRows: (tenant, query) => reports(tenant, () => rows(query, false)) };
}
