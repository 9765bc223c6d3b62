import type pg from 'pg';
import type { JobAttempt, PgBoss } from 'pg-boss';
import { HELD_LEASES, QUEUE } from './job-table.ts';
import { LEASE_SECONDS, through } from './jobs.ts';

const RENEW_EVERY_MS = 2000;

interface KeptLease {
  attempt: JobAttempt;
  lost: AbortController;
  /** Fires no later than the database lets the lease lapse, even if it cannot be asked. */
  timer: NodeJS.Timeout;
  lapsesAt: number;
}

/** A lease is one attempt at a job. */
export function leaseOf({ id, retryCount }: JobAttempt): string {
  return `${id}:${retryCount}`;
}

/** Those that the database still honours. One lapses on time, whether or not any node has noticed. */
export async function heldLeases(client: pg.ClientBase, leases: string[]): Promise<Set<string>> {
  const ids = leases.flatMap((lease) => /^([0-9a-f-]{36}):/.exec(lease)?.[1] ?? []);
  const { rows } = await client.query<JobAttempt>({
    name: 'held-leases',
    text: HELD_LEASES,
    values: [ids],
  });
  return new Set(rows.map(leaseOf));
}

/** Renews this node's leases, all in one statement. */
export class Leases {
  readonly #boss: PgBoss;
  readonly #pool: pg.Pool;
  readonly #onError: (error: unknown) => void;
  readonly #held = new Map<string, KeptLease>();
  readonly #timer = setInterval(() => this.#renew(), RENEW_EVERY_MS).unref();

  /** `pool` is for renewals alone, so that nothing else can delay one. */
  constructor(boss: PgBoss, pool: pg.Pool, onError: (error: unknown) => void) {
    this.#pool = pool;
    this.#boss = boss;
    this.#onError = onError;
  }

  /** `askedAt` is the `performance.now()` before the job was fetched. The signal aborts if the lease is lost. */
  keep(attempt: JobAttempt, askedAt: number): AbortSignal {
    // The job was taken back from this very node, and a renewal cannot tell two attempts at one job apart.
    for (const held of this.#held.values()) if (held.attempt.id === attempt.id) this.#lose(held.attempt);
    const lost = new AbortController();
    this.#held.set(leaseOf(attempt), { attempt, lost, ...this.#expiryFrom(attempt, askedAt) });
    return lost.signal;
  }

  drop(attempt: JobAttempt): void {
    clearTimeout(this.#held.get(leaseOf(attempt))?.timer);
    this.#held.delete(leaseOf(attempt));
  }

  close(): void {
    clearInterval(this.#timer);
    for (const { attempt } of this.#held.values()) this.#lose(attempt);
  }

  #expiryFrom(attempt: JobAttempt, askedAt: number): Pick<KeptLease, 'timer' | 'lapsesAt'> {
    const lapsesAt = askedAt + LEASE_SECONDS * 1000;
    return { lapsesAt, timer: setTimeout(() => this.#lose(attempt), lapsesAt - performance.now()).unref() };
  }

  #lose(attempt: JobAttempt): void {
    const held = this.#held.get(leaseOf(attempt));
    this.drop(attempt);
    held?.lost.abort();
  }

  async #renew(): Promise<void> {
    const askedAt = performance.now();
    // pg-boss would renew a lapsed lease that nobody has taken back yet, as after this process was frozen.
    for (const { attempt, lapsesAt } of this.#held.values()) if (lapsesAt <= askedAt) this.#lose(attempt);
    const attempts = [...this.#held.values()].map(({ attempt }) => attempt);
    if (attempts.length === 0) return;
    const renewed = await this.#boss.touch(QUEUE, attempts, { db: through(this.#pool) }).catch(this.#onError);
    if (!renewed) return;
    const ids = new Set(renewed.settled);
    for (const attempt of attempts) {
      const held = this.#held.get(leaseOf(attempt));
      if (!ids.has(attempt.id)) this.#lose(attempt);
      else if (held && held.lapsesAt < askedAt + LEASE_SECONDS * 1000) {
        clearTimeout(held.timer);
        Object.assign(held, this.#expiryFrom(attempt, askedAt));
      }
    }
  }
}
