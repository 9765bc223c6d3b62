import type pg from 'pg';
import { type Db, PgBoss } from 'pg-boss';
import type { QueuedExecution } from '../../sharing.ts';

export const QUEUE = 'executions';
/** A worker that is silent for this long has lost its executions. It is also the longest outage that a turn survives. */
export const LEASE_SECONDS = 15;

export const JOB_ID_PREFIX = '00000000-0000-4000-8000-';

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
  // pg-boss orders a key by when each transaction began, which is not the order in which they locked the conversation.
  await client.query(
    `update pgboss.job set created_on = greatest(statement_timestamp(), (
         select max(created_on) from pgboss.job earlier
         where earlier.name = $1 and earlier.state < 'active' and earlier.policy = 'key_strict_fifo'
           and not earlier.blocked and earlier.singleton_key = job.singleton_key)),
       group_id = executions.tenant
     from executions where name = $1 and job.id = any($2::uuid[]) and executions.position = job.priority`,
    [QUEUE, jobs.map(({ id }) => id)],
  );
}

/** Ids grow with the position, since they break ties between the jobs of one commit. */
export function jobIdOf(position: number): string {
  return JOB_ID_PREFIX + position.toString(16).padStart(12, '0');
}
