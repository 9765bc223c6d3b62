import { ProtocolError } from '@harness-runtime/protocol';

/** One execution's place in the order of its conversation. */
export interface Ticket {
  /** Resolves when the execution is first in its conversation and holds a slot. */
  acquire(): Promise<void>;
  /** Gives the slot back and keeps the place. The next `acquire` goes ahead of work that has not begun. */
  stepAside(): void;
  leave(): void;
  /** Whether another execution waits only for a slot. */
  isSlotWanted(): boolean;
}

interface Place {
  wanted?: PromiseWithResolvers<void> | undefined;
  hasBegun: boolean;
}

/** Runs the executions of one conversation in order, and conversations side by side up to a limit. */
export class Scheduler {
  readonly #lanes = new Map<string, Set<Place>>();
  readonly #waiting = new Set<Place>();
  /** Those of `#waiting` that are first in their lane, and so lack only a slot. */
  readonly #resuming = new Set<Place>();
  readonly #ready = new Set<Place>();
  readonly #holding = new Set<Place>();
  readonly #concurrency: number;
  readonly #maxQueued: number;

  constructor({ concurrency, maxQueued }: { concurrency: number; maxQueued: number }) {
    this.#concurrency = concurrency;
    this.#maxQueued = maxQueued;
  }

  /** A place for new work, with a slot asked for. Throws RATE_LIMITED if it would wait in a full queue. */
  admit(conversationId: string): Ticket {
    const mustWait = this.#lanes.has(conversationId) || this.#holding.size >= this.#concurrency;
    if (mustWait && this.#waiting.size >= this.#maxQueued) {
      throw new ProtocolError(
        'RATE_LIMITED',
        `The queue is full: its limit maxQueued is ${this.#maxQueued}. Try again shortly.`,
        {
          details: { limit: 'maxQueued', value: this.#maxQueued },
        },
      );
    }
    const ticket = this.enter(conversationId);
    void ticket.acquire();
    return ticket;
  }

  /** A place for work that was accepted before, however long the queue is. */
  enter(conversationId: string): Ticket {
    const place: Place = { hasBegun: false };
    const lane = this.#lanes.get(conversationId) ?? new Set();
    this.#lanes.set(conversationId, lane.add(place));
    const release = (): void => {
      place.wanted = undefined;
      for (const places of [this.#waiting, this.#resuming, this.#ready, this.#holding]) places.delete(place);
    };
    return {
      acquire: () => {
        if (place.wanted) return place.wanted.promise;
        place.wanted = Promise.withResolvers();
        this.#waiting.add(place);
        this.#advance(lane);
        return place.wanted.promise;
      },
      stepAside: () => {
        release();
        place.hasBegun = true;
        this.#advance(lane);
      },
      isSlotWanted: () => this.#resuming.size + this.#ready.size > 0,
      leave: () => {
        release();
        if (lane.delete(place) && lane.size === 0) this.#lanes.delete(conversationId);
        this.#advance(lane);
      },
    };
  }

  #advance([first]: Set<Place>): void {
    if (first && this.#waiting.has(first)) (first.hasBegun ? this.#resuming : this.#ready).add(first);
    for (const queue of [this.#resuming, this.#ready]) {
      for (const place of queue) {
        if (this.#holding.size >= this.#concurrency) return;
        queue.delete(place);
        this.#waiting.delete(place);
        this.#holding.add(place);
        place.wanted?.resolve();
      }
    }
  }
}
