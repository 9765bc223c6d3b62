/** Counts working time, which stands still in the queue and while the execution waits for a person. */
export class WorkClock {
  #workedMs = 0;
  #runningSince: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** For time that an earlier server counted. */
  add(ms: number): void {
    this.#workedMs += ms;
  }

  run(limitMs: number | undefined, onExpiry: () => void): void {
    if (limitMs === undefined || this.#runningSince !== undefined) return;
    this.#runningSince = performance.now();
    this.#timer = setTimeout(onExpiry, Math.max(0, limitMs - this.#workedMs));
  }

  pause(): void {
    if (this.#runningSince === undefined) return;
    clearTimeout(this.#timer);
    this.#workedMs += performance.now() - this.#runningSince;
    this.#runningSince = undefined;
  }
}
