import type { Claim, Offer, UnmetDemand } from '@harness-runtime/core/internal';
import type pg from 'pg';
import type { JobAttempt, PgBoss } from 'pg-boss';
import { unescaped } from '../../tables.ts';
import { type Candidate, findCandidates } from './candidates.ts';
import { jobIdOf, QUEUE, through } from './jobs.ts';
import { type Leases, leaseOf } from './leases.ts';
import type { Nodes } from './nodes.ts';
import { giveBack } from './parking.ts';

interface Claimant {
  nodeId: string;
  pool: pg.Pool;
  boss: PgBoss;
  leases: Leases;
  nodes: Nodes;
  wake(): void;
}

/** Hands each claim over as soon as it is made, so that a failure part-way strands none. */
export async function claimWork(
  claimant: Claimant,
  offer: Offer,
  take: (claim: Claim) => void,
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
      const claim = await claimOne(claimant, candidate, limit);
      if (claim) take(claim);
      if (claim && purpose === 'run') freeSlots--;
    }
  }
  return unmet;
}

/** One that a node has fetched meanwhile is left to it, or the next of its conversation would begin beside it. */
async function discard({ pool, wake }: Claimant, ended: Candidate[]): Promise<void> {
  await pool.query(`delete from pgboss.job where name = $1 and id = any($2::uuid[]) and state < 'active'`, [
    QUEUE,
    ended.map(({ position }) => jobIdOf(position)),
  ]);
  wake();
}

async function claimOne(
  claimant: Claimant,
  candidate: Candidate,
  tenantLimit: number | undefined,
): Promise<Claim | undefined> {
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
  const end = (settling: Promise<unknown>): Promise<void> => {
    leases.drop(attempt);
    return settling.then(wake);
  };
  return {
    execution: { tenant: unescaped(tenant), id: unescaped(id), conversationId: unescaped(conversation_id) },
    lease: leaseOf(attempt),
    purpose,
    isWarm,
    lastHold: job.output && 'providers' in job.output ? 'released' : job.retryCount > 0 ? 'lapsed' : 'none',
    lost: leases.keep(attempt, askedAt),
    finish: () => end(boss.deleteJob(QUEUE, attempt)),
    release: (handover) =>
      end(inTransaction(pool, (client) => giveBack(boss, client, { attempt, position }, handover))),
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
