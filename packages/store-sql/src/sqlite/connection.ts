import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { ProtocolError } from '@harness-runtime/protocol';
import { diskFull } from '@harness-runtime/util/internal';
import type { Query, SomeRows, Transaction } from '../database.ts';

/** Result codes that say the file is unusable for now, and not that a statement is wrong. */
const UNAVAILABLE = new Set([5, 6, 7, 8, 10, 14]);

const FULL = 13;
/** The index of the log cannot grow. */
const IOERR_SHMSIZE = 4874;

export function resultCodeOf(error: unknown): number {
  return Number((error as { errcode?: number } | undefined)?.errcode ?? 0) & 0xff;
}

export function isForWantOfRoom(error: unknown): boolean {
  return (
    resultCodeOf(error) === FULL || (error as { errcode?: number } | undefined)?.errcode === IOERR_SHMSIZE
  );
}

export function failureOf(cause: unknown): unknown {
  if (isForWantOfRoom(cause)) return diskFull(cause);
  if (!UNAVAILABLE.has(resultCodeOf(cause))) return cause;
  const message = `The database cannot be used now (${(cause as Error).message}). Check the server's disk, then try again.`;
  return new ProtocolError('STORE_UNAVAILABLE', message, { cause });
}

export class Connection implements Transaction {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  #written = 0;

  constructor(path: string, { readOnly }: { readOnly: boolean }) {
    this.#database = new DatabaseSync(path, { readOnly, timeout: 1000 });
  }

  async rows<Row>({ sql, parameters }: Query<Row>): Promise<Row[]> {
    return this.#using(sql, (statement) => statement.all(...(parameters as SQLInputValue[])) as Row[]);
  }

  async rowsWithin<Row>(
    { sql, parameters }: Query<Row>,
    columns: string[],
    maxLength: number,
  ): Promise<SomeRows<Row>> {
    return this.#using(sql, (statement) => {
      const rows: Row[] = [];
      let length = 0;
      for (const row of statement.iterate(...(parameters as SQLInputValue[]))) {
        rows.push(row as Row);
        for (const column of columns) length += String(row[column]).length;
        if (length >= maxLength) return { rows, isCut: true };
      }
      return { rows, isCut: false };
    });
  }

  async run({ sql, parameters }: Query): Promise<void> {
    for (const parameter of parameters) if (typeof parameter === 'string') this.#written += parameter.length;
    this.#using(sql, (statement) => statement.run(...(parameters as SQLInputValue[])));
  }

  /** Roughly how many bytes were written since the last call. */
  takeWritten(): number {
    const written = this.#written;
    this.#written = 0;
    return written;
  }

  /** Gives the first column of the first row, if there is one. */
  exec(sql: string): unknown {
    return this.#using(sql, (statement) => Object.values(statement.get() ?? {})[0]);
  }

  /** SQLite has already rolled back after some errors. */
  rollBack(): void {
    if (this.#database.isTransaction) this.#database.exec('rollback');
  }

  close(): void {
    if (this.#database.isOpen) this.#database.close();
  }

  #using<Result>(sql: string, use: (statement: StatementSync) => Result): Result {
    if (!this.#database.isOpen) throw new ProtocolError('STORE_UNAVAILABLE', 'The store is closed.');
    try {
      let statement = this.#statements.get(sql);
      if (!statement) {
        statement = this.#database.prepare(sql);
        this.#statements.set(sql, statement);
      }
      return use(statement);
    } catch (cause) {
      throw failureOf(cause);
    }
  }
}
