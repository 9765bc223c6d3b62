import type { Store } from '@harness-runtime/core';
import { openPostgresStore } from '@harness-runtime/store-sql';
import pg from 'pg';
import type { WorkQueue } from '../../packages/store-sql/src/postgres/cluster/queue/work-queue.ts';

export const TENANT = 'default';

export interface Postgres {
  createDatabase(): Promise<string>;
  stop(): Promise<void>;
}

/** The tests' own launcher. It is named by a URL because tests are not type-checked. */
export const { startPostgres, withoutPostgres } = (await import(
  import.meta.resolve('../../packages/store-sql/test/postgres-server.ts')
)) as {
  startPostgres(options: { durable: boolean }): Promise<Postgres>;
  withoutPostgres: string | undefined;
};

export interface Database {
  url: string;
  pool: pg.Pool;
  /** A node of this process, which claims nothing unasked. */
  store: Store & { cluster: { queue: WorkQueue } };
  /** Of a query that gives one. */
  number(sql: string): Promise<number>;
  /** Queues mock executions, each in a conversation of its own. */
  enqueue(count: number): Promise<void>;
}

export async function withDatabase<Result>(
  postgres: Postgres,
  use: (database: Database) => Promise<Result>,
): Promise<Result> {
  const url = await postgres.createDatabase();
  const pool = new pg.Pool({ connectionString: url, max: 1 }).on('error', () => {});
  const store = (await openPostgresStore({ url })) as Database['store'];
  const task = {
    providerId: 'mock',
    input: 'go',
    requiredCapabilities: [],
    effectiveConfig: {},
    metadata: {},
  };

  async function enqueueOne(): Promise<void> {
    const name = crypto.randomUUID().replaceAll('-', '');
    const conversationId = `conv_${name}`;
    await Promise.all([
      store.createConversation(TENANT, {
        id: conversationId,
        metadata: {},
        createdAt: new Date().toISOString(),
      }),
      store.createExecution(TENANT, `exec_${name}`, { conversationId, ...task }),
    ]);
  }

  return use({
    url,
    pool,
    store,
    number: async (text) => Number((await pool.query({ text, rowMode: 'array' })).rows[0]?.[0]),
    async enqueue(count) {
      for (let left = count; left > 0; left -= 500)
        await Promise.all(Array.from({ length: Math.min(left, 500) }, enqueueOne));
      store.cluster.queue.wake();
    },
  }).finally(() => Promise.all([store.close(), pool.end()]));
}
