const AFTER_ERROR_MS = 5000;

/** Work that runs when woken, never twice at once. A wake during a run brings another run, and so does a failure. */
export class Job {
  readonly #work: () => Promise<void>;
  readonly #onError: (error: unknown) => void;
  #running: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isWanted = false;
  #isStopped = false;

  constructor(work: () => Promise<void>, onError: (error: unknown) => void) {
    this.#work = work;
    this.#onError = onError;
  }

  wake(): void {
    if (this.#isStopped) return;
    this.#isWanted = true;
    this.#running ??= this.#run();
  }

  /** Resolves when the run under way is over. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#running;
    clearTimeout(this.#timer);
  }

  async #run(): Promise<void> {
    do {
      this.#isWanted = false;
      clearTimeout(this.#timer);
      await this.#work().catch((error) => {
        this.#onError(error);
        this.#timer = setTimeout(() => this.wake(), AFTER_ERROR_MS).unref();
      });
    } while (this.#isWanted && !this.#isStopped);
    this.#running = undefined;
  }
}
