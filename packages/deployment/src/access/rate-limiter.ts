import { ProtocolError } from '@harness-runtime/protocol';

const MINUTE_MS = 60_000;

/** A bucket for each tenant, which holds a minute's requests and refills evenly. */
export class RateLimiter {
  /** Least recently used first. */
  readonly #buckets = new Map<string, { left: number; at: number }>();

  /** Throws RATE_LIMITED, with the wait after which one request fits. A refused request costs nothing. */
  take(tenant: string, perMinute: number): void {
    const now = performance.now();
    this.#forgetFull(now);
    const { left, at } = this.#buckets.get(tenant) ?? { left: perMinute, at: now };
    const available = Math.min(perMinute, left + ((now - at) * perMinute) / MINUTE_MS);
    if (available < 1) throw tooMany(perMinute, Math.ceil(((1 - available) * 60) / perMinute));
    this.#buckets.delete(tenant);
    this.#buckets.set(tenant, { left: available - 1, at: now });
  }

  #forgetFull(now: number): void {
    for (const [tenant, { at }] of this.#buckets) {
      if (now - at < MINUTE_MS) return;
      this.#buckets.delete(tenant);
    }
  }
}

function tooMany(value: number, retryAfterSeconds: number): ProtocolError {
  return new ProtocolError(
    'RATE_LIMITED',
    `This tenant has reached its limit requestsPerMinute of ${value}. Try again in ${retryAfterSeconds} s.`,
    { details: { limit: 'requestsPerMinute', value, retryAfterSeconds } },
  );
}
