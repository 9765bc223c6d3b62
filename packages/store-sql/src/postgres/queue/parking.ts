import type { Handover } from '@harness-runtime/core/internal';
import type pg from 'pg';
import type { JobAttempt, PgBoss } from 'pg-boss';
import { JOB_ID_PREFIX, QUEUE, through } from './jobs.ts';

const NEVER_MS = 100 * 365 * 86_400_000;

/** In the very commit of an answer or a cancel, so that no crash leaves an answered execution parked. */
export const UNPARK_TRIGGER = `
  create or replace function unpark_job() returns trigger language plpgsql as $$ begin
    update pgboss.job set start_after = now()
    where name = '${QUEUE}' and id = ('${JOB_ID_PREFIX}' || lpad(to_hex(new.position), 12, '0'))::uuid
      and start_after > clock_timestamp();
    return null;
  end $$;
  do $$ begin
    if not exists (select from pg_trigger where tgname = 'unpark_job' and tgrelid = 'executions'::regclass) then
      create trigger unpark_job after update of state on executions for each row
        when (old.state like 'awaiting%' and new.state not like 'awaiting%') execute function unpark_job();
    end if;
  end $$`;

/**
 * Gives a job back. One that waits for an answer is put off until an action of it is overdue, so that any number of
 * them cost a look at the queue nothing.
 */
export async function giveBack(
  boss: PgBoss,
  client: pg.ClientBase,
  { attempt, position }: { attempt: JobAttempt; position: number },
  { providers, dueInMs = NEVER_MS }: Handover,
): Promise<void> {
  const { rows } = await client.query('select state from executions where position = $1 for share', [
    position,
  ]);
  const { affected } = await boss.fail(QUEUE, attempt, { providers }, { db: through(client) });
  if (affected === 0 || !rows[0]?.state.startsWith('awaiting')) return;
  await client.query(
    `update pgboss.job set start_after = now() + $3 * interval '1 ms' where name = $1 and id = $2`,
    [QUEUE, attempt.id, dueInMs],
  );
}
