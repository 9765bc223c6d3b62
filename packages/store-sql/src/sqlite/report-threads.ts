import { Worker } from 'node:worker_threads';
import { ProtocolError } from '@harness-runtime/protocol';
import { ThreadPool } from '@harness-runtime/util/internal';
import type { Database, Query } from '../database.ts';
import { failureOf } from './connection.ts';
import { type ReportAnswer, reportThread } from './report-thread.ts';

/** SQLite runs a statement on the thread that asks, which for a report on a million rows must not be the main one. */
export function createReportThreads(path: string): Pick<Database, 'reportRows' | 'close'> {
  const threads = new ThreadPool<Query, ReportAnswer>(
    () => new Worker(`(${reportThread})()`, { eval: true, workerData: path, execArgv: ['--no-warnings'] }),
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
