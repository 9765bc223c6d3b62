import type { Quotas } from '../ports/deployment.ts';
import type { RuntimeLimits } from '../requests/limits.ts';
import { assertQueueHasRoom, spareSlots } from '../requests/queue-limits.ts';

/** One execution's place in the order of its conversation. */
export interface Ticket {
  /** Resolves when the execution is first in its conversation and holds a slot. */
  acquire(): Promise<void>;
  /** Gives the slot back and keeps the place. The next `acquire` goes ahead of its tenant's work that has not begun. */
  stepAside(): void;
  leave(): void;
  /** Whether another execution would start if this one gave its slot back. */
  isSlotWanted(): boolean;
  /**
   * True if a tenant with fewer slots waits for one that nobody has offered yet. The caller must then give its slot
   * back. So one waiting execution suspends one harness, and not all that are idle.
   */
  offerSlot(): boolean;
}

interface Place {
  wanted?: PromiseWithResolvers<void> | undefined;
  hasBegun: boolean;
}

/** The live work of one tenant. */
interface Share {
  tenant: string;
  places: number;
  waiting: Set<Place>;
  /** Those of `waiting` that are first in their lane, and so lack only a slot. */
  resuming: Set<Place>;
  ready: Set<Place>;
  holding: Set<Place>;
  /** Those of `holding` that are about to give their slots to other tenants. */
  offered: Set<Place>;
}

type Limits = Pick<RuntimeLimits, 'concurrency' | 'maxQueued'>;

/**
 * Runs the executions of one conversation in order, and conversations side by side up to a limit. A free slot goes
 * to the tenant that holds the fewest, and among equals to the one that has waited longest.
 */
export class Scheduler {
  readonly #lanes = new Map<string, Set<Place>>();
  readonly #shares = new Map<string, Share>();
  /** Shares with work that lacks only a slot, least recently served first. */
  readonly #contenders = new Set<Share>();
  readonly #limits: Limits;
  readonly #quotas: Quotas | undefined;
  #running = 0;
  #queued = 0;

  constructor(limits: Limits, quotas?: Quotas) {
    this.#limits = limits;
    this.#quotas = quotas;
    quotas?.onChange(() => this.#giveSlots());
  }

  load(): { running: number; queued: number } {
    return { running: this.#running, queued: this.#queued };
  }

  /** A place for new work, with a slot asked for. Throws RATE_LIMITED if it would wait in a full queue. */
  admit(tenant: string, conversationId: string): Ticket {
    const share = this.#shares.get(tenant);
    const mustWait = this.#lanes.has(conversationId) || this.#isFull() || (share && !this.#mayStart(share));
    if (mustWait) {
      const backlog = { all: this.#queued, ofTenant: share?.waiting.size ?? 0 };
      assertQueueHasRoom(backlog, this.#limits, this.#quotas?.limitsOf(tenant).maxQueued);
    }
    const ticket = this.enter(tenant, conversationId);
    void ticket.acquire();
    return ticket;
  }

  /** A place for work that was accepted before, however long the queue is. */
  enter(tenant: string, conversationId: string): Ticket {
    const place: Place = { hasBegun: false };
    const lane = this.#lanes.get(conversationId) ?? new Set();
    const share = this.#shares.get(tenant) ?? newShare(tenant);
    this.#lanes.set(conversationId, lane.add(place));
    this.#shares.set(tenant, share);
    share.places++;
    return {
      acquire: () => {
        if (place.wanted) return place.wanted.promise;
        place.wanted = Promise.withResolvers();
        share.waiting.add(place);
        this.#queued++;
        this.#advance(share, lane);
        return place.wanted.promise;
      },
      stepAside: () => {
        this.#release(share, place);
        place.hasBegun = true;
        this.#advance(share, lane);
      },
      isSlotWanted: () => [...this.#contenders].some((other) => other === share || this.#hasRoom(other)),
      offerSlot: () => {
        if (this.#slotsOwedBy(share) > 0) share.offered.add(place);
        return share.offered.has(place);
      },
      leave: () => {
        if (!lane.delete(place)) return;
        this.#release(share, place);
        if (lane.size === 0) this.#lanes.delete(conversationId);
        if (--share.places === 0) this.#shares.delete(tenant);
        this.#advance(share, lane);
      },
    };
  }

  /** What the waiting tenants could take before they would hold as many as this one, less what is on its way. */
  #slotsOwedBy(owner: Share): number {
    const kept = owner.holding.size - owner.offered.size;
    let owed = 0;
    for (const { tenant, holding, resuming, ready } of this.#contenders) {
      const most = Math.min(kept, this.#quotas?.limitsOf(tenant).concurrency ?? Infinity);
      owed += Math.max(0, Math.min(resuming.size + ready.size, most - holding.size));
    }
    if (owed > 0) for (const { offered } of this.#shares.values()) owed -= offered.size;
    return owed;
  }

  #release(share: Share, place: Place): void {
    place.wanted = undefined;
    share.offered.delete(place);
    if (share.holding.delete(place)) this.#running--;
    this.#stopWaiting(share, place);
  }

  #stopWaiting(share: Share, place: Place): void {
    if (share.waiting.delete(place)) this.#queued--;
    share.resuming.delete(place);
    share.ready.delete(place);
    if (share.resuming.size + share.ready.size === 0) this.#contenders.delete(share);
  }

  #advance(share: Share, [first]: Set<Place>): void {
    if (first && share.waiting.has(first)) {
      (first.hasBegun ? share.resuming : share.ready).add(first);
      this.#contenders.add(share);
    }
    this.#giveSlots();
  }

  #giveSlots(): void {
    while (!this.#isFull()) {
      const share = this.#neediest();
      const [place] = share?.resuming.size ? share.resuming : (share?.ready ?? []);
      if (!share || !place) return;
      this.#stopWaiting(share, place);
      if (this.#contenders.delete(share)) this.#contenders.add(share);
      share.holding.add(place);
      this.#running++;
      place.wanted?.resolve();
    }
  }

  #neediest(): Share | undefined {
    let neediest: Share | undefined;
    for (const share of this.#contenders) {
      if (share.holding.size < (neediest?.holding.size ?? Infinity) && this.#mayStart(share))
        neediest = share;
    }
    return neediest;
  }

  #isFull(): boolean {
    return this.#running >= this.#limits.concurrency;
  }

  #mayStart(share: Share): boolean {
    const spare = share.holding.size > 0 ? spareSlots(this.#limits, share.tenant) : 0;
    return this.#running + spare < this.#limits.concurrency && this.#hasRoom(share);
  }

  #hasRoom({ tenant, holding }: Share): boolean {
    return holding.size < (this.#quotas?.limitsOf(tenant).concurrency ?? Infinity);
  }
}

function newShare(tenant: string): Share {
  return {
    tenant,
    places: 0,
    waiting: new Set(),
    resuming: new Set(),
    ready: new Set(),
    holding: new Set(),
    offered: new Set(),
  };
}
