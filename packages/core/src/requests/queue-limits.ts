import { ProtocolError } from '@harness-runtime/protocol';
import { DEFAULT_TENANT } from '../ports/caller.ts';
import type { RuntimeLimits } from './limits.ts';

// Running work is never pushed out, so one tenant could otherwise keep every other from starting or even queueing.
const SLOTS_FOR_EACH_SPARE = 16;
const PLACES_FOR_EACH_SPARE = 100;

/** How many free slots a tenant must leave to others once it holds one. The operator's own tenant may take them all. */
export function spareSlots({ concurrency }: Pick<RuntimeLimits, 'concurrency'>, tenant?: string): number {
  return tenant === DEFAULT_TENANT ? 0 : Math.floor(concurrency / SLOTS_FOR_EACH_SPARE);
}

/** Throws RATE_LIMITED for a full queue. The server's own still takes a tenant that has little in it. */
export function assertQueueHasRoom(
  backlog: { all: number; ofTenant: number },
  { maxQueued }: Pick<RuntimeLimits, 'maxQueued'>,
  tenantsMaxQueued = Infinity,
): void {
  if (backlog.ofTenant >= tenantsMaxQueued) throw queueIsFull("This tenant's queue", tenantsMaxQueued);
  if (backlog.all >= maxQueued && backlog.ofTenant >= Math.floor(maxQueued / PLACES_FOR_EACH_SPARE))
    throw queueIsFull('The queue', maxQueued);
}

function queueIsFull(name: string, maxQueued: number): ProtocolError {
  return new ProtocolError(
    'RATE_LIMITED',
    `${name} is full: its limit maxQueued is ${maxQueued}. Try again shortly.`,
    { details: { limit: 'maxQueued', value: maxQueued } },
  );
}
