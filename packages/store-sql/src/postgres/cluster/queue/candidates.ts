import type pg from 'pg';
import { CANDIDATES, MOST_AT_ONCE } from './job-table.ts';
import type { Offer } from './work-queue.ts';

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
