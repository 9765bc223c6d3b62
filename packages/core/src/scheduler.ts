export interface Job {
  conversationId: string;
  /** Never rejects. */
  run(): Promise<void>;
}

/** Runs the jobs of one conversation in order, and conversations side by side up to a limit. */
export class Scheduler {
  /** The first job of a lane is running, or its lane is in `#ready`. */
  readonly #lanes = new Map<string, Job[]>();
  readonly #ready = new Set<string>();
  readonly #running = new Set<Promise<void>>();
  readonly #concurrency: number;
  #stopped = false;

  constructor(concurrency: number) {
    this.#concurrency = concurrency;
  }

  add(job: Job): void {
    const lane = this.#lanes.get(job.conversationId);
    if (lane) lane.push(job);
    else {
      this.#lanes.set(job.conversationId, [job]);
      this.#ready.add(job.conversationId);
      this.#fillSlots();
    }
  }

  /** Starts nothing more. Resolves when the running jobs are over. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all(this.#running);
  }

  #fillSlots(): void {
    for (const conversationId of this.#ready) {
      if (this.#stopped || this.#running.size >= this.#concurrency) return;
      this.#ready.delete(conversationId);
      const lane = this.#lanes.get(conversationId) as Job[];
      const running = (lane[0] as Job).run().then(() => {
        this.#running.delete(running);
        lane.shift();
        if (lane.length > 0) this.#ready.add(conversationId);
        else this.#lanes.delete(conversationId);
        this.#fillSlots();
      });
      this.#running.add(running);
    }
  }
}
