import type { Offer } from '@harness-runtime/core/internal';
import type pg from 'pg';
import { QUEUE } from './jobs.ts';
import { RECENT } from './nodes.ts';

/** A waiting job that is first in its conversation. Its text is as stored. */
export interface Candidate {
  position: number;
  id: string;
  tenant: string;
  conversation_id: string;
  /** `discard` for an execution that has ended in the queue, or is deleted. */
  purpose: 'run' | 'settle' | 'discard';
  /** How many of its tenant's executions would be at work with it and with those ahead of it. */
  share: number;
}

const MOST_AT_ONCE = 100;

// A job's output is what its last holder said on giving it back. One that fell silent said nothing.
// The number of jobs swings faster than the planner learns of it, so no step is a join that it could make quadratic:
// `not in` is hashed, and `limit 1` and `offset 0` keep a lookup by index.
const CANDIDATES = `
  with waiting as materialized (
    select job.priority as position, job.singleton_key, job.state = 'retry' as has_begun, e.id, e.tenant, e.conversation_id,
      coalesce(job.output->'providers', job.data->'providers') as providers,
      case
        when e.id is null or e.ended_at is not null then 'discard'
        when e.state = 'cancelling' or (e.state <> 'queued' and job.output->'providers' is null) then 'settle'
        when e.state like 'awaiting%' then 'settle'
        else 'run'
      end as purpose
    from pgboss.job left join lateral (select * from executions where position = job.priority limit 1) e on true
    where job.name = '${QUEUE}' and job.state < 'active' and not job.blocked and job.start_after <= now()
  ), heads as materialized (
    select * from (select distinct on (singleton_key) * from waiting order by singleton_key, position) first
    where exists (select from waiting where purpose = 'settle' or (purpose = 'run' and providers ?| $2::text[]))
      and singleton_key not in (
        select singleton_key from pgboss.job where name = '${QUEUE}' and policy = 'key_strict_fifo'
          and state in ('active', 'retry') and (state = 'active' or start_after > now()))
  ), at_work as materialized (
    select group_id as tenant, count(*) from pgboss.job
    where name = '${QUEUE}' and state = 'active' and group_id is not null group by group_id
  ), runnable as (
    select position, id, tenant, conversation_id, purpose,
      row_number() over (partition by tenant order by has_begun desc, position) as rank
    from heads
    where purpose = 'run' and providers ?| $2
      and (providers->>0 = any($2) or not exists (
        select from nodes where id <> $1 and ${RECENT} and heads.providers->>0 = any(nodes.providers)))
      and not exists (
        select from placements join nodes on nodes.id = node
        where placements.conversation_id = heads.conversation_id and not evicted and node <> $1
          and alive_until > now() and free_slots > 0 and heads.providers->>0 = any(nodes.providers) offset 0)
  )
  (select position, id, tenant, conversation_id, purpose, 0 as share from heads where purpose = 'settle' limit ${MOST_AT_ONCE})
  union all
  (select position, id, tenant, conversation_id, purpose, 0 from waiting where purpose = 'discard' limit 1000)
  union all
  select position, id, tenant, conversation_id, purpose, (rank + coalesce(count, 0))::int
  from runnable left join at_work using (tenant) where rank <= $3
  order by share, position`;

/**
 * What this node could run or settle, best first: a slot goes to the tenant with the fewest at work. An execution is left to the
 * worker that last ran its conversation while that one has a free slot, and goes to a worker that has only a fallback
 * when no other has the provider.
 */
export async function findCandidates(pool: pg.Pool, nodeId: string, offer: Offer): Promise<Candidate[]> {
  const { rows } = await pool.query<Candidate>({
    name: 'candidates',
    text: CANDIDATES,
    values: [nodeId, offer.providers, Math.min(offer.freeSlots + 1, MOST_AT_ONCE)],
  });
  return rows;
}
