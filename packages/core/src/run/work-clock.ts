/** Counts down working time, which stands still while the execution waits for a person. */
export class WorkClock {
  readonly #onExpiry: () => void;
  #remainingMs: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #runningSince = 0;

  constructor(limitMs: number | undefined, onExpiry: () => void) {
    this.#remainingMs = limitMs;
    this.#onExpiry = onExpiry;
  }

  run(): void {
    if (this.#remainingMs === undefined || this.#timer) return;
    this.#runningSince = performance.now();
    this.#timer = setTimeout(this.#onExpiry, Math.max(0, this.#remainingMs));
  }

  pause(): void {
    if (this.#remainingMs === undefined || !this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#remainingMs -= performance.now() - this.#runningSince;
  }

  stop(): void {
    this.pause();
    this.#remainingMs = undefined;
  }
}
