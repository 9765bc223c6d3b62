import { sql } from 'kysely';
import type pg from 'pg';
import { prepared, type Query, type Transaction } from '../database.ts';
import { selectExecutions } from '../execution-rows.ts';
import type { Change, Locks, QueuedExecution, SharedTransaction } from '../sharing.ts';
import { EVENTS_PER_EXECUTION, type Tables } from '../tables.ts';
import { CHANGES_CHANNEL, payloadsOf } from './changes.ts';
import { dialect, statementOf } from './dialect.ts';
import { failureOf } from './failures.ts';

/** Events are sent on in pieces of about this length, far below what one statement can carry. */
const EVENTS_LENGTH = 4 * 2 ** 20;
/** JSON has no bare control character, so texts are joined with one and need no escaping, as an array's would. */
const SEPARATOR = '\x1f';

const LOCK_NAMES = `select count(pg_advisory_xact_lock(key))
  from (select distinct hashtextextended(name, 0) as key from unnest($1::text[]) name order by key) keys`;
const LOCK_CONVERSATIONS = `select count(*) from (select from conversations
  where id = any($1::text[] || array(select conversation_id from executions where id = any($2)))
  order by id for no key update) locked`;
const LOCK_EXECUTIONS =
  'select count(*) from (select from executions where id = any($1) order by id for update) locked';
const LAST_EVENT_KEYS = `select key::text from unnest($1::bigint[]) key
  where key = (select id from events where id >= key and id <= (key | ${EVENTS_PER_EXECUTION - 1}) order by id desc limit 1)`;
const INSERT_EVENTS = `insert into events (id, sequence, type, time, data) select * from unnest($1::bigint[], $2::bigint[],
  string_to_array($3, chr(31)), string_to_array($4, chr(31)), string_to_array($5, chr(31)))`;
const NOTIFY = `select pg_notify('${CHANGES_CHANNEL}', payload) from unnest($1::text[]) payload`;

const executionsByIds = prepared((ids: string[]) =>
  selectExecutions(dialect.builder).select(['id', 'tenant']).where(sql<boolean>`id = any(${ids})`),
);

/** The part of the work queue that runs inside the store's transactions. */
export interface Dispatch {
  /** In the transaction that creates the executions, which holds the locks of their conversations. */
  enqueue(client: pg.ClientBase, executions: QueuedExecution[]): Promise<void>;
  heldLeases(client: pg.ClientBase, leases: string[]): Promise<Set<string>>;
}

/** Sends each statement at once down a pipelined connection, and waits only where it needs rows. */
export class PipelinedTransaction implements Transaction, SharedTransaction {
  readonly shared: SharedTransaction = this;
  readonly #client: pg.ClientBase;
  readonly #dispatch: Dispatch;
  readonly #queued: QueuedExecution[] = [];
  readonly #changes: Change[] = [];
  #events: Tables['events'][] = [];
  #eventsLength = 0;
  /** Every statement after the first to fail says only that the transaction is aborted. */
  #failure: unknown;

  constructor(client: pg.ClientBase, dispatch: Dispatch) {
    this.#client = client;
    this.#dispatch = dispatch;
  }

  rows<Row>(query: Query<Row>): Promise<Row[]> {
    this.#sendEvents();
    return this.#send(query);
  }

  async run(query: Query): Promise<void> {
    this.post(query);
  }

  post(query: Query): void {
    this.#send(query).catch(() => {});
  }

  lock(locks: readonly Locks[]): void {
    const all = (kind: keyof Locks): string[] => locks.flatMap((lock) => lock[kind] ?? []);
    const take = (sql: string, ...parameters: string[][]): void => {
      if (parameters.some((list) => list.length > 0)) this.post({ sql, parameters });
    };
    take(LOCK_NAMES, all('name'));
    take(LOCK_CONVERSATIONS, all('conversation'), all('conversationOf'));
    take(LOCK_EXECUTIONS, all('execution'));
  }

  async lastEventKeys(keys: bigint[]): Promise<Set<bigint>> {
    const rows = await this.rows<{ key: string }>({ sql: LAST_EVENT_KEYS, parameters: [`{${keys}}`] });
    return new Set(rows.map(({ key }) => BigInt(key)));
  }

  executions(ids: string[]): ReturnType<SharedTransaction['executions']> {
    return this.rows(executionsByIds(ids));
  }

  heldLeases(leases: string[]): Promise<Set<string>> {
    return this.#dispatch.heldLeases(this.#client, leases).catch(this.#fail);
  }

  insertEvent(event: Tables['events']): void {
    this.#events.push(event);
    this.#eventsLength += event.data.length;
    if (this.#eventsLength >= EVENTS_LENGTH) this.#sendEvents();
  }

  enqueue(execution: QueuedExecution): void {
    this.#queued.push(execution);
  }

  publish(change: Change): void {
    this.#changes.push(change);
  }

  /** Sends what was gathered, so that only the commit is left. */
  async finish(sender: string): Promise<void> {
    this.#sendEvents();
    if (this.#queued.length > 0) await this.#dispatch.enqueue(this.#client, this.#queued).catch(this.#fail);
    if (this.#changes.length > 0) this.post({ sql: NOTIFY, parameters: [payloadsOf(sender, this.#changes)] });
  }

  /** PostgreSQL answers the commit of an aborted transaction with a rollback, and no error. */
  async commit(): Promise<void> {
    const { command } = await this.#client.query('commit').catch(this.#fail);
    if (command !== 'COMMIT') this.#fail(new Error('the transaction was rolled back'));
  }

  #send<Row>(query: Query<Row>): Promise<Row[]> {
    return this.#client.query(statementOf(query)).then(({ rows }) => rows, this.#fail);
  }

  #sendEvents(): void {
    const events = this.#events;
    if (events.length === 0) return;
    this.#events = [];
    this.#eventsLength = 0;
    const numbers = (['id', 'sequence'] as const).map(
      (column) => `{${events.map((event) => event[column])}}`,
    );
    const texts = (['type', 'time', 'data'] as const).map((column) =>
      events.map((event) => event[column]).join(SEPARATOR),
    );
    this.post({ sql: INSERT_EVENTS, parameters: [...numbers, ...texts] });
  }

  readonly #fail = (error: unknown): never => {
    this.#failure ??= failureOf(error);
    throw this.#failure;
  };
}
