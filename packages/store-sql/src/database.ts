import type { CompiledQuery, CreateTableBuilder, Kysely } from 'kysely';
import type { Tables } from './tables.ts';

export type Query<Row = unknown> = Pick<CompiledQuery<Row>, 'sql' | 'parameters'>;

export interface Reader {
  /** With `maxLength`, it may stop at the first row after those whose text adds up to that. */
  rows<Row>(query: Query<Row>, maxLength?: number): Promise<Row[]>;
}

export interface Transaction extends Reader {
  run(query: Query): Promise<void>;
}

/** All that differs between databases. Its own reads see only what is committed. Failures are STORE_UNAVAILABLE. */
export interface Database extends Reader {
  /** Builds SQL in this dialect, and runs none. */
  readonly builder: Kysely<Tables>;
  /** Adds a 64-bit primary key. A generated one only ever grows. */
  withKey(
    table: CreateTableBuilder<string, string>,
    column: string,
    generated: boolean,
  ): CreateTableBuilder<string, string>;
  /** One at a time. */
  transaction<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** Builds the SQL once, so that a call costs only the list of its parameters. */
export function prepared<Arguments extends unknown[], Row>(
  build: (...args: Arguments) => { compile(): CompiledQuery<Row> },
): (...args: Arguments) => Query<Row> {
  const markers = Array.from({ length: build.length }, (_, at) => `\0${at}`);
  const { sql, parameters } = build(...(markers as Arguments)).compile();
  const sources = parameters.map((parameter) => markers.indexOf(parameter as string));
  return (...args) => ({
    sql,
    parameters: sources.map((source, at) => (source < 0 ? parameters[at] : args[source])),
  });
}

export function textLength(row: object): number {
  let length = 0;
  for (const value of Object.values(row)) if (typeof value === 'string') length += value.length;
  return length;
}
