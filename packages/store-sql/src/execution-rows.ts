import { needOf } from '@harness-runtime/core/internal';
import type { Execution } from '@harness-runtime/protocol';
import { type Kysely, type SelectQueryBuilder, sql } from 'kysely';
import { EVENTS_PER_EXECUTION, type Tables } from './tables.ts';

export interface ExecutionRow {
  position: number;
  fingerprint: string | null;
  last_sequence: number;
  updated_at: string;
  submission: string;
  progress: string;
}

const logStart = sql<bigint>`executions.position * ${sql.lit(EVENTS_PER_EXECUTION)}`;

/** The key of the newest event, for a query on `executions`. */
export const lastEventKey = sql<bigint>`(select max(id) from events where id > ${logStart} and id < ${logStart} + ${sql.lit(EVENTS_PER_EXECUTION)})`;

export function selectExecutions(
  builder: Kysely<Tables>,
): SelectQueryBuilder<Tables, 'executions', ExecutionRow> {
  const fromEvent = <Value>(column: string, key: unknown) =>
    sql<Value>`(select ${sql.ref(column)} from events where id = ${key})`;
  return builder
    .selectFrom('executions')
    .select([
      'position',
      'fingerprint',
      fromEvent<number>('sequence', lastEventKey).as('last_sequence'),
      fromEvent<string>('time', lastEventKey).as('updated_at'),
      fromEvent<string>('data', sql`${logStart} + 1`).as('submission'),
      'progress',
    ]);
}

export function toExecution({ submission, progress, last_sequence, updated_at }: ExecutionRow): Execution {
  const { id, ...rest } = JSON.parse(progress);
  return { id, ...JSON.parse(submission), ...rest, lastSequence: last_sequence, updatedAt: updated_at };
}

const KEPT_IN_EVENTS = new Set([
  'conversationId',
  'input',
  'requiredCapabilities',
  'effectiveConfig',
  'metadata',
  'lastSequence',
  'updatedAt',
]);

export function progressOf(execution: Execution): string {
  return JSON.stringify(
    Object.fromEntries(Object.entries(execution).filter(([field]) => !KEPT_IN_EVENTS.has(field))),
  );
}

/** False after mere output, which is most appends. The fold replaces a field that it changes, so identity tells. */
export function hasProgressed(before: Execution, after: Execution): boolean {
  for (const field in after) {
    if (before[field as keyof Execution] !== after[field as keyof Execution] && !KEPT_IN_EVENTS.has(field))
      return true;
  }
  return false;
}

/** What a worker needs for each provider that may come to run it, in order. */
export function providersOf({ providerId, effectiveConfig, fallback }: Execution): string[] {
  const fallbacks = (effectiveConfig.fallbacks ?? []).map((next) =>
    typeof next === 'string' ? { providerId: next } : next,
  );
  const choices = [{ providerId, endpoint: effectiveConfig.endpoint }, ...fallbacks];
  return choices.slice(fallback === undefined ? 0 : fallback + 1).map(needOf);
}
