import type { Fail } from './script.ts';

const MAX_PLACES = 1000;

/** The only state of the server: how many calls in a row have failed at each place in a script. */
export class FailureCounts {
  readonly #counts = new Map<string, number>();

  /** The fault that this call meets. Once a call gets past them all, the script can be played afresh. */
  take(place: string, faults: Fail[]): Fail | undefined {
    const failed = this.#counts.get(place) ?? 0;
    this.#counts.delete(place);
    let total = 0;
    for (const fault of faults) {
      total += fault.times ?? Number.POSITIVE_INFINITY;
      if (failed >= total) continue;
      this.#counts.set(place, failed + 1);
      const [oldest] = this.#counts.keys();
      if (oldest && this.#counts.size > MAX_PLACES) this.#counts.delete(oldest);
      return fault;
    }
    return undefined;
  }
}
