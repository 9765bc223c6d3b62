import { Worker } from 'node:worker_threads';
import { ThreadPool } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { Database, Query } from '../database.ts';
import { failureOf } from './connection.ts';

// Text and not a file, so that it survives bundling. It holds the database open only while it reads.
const WORKER = `
const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
const { DatabaseSync } = process.getBuiltinModule('node:sqlite');
parentPort.on('message', ({ sql, parameters }) => {
  let database, answer;
  try {
    database = new DatabaseSync(workerData, { readOnly: true, timeout: 1000 });
    answer = { rows: database.prepare(sql).all(...parameters) };
  } catch ({ message, errcode }) {
    answer = { message, errcode };
  }
  database?.close();
  parentPort.postMessage(answer);
});`;

type Answer = { rows: unknown[] } | { message: string; errcode: number | undefined };

/** SQLite runs a statement on the thread that asks, which for a report on a million rows must not be the main one. */
export function createReportThreads(path: string): Pick<Database, 'reportRows' | 'close'> {
  const threads = new ThreadPool<Query, Answer>(
    () => new Worker(WORKER, { eval: true, workerData: path, execArgv: ['--no-warnings'] }),
  );
  return {
    async reportRows<Row>(tenant: string, { sql, parameters }: Query<Row>) {
      const answer = await threads.run(tenant, { sql, parameters });
      if ('rows' in answer) return answer.rows as Row[];
      throw failureOf(Object.assign(new Error(answer.message), { errcode: answer.errcode }));
    },
    close: () => threads.close(new ProtocolError('STORE_UNAVAILABLE', 'The store is closed.')),
  };
}
