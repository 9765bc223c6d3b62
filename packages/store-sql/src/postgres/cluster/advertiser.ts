import type { WorkQueue } from './queue/work-queue.ts';
import type { ClusterReadiness } from './readiness.ts';

/** Keeps the other nodes told of what this worker can run, and whether it has room. */
export class Advertiser {
  /** Those that were ready here at the last advert. */
  providers: readonly string[] = [];
  readonly #queue: WorkQueue;
  readonly #readiness: ClusterReadiness;
  readonly #freeSlots: () => number;
  #hadRoom: boolean | undefined;
  #next: Promise<void> | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(queue: WorkQueue, readiness: ClusterReadiness, freeSlots: () => number) {
    this.#queue = queue;
    this.#readiness = readiness;
    this.#freeSlots = freeSlots;
  }

  /** One at a time, so that an older advert never replaces a newer. Callers share the one that has not begun. */
  advertise(): Promise<void> {
    if (this.#next) return this.#next;
    this.#next = this.#last.then(() => {
      this.#next = undefined;
      return this.#send();
    });
    this.#last = this.#next.catch(() => {});
    return this.#next;
  }

  /** The others leave a conversation to its warm worker only while that one has room. */
  async advertiseIfRoomChanged(): Promise<void> {
    await this.#last;
    if (this.#hadRoom !== this.#freeSlots() > 0) await this.advertise();
  }

  async #send(): Promise<void> {
    const { probes, ready } = await this.#readiness.known();
    const freeSlots = this.#freeSlots();
    const hasChanged = this.#hadRoom !== freeSlots > 0 || ready.join() !== this.providers.join();
    this.providers = ready;
    await this.#queue.advertise({ probes, providers: ready, freeSlots });
    this.#hadRoom = freeSlots > 0;
    if (hasChanged) this.#queue.wake();
  }
}
