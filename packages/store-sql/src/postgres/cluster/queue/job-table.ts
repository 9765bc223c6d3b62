import { RECENT } from './nodes.ts';

// Every statement on pg-boss's own table is here. That table is no part of its public interface, so its version is
// pinned, and this is the file to check when it is raised.

export const QUEUE = 'executions';
export const JOB_ID_PREFIX = '00000000-0000-4000-8000-';
export const MOST_AT_ONCE = 100;

// A job's output is what its last holder said on giving it back. One that fell silent said nothing.
// The number of jobs swings faster than the planner learns of it, so no step is a join that it could make quadratic:
// `not in` is hashed, and `limit 1` and `offset 0` keep a lookup by index.
export const CANDIDATES = `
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

/** pg-boss orders a key by when each transaction began, which is not the order in which they locked the conversation. */
export const ORDER_NEW_JOBS = `
  update pgboss.job set created_on = greatest(statement_timestamp(), (
      select max(created_on) from pgboss.job earlier
      where earlier.name = '${QUEUE}' and earlier.state < 'active' and earlier.policy = 'key_strict_fifo'
        and not earlier.blocked and earlier.singleton_key = job.singleton_key)),
    group_id = executions.tenant
  from executions where name = '${QUEUE}' and job.id = any($1::uuid[]) and executions.position = job.priority`;

export const HELD_LEASES = `
  select id, retry_count as "retryCount" from pgboss.job
  where name = '${QUEUE}' and id = any($1::uuid[]) and state = 'active'
    and heartbeat_on + heartbeat_seconds * interval '1s' > clock_timestamp()`;

export const POSTPONE = `update pgboss.job set start_after = now() + $2 * interval '1 ms' where name = '${QUEUE}' and id = $1`;

export const DISCARD = `delete from pgboss.job where name = '${QUEUE}' and id = any($1::uuid[]) and state < 'active'`;

export const ANALYZE = 'analyze (skip_locked) pgboss.job, executions';
