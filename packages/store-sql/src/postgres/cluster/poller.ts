import { setTimeout as sleep } from 'node:timers/promises';

interface PollerOptions {
  /** The longest wait between two rounds. */
  everyMs: number;
  /** Never rejects. Gives how long to rest before the next round, whatever wakes it meanwhile. */
  round(): Promise<number>;
}

/** Runs a round after each wake-up, and now and then in case one was missed. Rounds never overlap. */
export class Poller {
  readonly #stopped = new AbortController();
  readonly #over: Promise<void>;
  #woken = Promise.withResolvers<void>();

  constructor(options: PollerOptions) {
    this.#over = Promise.resolve().then(() => this.#poll(options));
  }

  wake(): void {
    this.#woken.resolve();
  }

  stop(): Promise<void> {
    this.#stopped.abort();
    this.wake();
    return this.#over;
  }

  async #poll({ everyMs, round }: PollerOptions): Promise<void> {
    const { signal } = this.#stopped;
    while (!signal.aborted) {
      this.#woken = Promise.withResolvers();
      const restMs = await round();
      if (restMs >= 1) await sleep(restMs, undefined, { signal }).catch(() => {});
      const timer = setTimeout(() => this.wake(), everyMs);
      await this.#woken.promise;
      clearTimeout(timer);
    }
  }
}
