import type { Clock } from './clock.ts';
import { MAX_SHORT_STEP_MS } from './cost.ts';

/** How long after a long step the stalls of the event loop are put down to it. */
const WATCH_MS = 250;
const TICK_MS = 2;
/** A stall may have another cause, so a tenant never pays more than this many times what its sizes suggest. */
const MAX_FACTOR = 8;

/**
 * Charges one tenant for its long steps. Their sizes tell what they cost at least. Collecting their garbage, fresh
 * memory and busy processors can make it several times that, so the stalls that follow them are timed.
 */
export class LongSteps {
  readonly #clock: Clock;
  readonly #charge: (costMs: number) => void;
  readonly #onStall: (stalledMs: number) => void;
  /** Since the watch began. */
  #sums = { reckonedMs: 0, stalledMs: 0, chargedMs: 0 };
  #watchedUntil: number | undefined;

  constructor(clock: Clock, charge: (costMs: number) => void, onStall: (stalledMs: number) => void) {
    this.#onStall = onStall;
    this.#clock = clock;
    this.#charge = charge;
  }

  add(reckonedMs: number): void {
    if (this.#watchedUntil === undefined) this.#watch();
    this.#watchedUntil = this.#clock.now() + WATCH_MS;
    this.#sums.reckonedMs += reckonedMs - MAX_SHORT_STEP_MS;
    this.#settle();
  }

  /** The most that the steps so far may yet be charged, and when that will be known. */
  outstanding(): { atMostMs: number; knownAt: number } {
    const { reckonedMs, chargedMs } = this.#sums;
    return { atMostMs: MAX_FACTOR * reckonedMs - chargedMs, knownAt: this.#watchedUntil ?? 0 };
  }

  #watch(): void {
    const dueAt = this.#clock.now() + TICK_MS;
    this.#clock.after(TICK_MS, () => {
      const now = this.#clock.now();
      const stalledMs = Math.max(0, now - dueAt - MAX_SHORT_STEP_MS);
      if (stalledMs > 0) this.#onStall(stalledMs);
      this.#sums.stalledMs += stalledMs;
      this.#settle();
      if (now < (this.#watchedUntil ?? 0)) return this.#watch();
      this.#watchedUntil = undefined;
      this.#sums = { reckonedMs: 0, stalledMs: 0, chargedMs: 0 };
    });
  }

  #settle(): void {
    const { reckonedMs, stalledMs, chargedMs } = this.#sums;
    this.#sums.chargedMs = Math.min(Math.max(stalledMs, reckonedMs), MAX_FACTOR * reckonedMs);
    if (this.#sums.chargedMs > chargedMs) this.#charge(this.#sums.chargedMs - chargedMs);
  }
}
