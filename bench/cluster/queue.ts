import { setTimeout as sleep } from 'node:timers/promises';
import { QUEUE } from '../../packages/store-sql/src/postgres/cluster/queue/job-table.ts';
import { startBoss } from '../../packages/store-sql/src/postgres/cluster/queue/jobs.ts';
import { figure, medianOf, printTable, timed } from '../report.ts';
import { type Database, TENANT } from './database.ts';
import { SLOTS } from './nodes.ts';

const MANY = 10_000;
const SAMPLES = 15;
const TURNOVER_MS = 4000;

/** Jobs are put in each state by SQL, since claiming them one by one would take most of the benchmark's time. */
const STATES = {
  '10,000 waiting': { job: `state = 'created'`, execution: 'queued', freeSlots: 0 },
  '10,000 active': {
    job: `state = 'active', started_on = now(), heartbeat_on = now()`,
    execution: 'running',
    freeSlots: SLOTS,
  },
  '10,000 parked': {
    job: `state = 'retry', output = '{"providers": ["mock"]}', start_after = now() + interval '1 year'`,
    execution: 'awaiting_approval',
    freeSlots: SLOTS,
  },
};

/** What one worker with all its leases pays, beside other jobs of which it can take none. */
export async function queueCosts(database: Database): Promise<void> {
  const { pool, store } = database;
  const boss = await startBoss(pool, () => {});
  const put = async (state: keyof typeof STATES, positions: string): Promise<void> => {
    await pool.query(`update pgboss.job set ${STATES[state].job} where priority ${positions};
      update executions set state = '${STATES[state].execution}' where position ${positions}`);
    await pool.query('vacuum analyze');
  };
  await database.enqueue(SLOTS);
  await put('10,000 active', '> 0');
  const { rows: held } = await pool.query('select id, retry_count as "retryCount" from pgboss.job');
  const others = `> ${await database.number('select max(position) from executions')}`;

  async function renew(): Promise<void> {
    if ((await boss.touch(QUEUE, held)).affected !== SLOTS) throw new Error('A lease was lost.');
  }
  function measure(freeSlots: number): Promise<number[]> {
    const look = (providers: string[], slots: number): Promise<unknown> =>
      store.cluster.queue.claim({ providers, freeSlots: slots, concurrencyOf: () => undefined }, () => {
        throw new Error('There was something to take.');
      });
    return Array.fromAsync(
      [() => look(['mock'], freeSlots), () => look([], 0), renew, () => store.cluster.queue.backlog(TENANT)],
      (work) => medianOf(SAMPLES, () => timed(work)),
    );
  }

  const base = await measure(SLOTS);
  const rows: (string | number)[][] = [['No other job', ...base]];
  const renewing = setInterval(() => renew().catch(() => {}), 2000);
  await database.enqueue(MANY).finally(() => clearInterval(renewing));
  for (const state of Object.keys(STATES) as (keyof typeof STATES)[]) {
    await put(state, others);
    const costs = await measure(STATES[state].freeSlots);
    rows.push([state, ...costs.map((ms, at) => `${figure(ms)} (${figure(ms / Number(base[at]))}x)`)]);
  }
  await boss.stop({ graceful: false });
  printTable(
    [
      'The queue, ms',
      "A worker's look",
      "An API node's look",
      `Renewing ${SLOTS} leases`,
      "A submit's count",
    ],
    rows,
  );
}

/** Executions that a worker starts and finishes in a second, while so many are kept unfinished. */
async function turnoverAt(database: Database, unfinished: number): Promise<number> {
  const count = (ended: string): Promise<number> =>
    database.number(`select count(*) from executions where ended_at is ${ended}`);
  const keepUp = async (ms: number): Promise<void> => {
    for (const end = performance.now() + ms; performance.now() < end; await sleep(100))
      await database.enqueue(unfinished - (await count('null')));
  };
  await keepUp(1000);
  const before = await count('not null');
  const ms = await timed(() => keepUp(TURNOVER_MS));
  const failed = await database.number(`select count(*) from executions where state = 'failed'`);
  if (failed > 0) throw new Error(`${failed} executions failed.`);
  return (((await count('not null')) - before) / ms) * 1000;
}

export async function turnover(database: Database): Promise<string[][]> {
  const empty = await turnoverAt(database, SLOTS);
  const full = await turnoverAt(database, SLOTS + MANY);
  return [
    ['Executions started and finished per second, none waiting for a slot', figure(empty)],
    ['The same with 10,000 waiting', `${figure(full)} (${figure(full / empty)}x)`],
  ];
}
