import type { Probe } from '@harness-runtime/core';
import type { ExecutionKey, Parked } from '@harness-runtime/core/internal';

/**
 * Shares out the executions of a store that several nodes use. Creating an execution queues it in the same commit. One
 * node at a time holds it, and only once those before it in its conversation have ended. One instance is one node.
 */
export interface WorkQueue {
  /** Takes what this node can act on now. An execution that waits for an answer is offered to nobody. */
  claim(offer: Offer, take: (job: Job) => void): Promise<UnmetDemand>;
  /** Tells every node that there may be something new to claim, or to evict. */
  wake(): void;
  /** Calls the listener after a `wake` on any node, until the returned function is called. A call may be missed. */
  onWake(listener: () => void): () => void;
  /** How many executions have not begun, over all nodes. */
  backlog(tenant: string): Promise<{ all: number; ofTenant: number }>;

  /** Says what this node can run. A worker repeats it every few seconds, or the others take it for dead. */
  advertise(advert: Advert): Promise<void>;
  /** The probes of this provider by other workers that were alive in the last minutes, latest first. */
  probesOf(providerId: string): Promise<Probe[]>;

  /** Resolves once the worker that last ran the conversation has let its harness go, or is dead. */
  evict(conversationId: string): Promise<void>;
  /** Has `close` let go of each conversation that is to be evicted from this node. */
  answerEvictions(close: (conversationId: string) => Promise<void>): Promise<void>;
}

export interface Offer {
  /** Those that are ready here. None on a node that runs no harness. */
  providers: readonly string[];
  freeSlots: number;
  /** How many of the free slots the tenant must leave to others, once it has any at work. */
  spareSlotsOf?(tenant: string): number;
  /** How many executions the tenant may have at work, over all nodes. */
  concurrencyOf(tenant: string): number | undefined;
}

export interface UnmetDemand {
  /** The tenants whose work this node would have taken with more slots, and how many slots each has over all nodes. */
  tenantsWaiting: Map<string, number>;
  /** Those with work that waits for one of their own slots. */
  tenantsAtLimit: Set<string>;
}

export interface Advert {
  probes: Record<string, Probe>;
  providers: readonly string[];
  freeSlots: number;
}

/** An execution that this node has taken from the queue. */
export interface Job {
  execution: ExecutionKey;
  /** Goes with each write. The store refuses the write once the lease has lapsed. */
  lease: string;
  /**
   * `run` takes a slot. `settle` takes none and starts no harness: the execution is being cancelled, an action of it
   * is overdue, or the node that held it is gone.
   */
  purpose: 'run' | 'settle';
  /** Whether this node was the last to run the conversation. If not, a harness that it has kept is out of date. */
  isWarm: boolean;
  /** The lease before this one, if it lapsed. A node releases a job only where no harness has its task. */
  lapsedLease: string | undefined;
  /** Aborts when the lease has lapsed, or could not be renewed in time. */
  lost: AbortSignal;
  /** The execution has ended, so the next of its conversation may begin. */
  finish(): Promise<void>;
  /** Gives it back, still first in its conversation. */
  release(parked: Parked): Promise<void>;
  /** Lets the lease lapse, as if this node had died. */
  abandon(): void;
}
