import type { Parked } from '@harness-runtime/core/internal';
import type pg from 'pg';
import type { JobAttempt, PgBoss } from 'pg-boss';
import { POSTPONE, QUEUE } from './job-table.ts';
import { through } from './jobs.ts';

const NEVER_MS = 100 * 365 * 86_400_000;

/**
 * Gives a job back. One that waits for an answer is put off until an action of it is overdue, so that any number of
 * them cost a look at the queue nothing.
 */
export async function giveBack(
  boss: PgBoss,
  client: pg.ClientBase,
  { attempt, position }: { attempt: JobAttempt; position: number },
  { providerIds: providers, dueInMs = NEVER_MS }: Parked,
): Promise<void> {
  const { rows } = await client.query('select state from executions where position = $1 for share', [
    position,
  ]);
  const { affected } = await boss.fail(QUEUE, attempt, { providers }, { db: through(client) });
  if (affected === 0 || !rows[0]?.state.startsWith('awaiting')) return;
  await client.query(POSTPONE, [attempt.id, dueInMs]);
}
