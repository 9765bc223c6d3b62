/** The position of one piece of work in its lane. */
export interface QueueEntry {
  /** Resolves when the work is first in its lane and holds a slot. */
  acquire(): Promise<void>;
  /** Gives the slot back and keeps the position. The next `acquire` goes ahead of its tenant's work that has not begun. */
  stepAside(): void;
  leave(): void;
  /** Whether other work would start if this one gave its slot back. */
  isSlotWanted(): boolean;
  /**
   * True if a tenant with fewer slots waits for one that nobody has offered yet. The caller must then give its slot
   * back. So one waiting piece of work takes one slot back, and not all that could be spared.
   */
  offerSlot(): boolean;
}

interface Waiter {
  wanted?: PromiseWithResolvers<void> | undefined;
  hasBegun: boolean;
}

/** The live work of one tenant. */
interface Share {
  tenant: string;
  waiters: number;
  waiting: Set<Waiter>;
  /** Those of `waiting` that are first in their lane, and so lack only a slot. */
  resuming: Set<Waiter>;
  ready: Set<Waiter>;
  holding: Set<Waiter>;
  /** Those of `holding` that are about to give their slots to other tenants. */
  offered: Set<Waiter>;
}

interface SchedulerOptions {
  concurrency: number;
  /** Asked each time that a slot is given out. */
  concurrencyOf?(tenant: string): number | undefined;
  /** How many free slots the tenant must leave to others, once it holds one. */
  spareSlotsOf?(tenant: string): number;
}

/**
 * Runs the work of one lane in order, and lanes side by side up to a limit. A free slot goes
 * to the tenant that holds the fewest, and among equals to the one that has waited longest.
 */
export class FairScheduler {
  readonly #lanes = new Map<string, Set<Waiter>>();
  readonly #shares = new Map<string, Share>();
  /** Shares with work that lacks only a slot, least recently served first. */
  readonly #contenders = new Set<Share>();
  readonly #options: SchedulerOptions;
  #running = 0;
  #queued = 0;

  constructor(options: SchedulerOptions) {
    this.#options = options;
  }

  load(): { running: number; queued: number } {
    return { running: this.#running, queued: this.#queued };
  }

  /** The queue that new work would join, or nothing if it would start at once. */
  backlogFor(tenant: string, laneId: string): { all: number; ofTenant: number } | undefined {
    const share = this.#shares.get(tenant);
    const mustWait = this.#lanes.has(laneId) || this.#isFull() || (share && !this.#mayStart(share));
    return mustWait ? { all: this.#queued, ofTenant: share?.waiting.size ?? 0 } : undefined;
  }

  enter(tenant: string, laneId: string): QueueEntry {
    const waiter: Waiter = { hasBegun: false };
    const lane = this.#lanes.get(laneId) ?? new Set();
    const share = this.#shares.get(tenant) ?? newShare(tenant);
    this.#lanes.set(laneId, lane.add(waiter));
    this.#shares.set(tenant, share);
    share.waiters++;
    return {
      acquire: () => {
        if (waiter.wanted) return waiter.wanted.promise;
        waiter.wanted = Promise.withResolvers();
        share.waiting.add(waiter);
        this.#queued++;
        this.#advance(share, lane);
        return waiter.wanted.promise;
      },
      stepAside: () => {
        this.#release(share, waiter);
        waiter.hasBegun = true;
        this.#advance(share, lane);
      },
      isSlotWanted: () => [...this.#contenders].some((other) => other === share || this.#hasRoom(other)),
      offerSlot: () => {
        if (this.#slotsOwedBy(share) > 0) share.offered.add(waiter);
        return share.offered.has(waiter);
      },
      leave: () => {
        if (!lane.delete(waiter)) return;
        this.#release(share, waiter);
        if (lane.size === 0) this.#lanes.delete(laneId);
        if (--share.waiters === 0) this.#shares.delete(tenant);
        this.#advance(share, lane);
      },
    };
  }

  /** What the waiting tenants could take before they would hold as many as this one, less what is on its way. */
  #slotsOwedBy(owner: Share): number {
    const kept = owner.holding.size - owner.offered.size;
    let owed = 0;
    for (const { tenant, holding, resuming, ready } of this.#contenders) {
      const most = Math.min(kept, this.#options.concurrencyOf?.(tenant) ?? Infinity);
      owed += Math.max(0, Math.min(resuming.size + ready.size, most - holding.size));
    }
    if (owed > 0) for (const { offered } of this.#shares.values()) owed -= offered.size;
    return owed;
  }

  #release(share: Share, waiter: Waiter): void {
    waiter.wanted = undefined;
    share.offered.delete(waiter);
    if (share.holding.delete(waiter)) this.#running--;
    this.#stopWaiting(share, waiter);
  }

  #stopWaiting(share: Share, waiter: Waiter): void {
    if (share.waiting.delete(waiter)) this.#queued--;
    share.resuming.delete(waiter);
    share.ready.delete(waiter);
    if (share.resuming.size + share.ready.size === 0) this.#contenders.delete(share);
  }

  #advance(share: Share, [first]: Set<Waiter>): void {
    if (first && share.waiting.has(first)) {
      (first.hasBegun ? share.resuming : share.ready).add(first);
      this.#contenders.add(share);
    }
    this.giveSlots();
  }

  /** Call it when a tenant's concurrency has been raised. */
  giveSlots(): void {
    while (!this.#isFull()) {
      const share = this.#neediest();
      const [waiter] = share?.resuming.size ? share.resuming : (share?.ready ?? []);
      if (!share || !waiter) return;
      this.#stopWaiting(share, waiter);
      if (this.#contenders.delete(share)) this.#contenders.add(share);
      share.holding.add(waiter);
      this.#running++;
      waiter.wanted?.resolve();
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
    return this.#running >= this.#options.concurrency;
  }

  #mayStart(share: Share): boolean {
    const spare = share.holding.size > 0 ? (this.#options.spareSlotsOf?.(share.tenant) ?? 0) : 0;
    return this.#running + spare < this.#options.concurrency && this.#hasRoom(share);
  }

  #hasRoom({ tenant, holding }: Share): boolean {
    return holding.size < (this.#options.concurrencyOf?.(tenant) ?? Infinity);
  }
}

function newShare(tenant: string): Share {
  return {
    tenant,
    waiters: 0,
    waiting: new Set(),
    resuming: new Set(),
    ready: new Set(),
    holding: new Set(),
    offered: new Set(),
  };
}
