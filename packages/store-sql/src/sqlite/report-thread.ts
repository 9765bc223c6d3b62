import type { DatabaseSync, SQLInputValue } from 'node:sqlite';

export type ReportAnswer = { rows: unknown[] } | { message: string; errcode: number | undefined };

/**
 * Runs from its own source text, so it may use no name from outside. Its data is the path of the database, which it
 * holds open only while it reads.
 */
export function reportThread(): void {
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  const sqlite = process.getBuiltinModule('node:sqlite');
  parentPort?.on('message', ({ sql, parameters }: { sql: string; parameters: SQLInputValue[] }) => {
    let database: DatabaseSync | undefined;
    let answer: ReportAnswer;
    try {
      database = new sqlite.DatabaseSync(workerData, { readOnly: true, timeout: 1000 });
      answer = { rows: database.prepare(sql).all(...parameters) };
    } catch (error) {
      const { message, errcode } = error as Error & { errcode?: number };
      answer = { message, errcode };
    }
    database?.close();
    parentPort.postMessage(answer);
  });
}
