import type { CompiledQuery, CreateTableBuilder, Kysely, RawBuilder, SelectQueryBuilder } from 'kysely';
import type { Blame, SharedTransaction, Sharing } from './sharing.ts';
import type { Tables } from './tables.ts';

export type Query<Row = unknown> = Pick<CompiledQuery<Row>, 'sql' | 'parameters'>;

export interface Reader {
  rows<Row>(query: Query<Row>): Promise<Row[]>;
}

export interface SomeRows<Row> {
  rows: Row[];
  /** Whether the query may have more. To find out could mean reading another large row. */
  isCut: boolean;
}

export interface Transaction extends Reader {
  /** It may resolve before the statement has run. A failure then comes from a later read, or from the commit. */
  run(query: Query): Promise<void>;
  readonly shared?: SharedTransaction;
  /** Refuses on a full disk. A write that could wait or be refused calls it, and the others may use the reserve. */
  requireRoom?(): void;
  /** Gives the disk back what a deletion of this size has freed. Such a deletion can wait, so it leaves half of the reserve. */
  releaseSpace?(bytes: number): Promise<void>;
}

export interface SearchDialect {
  /** The statements that build the full-text index on `search_terms`, and keep it up to date. */
  readonly createIndex: readonly string[];
  /** A query of that index, for the `id` of each row below a key that has the term. It is quick to read from the highest. */
  rowsWith(term: string, below: bigint): RawBuilder<unknown>;
  /** The rows at these positions, in this order. It never sorts large values. */
  atPositions<Table extends keyof Tables, Row>(
    select: SelectQueryBuilder<Tables, Table, Row>,
    positions: number[],
  ): Query<Row>;
}

/** All that differs between databases. Its own reads see only what is committed. Failures are STORE_UNAVAILABLE. */
export interface Database extends Reader {
  /** Builds SQL in this dialect, and runs none. */
  readonly builder: Kysely<Tables>;
  readonly search: SearchDialect;
  /** Adds a 64-bit primary key. A generated one only ever grows. */
  withKey(
    table: CreateTableBuilder<string, string>,
    column: string,
    generated: boolean,
  ): CreateTableBuilder<string, string>;
  /** The rows up to and with the one at which the text of these columns adds up to `maxLength`. */
  rowsWithin<Row>(
    query: Query<Row>,
    columns: (keyof Row & string)[],
    maxLength: number,
  ): Promise<SomeRows<Row>>;
  /** For a query that may take seconds. It holds up no other work but later reports of the same tenant. */
  reportRows<Row>(tenant: string, query: Query<Row>): Promise<Row[]>;
  /**
   * One at a time. When it rejects, nothing was committed. `onOutage` is called now and then while it cannot tell,
   * because the database went away during the commit.
   */
  transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    onOutage?: (error: unknown) => void,
  ): Promise<Result>;
  blame(error: unknown): Blame;
  /** On a disk that is short of room, lets the log start over if it can. */
  makeRoom?(): Promise<void>;
  /** Runs in each transaction that deletes a conversation's text, where `eraseDeleted` has no other way to know. */
  readonly noteDeletion?: Query;
  /** The same for a tenant, whose ledger goes too. */
  readonly noteErasure?: Query;
  /** Clears the files of what has been deleted. It never rejects: what cannot be done now is done later. */
  eraseDeleted?(): Promise<void>;
  /** The same for the values that documents had before, with no wait for its turn. Says whether they are gone. */
  eraseReplacedDocuments?(): Promise<boolean>;
  readonly sharing?: Sharing;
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
