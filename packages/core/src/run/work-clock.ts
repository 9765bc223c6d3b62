import { limitExceeded } from '../errors.ts';
import type { Progress } from '../log/progress.ts';

/** Counts working time, which stands still in the queue and while the execution waits for a person. */
export class WorkClock {
  readonly #progress: Progress;
  #runningSince: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(progress: Progress) {
    this.#progress = progress;
  }

  run(limitMs: number | undefined, onExpiry: (error: Error) => void): void {
    if (limitMs === undefined || this.#runningSince !== undefined) return;
    this.#runningSince = performance.now();
    this.#timer = setTimeout(
      () => onExpiry(limitExceeded('timeoutMs', limitMs, 'Raise config.limits.timeoutMs, or ask for less.')),
      Math.max(0, limitMs - this.#progress.workedMs),
    );
  }

  pause(): void {
    if (this.#runningSince === undefined) return;
    clearTimeout(this.#timer);
    this.#progress.workedMs += performance.now() - this.#runningSince;
    this.#runningSince = undefined;
  }
}
