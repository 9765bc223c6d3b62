import { FairScheduler, type QueueEntry } from '@harness-runtime/util/internal';
import type { Quotas } from '../ports/deployment.ts';
import type { RuntimeLimits } from '../requests/limits.ts';
import { assertQueueHasRoom, spareSlots } from '../requests/queue-limits.ts';

type Limits = Pick<RuntimeLimits, 'concurrency' | 'maxQueued'>;

/** Shares the runtime's slots among tenants. Each conversation is a lane, so its executions run in order. */
export class Scheduler extends FairScheduler {
  readonly #limits: Limits;
  readonly #quotas: Quotas | undefined;

  constructor(limits: Limits, quotas?: Quotas) {
    super({
      concurrency: limits.concurrency,
      concurrencyOf: (tenant) => quotas?.limitsOf(tenant).concurrency,
      spareSlotsOf: (tenant) => spareSlots(limits, tenant),
    });
    this.#limits = limits;
    this.#quotas = quotas;
    quotas?.onChange(() => this.giveSlots());
  }

  /** An entry for new work, with a slot asked for. Throws RATE_LIMITED if it would wait in a full queue. */
  admit(tenant: string, conversationId: string): QueueEntry {
    const backlog = this.backlogFor(tenant, conversationId);
    if (backlog) assertQueueHasRoom(backlog, this.#limits, this.#quotas?.limitsOf(tenant).maxQueued);
    const entry = this.enter(tenant, conversationId);
    void entry.acquire();
    return entry;
  }
}
