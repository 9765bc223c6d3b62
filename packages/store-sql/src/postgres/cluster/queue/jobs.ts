import type pg from 'pg';
import { type Db, PgBoss } from 'pg-boss';
import type { QueuedExecution } from '../../../sharing.ts';
import { JOB_ID_PREFIX, ORDER_NEW_JOBS, QUEUE } from './job-table.ts';

/** A worker that is silent for this long has lost its executions. It is also the longest outage that a turn survives. */
export const LEASE_SECONDS = 15;

const YEAR_SECONDS = 365 * 86_400;
const LONGEST_ATTEMPT_SECONDS = 14 * 86_400;

/** The queue is polled with our own query, so pg-boss only supervises: it takes silent workers' jobs back. */
export async function startBoss(pool: pg.Pool, onError: (error: unknown) => void): Promise<PgBoss> {
  const boss = new PgBoss({
    db: through(pool),
    schedule: false,
    superviseIntervalSeconds: 2,
    monitorIntervalSeconds: 2,
    monitorVacuum: false,
    registerInstance: false,
    openTelemetry: { enabled: false },
  });
  boss.on('error', onError);
  try {
    await boss.start();
    await boss.createQueue(QUEUE, {
      policy: 'key_strict_fifo',
      heartbeatSeconds: LEASE_SECONDS,
      // A retry runs nothing twice: whoever takes the job reads from the log what may still be done.
      retryLimit: 2 ** 31 - 1,
      retryDelay: 0,
      expireInSeconds: LONGEST_ATTEMPT_SECONDS,
      retentionSeconds: 50 * YEAR_SECONDS,
    });
    return boss;
  } catch (error) {
    await boss.stop({ graceful: false });
    throw error;
  }
}

export function through(client: pg.Pool | pg.ClientBase): Db {
  return { executeSql: (text, values) => client.query(text, values) };
}

/** A job's priority is the position of its execution, by which a node fetches the very job that it has chosen. */
export async function enqueue(
  boss: PgBoss,
  client: pg.ClientBase,
  executions: QueuedExecution[],
): Promise<void> {
  if (executions.length === 0) return;
  const jobs = executions.map(({ position, conversationId, providers }) => ({
    id: jobIdOf(position),
    priority: position,
    singletonKey: conversationId,
    data: { providers },
  }));
  await boss.insert(QUEUE, jobs, { db: through(client) });
  await client.query(ORDER_NEW_JOBS, [jobs.map(({ id }) => id)]);
}

/** Ids grow with the position, since they break ties between the jobs of one commit. */
export function jobIdOf(position: number): string {
  return JOB_ID_PREFIX + position.toString(16).padStart(12, '0');
}
