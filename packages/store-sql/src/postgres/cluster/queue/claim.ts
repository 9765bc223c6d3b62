import type pg from 'pg';
import type { JobAttempt, PgBoss } from 'pg-boss';
import { unescaped } from '../../../tables.ts';
import { type Candidate, findCandidates } from './candidates.ts';
import { DISCARD, QUEUE } from './job-table.ts';
import { jobIdOf, through } from './jobs.ts';
import { type Leases, leaseOf } from './leases.ts';
import type { Nodes } from './nodes.ts';
import { giveBack } from './parking.ts';
import type { Job, Offer, UnmetDemand } from './work-queue.ts';

interface Claimant {
  nodeId: string;
  pool: pg.Pool;
  boss: PgBoss;
  leases: Leases;
  nodes: Nodes;
  wake(): void;
}

/** Hands each job over as soon as it is claimed, so that a failure part-way strands none. */
export async function claimWork(
  claimant: Claimant,
  offer: Offer,
  take: (job: Job) => void,
): Promise<UnmetDemand> {
  const { pool, nodeId } = claimant;
  const candidates = await findCandidates(pool, nodeId, offer);
  const ended = candidates.filter(({ purpose }) => purpose === 'discard');
  if (ended.length > 0) await discard(claimant, ended);

  let { freeSlots } = offer;
  const unmet: UnmetDemand = { tenantsWaiting: new Map(), tenantsAtLimit: new Set() };
  for (const candidate of candidates) {
    const { purpose, share } = candidate;
    if (purpose === 'discard') continue;
    const tenant = unescaped(candidate.tenant);
    const limit = purpose === 'run' ? offer.concurrencyOf(tenant) : undefined;
    const spare = (share > 1 && offer.spareSlotsOf?.(tenant)) || 0;
    if (limit !== undefined && share > limit) unmet.tenantsAtLimit.add(tenant);
    else if (purpose === 'run' && freeSlots <= spare) {
      if (!unmet.tenantsWaiting.has(tenant)) unmet.tenantsWaiting.set(tenant, share - 1);
    } else {
      const job = await claimOne(claimant, candidate, limit);
      if (job) take(job);
      if (job && purpose === 'run') freeSlots--;
    }
  }
  return unmet;
}

/** One that a node has fetched meanwhile is left to it, or the next of its conversation would begin beside it. */
async function discard({ pool, wake }: Claimant, ended: Candidate[]): Promise<void> {
  await pool.query(DISCARD, [ended.map(({ position }) => jobIdOf(position))]);
  wake();
}

async function claimOne(
  claimant: Claimant,
  candidate: Candidate,
  tenantLimit: number | undefined,
): Promise<Job | undefined> {
  const { pool, boss, leases, nodes, wake } = claimant;
  const { position, id, tenant, conversation_id } = candidate;
  const purpose = candidate.purpose === 'run' ? 'run' : 'settle';
  const askedAt = performance.now();
  const taken = await inTransaction(pool, async (client) => {
    if (tenantLimit !== undefined)
      await client.query('select pg_advisory_xact_lock(9, hashtext($1))', [tenant]);
    const [job] = await boss.fetch(QUEUE, {
      db: through(client),
      minPriority: position,
      maxPriority: position,
      includeMetadata: true,
      ...(tenantLimit !== undefined && { groupConcurrency: tenantLimit }),
    });
    if (!job) return undefined;
    // Waits out a write that the last holder began while its lease still held.
    if (job.retryCount > 0)
      await client.query('select from executions where position = $1 for share', [position]);
    return { job, ...(purpose === 'run' && (await nodes.place(client, conversation_id))) };
  });
  if (!taken) return undefined;
  const { job, isWarm = false, hasMoved } = taken;
  if (hasMoved) wake();

  const attempt: JobAttempt = { id: job.id, retryCount: job.retryCount };
  const hasLapsed = job.retryCount > 0 && !(job.output && 'providers' in job.output);
  const end = (settling: Promise<unknown>): Promise<void> => {
    leases.drop(attempt);
    return settling.then(wake);
  };
  return {
    execution: { tenant: unescaped(tenant), id: unescaped(id), conversationId: unescaped(conversation_id) },
    lease: leaseOf(attempt),
    purpose,
    isWarm,
    lapsedLease: hasLapsed ? leaseOf({ ...attempt, retryCount: job.retryCount - 1 }) : undefined,
    lost: leases.keep(attempt, askedAt),
    finish: () => end(boss.deleteJob(QUEUE, attempt)),
    release: (parked) =>
      end(inTransaction(pool, (client) => giveBack(boss, client, { attempt, position }, parked))),
    abandon: () => leases.drop(attempt),
  };
}

async function inTransaction<Result>(
  pool: pg.Pool,
  work: (client: pg.PoolClient) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  try {
    await client.query('begin');
    const result = await work(client);
    await client.query('commit');
    client.release();
    return result;
  } catch (error) {
    client.release(true);
    throw error;
  }
}
