import type { Store } from '@harness-runtime/core';
import type { DocumentOf } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';

const MINUTE_MS = 60_000;
/** A node draws this share of a minute's requests in one commit, which is also how far it can be off. */
const SHARE_PER_DRAW = 0.01;

/** Throws RATE_LIMITED, with the wait after which one request fits. A refused request costs nothing. */
type TakeRequest = (tenant: string, perMinute: number) => void | Promise<void>;

type Bucket = DocumentOf<typeof COLLECTIONS.rateBuckets>;

/** What a node has drawn from a shared bucket and not yet used. */
interface Reserve extends Bucket {
  perMinute: number;
  /** The bucket is known to have no whole request before then. */
  emptyUntil: number;
  drawing?: Promise<void> | undefined;
}

/** One bucket for each tenant. It is in the store only when nodes share that, so a full disk refuses no read. */
export function createRateLimiter(store: Store): TakeRequest {
  return store.cluster ? fromStore(store) : fromMemory();
}

function fromMemory(): TakeRequest {
  const buckets = new Map<string, Bucket>();
  return (tenant, perMinute) => {
    const now = performance.now();
    const { left, at } = refilled(buckets.get(tenant), perMinute, now);
    if (left < 1) throw tooMany(perMinute, msUntilOne(left, perMinute));
    keep(buckets, tenant, { left: left - 1, at });
  };
}

function fromStore(store: Store): TakeRequest {
  const buckets = recordsOf(store, COLLECTIONS.rateBuckets);
  const reserves = new Map<string, Reserve>();

  async function draw(tenant: string, reserve: Reserve): Promise<void> {
    const { perMinute } = reserve;
    let [drawn, waitMs] = [0, 0];
    await buckets.update(tenant, (bucket) => {
      const { left, at } = refilled(bucket, perMinute, Date.now());
      drawn = Math.min(Math.floor(left), Math.ceil(perMinute * SHARE_PER_DRAW));
      waitMs = msUntilOne(left - drawn, perMinute);
      return drawn > 0 ? { left: left - drawn, at } : bucket;
    });
    reserve.left += drawn;
    reserve.emptyUntil = waitMs > 0 ? performance.now() + waitMs : 0;
  }

  return async (tenant, perMinute) => {
    const at = performance.now();
    const held = reserves.get(tenant);
    const reserve = held?.perMinute === perMinute ? held : { perMinute, left: 0, at, emptyUntil: 0 };
    keep(reserves, tenant, Object.assign(reserve, { at }));
    while (reserve.left < 1) {
      if (at < reserve.emptyUntil) throw tooMany(perMinute, reserve.emptyUntil - performance.now());
      reserve.drawing ??= draw(tenant, reserve).finally(() => {
        reserve.drawing = undefined;
      });
      await reserve.drawing;
    }
    reserve.left -= 1;
  };
}

/** Its time never goes back, so nodes whose clocks differ do not refill it twice for one period. */
function refilled(bucket: Bucket | undefined, perMinute: number, now: number): Bucket {
  if (!bucket) return { left: perMinute, at: now };
  const at = Math.max(bucket.at, now);
  return { left: Math.min(perMinute, bucket.left + ((at - bucket.at) * perMinute) / MINUTE_MS), at };
}

function msUntilOne(left: number, perMinute: number): number {
  return ((1 - left) * MINUTE_MS) / perMinute;
}

/** Keeps the least recently used first, and forgets those that have had a minute to refill. */
function keep<Kept extends Bucket>(byTenant: Map<string, Kept>, tenant: string, kept: Kept): void {
  byTenant.delete(tenant);
  byTenant.set(tenant, kept);
  for (const [other, { at }] of byTenant) {
    if (kept.at - at < MINUTE_MS) return;
    byTenant.delete(other);
  }
}

function tooMany(value: number, waitMs: number): ProtocolError {
  const retryAfterSeconds = Math.max(1, Math.ceil(waitMs / 1000));
  return new ProtocolError(
    'RATE_LIMITED',
    `This tenant has reached its limit requestsPerMinute of ${value}. Try again in ${retryAfterSeconds} s.`,
    { details: { limit: 'requestsPerMinute', value, retryAfterSeconds } },
  );
}
