import type { Job } from '../../packages/store-sql/src/postgres/cluster/queue/work-queue.ts';
import { encodeChunk, Tally } from '../chunks.ts';
import { figure, timed, verdict } from '../report.ts';
import type { Ours } from '../targets/ours.ts';
import { type Database, TENANT } from './database.ts';

const EVENTS = 100_000;
/** What one commit of the store holds when every execution has an append waiting. */
const BATCH = 1000;
const DELTAS = `from events where type like '%.delta'`;

export const THROUGHPUT_HEADER = ['Unmerged events/s', 'Ours', 'Bare inserts', 'Ours / bare', 'Goal'];

/** Each execution awaits one append before it makes the next, under a lease as on a worker. */
export async function throughStore(database: Database, executions: number): Promise<(string | number)[]> {
  const { store } = database;
  const perAppend = BATCH / executions;
  const jobs: Job[] = [];
  await database.enqueue(executions);
  while (jobs.length < executions) {
    const offer = { providers: ['mock'], freeSlots: executions, concurrencyOf: () => undefined };
    await store.cluster.queue.claim(offer, (job) => jobs.push(job));
  }
  const begin = (['run.starting', 'run.started'] as const).map((type) => ({ type, data: {} }));
  await Promise.all(jobs.map(({ execution, lease }) => store.append(TENANT, execution.id, begin, { lease })));

  async function write({ execution, lease }: Job): Promise<void> {
    for (let sent = 0; sent < EVENTS / executions; sent += perAppend) {
      const drafts = Array.from({ length: perAppend }, (_, at) => ({
        type: 'output.text.delta' as const,
        data: { messageId: 'message_1', text: encodeChunk(sent + at) },
      }));
      await store.append(TENANT, execution.id, drafts, { lease });
    }
  }
  const ms = await timed(() => Promise.all(jobs.map(write)));
  return againstBare(
    database,
    `The store: ${figure(executions)} executions, appends of ${perAppend}`,
    ms,
    perAppend,
  );
}

export async function endToEnd(database: Database, api: Ours): Promise<(string | number)[]> {
  const turn = await api.openSession();
  const tally = new Tally({ timed: false });
  const began = performance.now();
  await turn({ chunks: EVENTS, alternate: true }, tally);
  if (tally.delivered !== EVENTS || tally.outOfOrder > 0)
    throw new Error(`${tally.delivered} of ${EVENTS} chunks arrived, ${tally.outOfOrder} out of order.`);
  return againstBare(
    database,
    'Agent, worker, API node, client: none lost',
    tally.lastArrival - began,
    BATCH,
  );
}

/** Inserts the rows that were written into a table like theirs, in the same order, from statements made beforehand. */
async function againstBare(
  { pool }: Database,
  label: string,
  ms: number,
  perAppend: number,
): Promise<(string | number)[]> {
  const { rows } = await pool.query(`select * ${DELTAS} order by (sequence - 4) / ${perAppend}, id`);
  if (rows.length !== EVENTS) throw new Error(`${EVENTS} events became ${rows.length} rows.`);
  await pool.query('create table bare (like events including all)');
  const text = `insert into bare (id, sequence, type, time, data) select * from unnest($1::bigint[], $2::bigint[],
    string_to_array($3, chr(31)), string_to_array($4, chr(31)), string_to_array($5, chr(31)))`;
  const batches = Array.from({ length: EVENTS / BATCH }, (_, index) => {
    const batch = rows.slice(index * BATCH, (index + 1) * BATCH);
    return [
      ...['id', 'sequence'].map((column) => `{${batch.map((row) => row[column])}}`),
      ...['type', 'time', 'data'].map((column) => batch.map((row) => row[column]).join('\x1f')),
    ];
  });
  const bareMs = await timed(async () => {
    for (const values of batches) await pool.query({ name: 'bare', text, values });
  });
  const [ours, bare] = [(EVENTS / ms) * 1000, (EVENTS / bareMs) * 1000];
  const goal = verdict(ours, { atLeast: Math.min(20_000, Math.round(bare / 2)) });
  return [label, ours, bare, `${figure(ours / bare)}x`, goal];
}
