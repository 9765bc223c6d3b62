import { randomUUID } from 'node:crypto';
import type { Logger } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import type pg from 'pg';
import { escaped } from '../../../tables.ts';
import type { Notifications } from '../../notifications.ts';
import type { Dispatch } from '../../transaction.ts';
import { claimWork } from './claim.ts';
import { ANALYZE, UNPARK_TRIGGER } from './job-table.ts';
import { enqueue, startBoss } from './jobs.ts';
import { heldLeases, Leases } from './leases.ts';
import { Nodes } from './nodes.ts';
import type { WorkQueue } from './work-queue.ts';

const CHANNEL = 'harness_work';

interface OpenQueue extends Dispatch {
  queue: WorkQueue;
  close(): Promise<void>;
}

/** Each execution is a pg-boss job, keyed by its conversation. The execution's row says what the job needs. */
export async function openQueue(options: {
  pool: pg.Pool;
  heartbeats: pg.Pool;
  notifications: Notifications;
  logger?: Logger | undefined;
}): Promise<OpenQueue> {
  const { pool, heartbeats, notifications, logger } = options;
  const nodeId = `node_${randomUUID().replaceAll('-', '')}`;
  const onError = (err: unknown): void => logger?.info({ err }, 'the queue could not reach the database');
  const [nodes, boss] = await oneNodeAtATime(pool, async () => {
    await pool.query(UNPARK_TRIGGER);
    return [await Nodes.open(pool, nodeId), await startBoss(pool, onError)] as const;
  });
  const leases = new Leases(boss, heartbeats, onError);
  let smallestBacklog = 0;
  let isWaking = false;
  let isClosed = false;

  /** One notification serves all the calls of a tick. */
  function wake(): void {
    if (isWaking) return;
    isWaking = true;
    setImmediate(() => {
      isWaking = false;
      if (!isClosed) pool.query(`notify ${CHANNEL}`).catch(onError);
    });
  }

  async function backlog(tenant: string): Promise<{ all: number; ofTenant: number }> {
    const { rows } = await pool.query(
      `select count(*)::int as "all", (count(*) filter (where tenant = $1))::int as "ofTenant"
       from executions where ended_at is null and state = 'queued'`,
      [escaped(tenant)],
    );
    analyzeIfGrown(rows[0].all);
    return rows[0];
  }

  /** A plan that was made for an empty queue is quadratic on a backlog, and autovacuum takes a minute to notice one. */
  function analyzeIfGrown(length: number): void {
    const hasGrown = length > 10 * smallestBacklog + 100;
    if (hasGrown || length < smallestBacklog) smallestBacklog = length;
    if (hasGrown) pool.query(ANALYZE).catch(onError);
  }

  const claimant = { nodeId, pool, boss, leases, nodes, wake };
  return {
    queue: {
      wake,
      onWake: (listener) => notifications.listen(CHANNEL, () => listener()),
      claim: (offer, take) => claimWork(claimant, offer, take).catch(unavailable),
      backlog: (tenant) => backlog(tenant).catch(unavailable),
      advertise: (advert) => nodes.advertise(advert).catch(unavailable),
      probesOf: (providerId) => nodes.probesOf(providerId).catch(unavailable),
      evict: (conversationId) => nodes.evict(conversationId, wake).catch(unavailable),
      answerEvictions: (close) => nodes.answerEvictions(close).catch(unavailable),
    },
    enqueue: (client, executions) => enqueue(boss, client, executions),
    heldLeases,
    async close() {
      isClosed = true;
      leases.close();
      await Promise.allSettled([
        nodes.leave().then(() => pool.query(`notify ${CHANNEL}`)),
        boss.stop({ graceful: false }),
      ]);
    },
  };
}

/** Nodes that start together would trip over each other's `create schema`. The lock ends with its connection. */
async function oneNodeAtATime<Result>(pool: pg.Pool, work: () => Promise<Result>): Promise<Result> {
  const client = await pool.connect();
  try {
    await client.query(`select pg_advisory_lock(hashtext('harness-runtime queue'))`);
    return await work();
  } finally {
    client.release(true);
  }
}

function unavailable(cause: unknown): never {
  throw new ProtocolError('STORE_UNAVAILABLE', 'The queue cannot reach the database. Try again shortly.', {
    cause,
  });
}
