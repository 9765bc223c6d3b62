import {
  assertQueueHasRoom,
  type Dispatcher,
  LogReader,
  type Services,
  SYSTEM_TENANT,
  shuttingDown,
  spareSlots,
} from '@harness-runtime/core/internal';
import { Advertiser } from './advertiser.ts';
import type { Demand } from './lease.ts';
import { withPatientReads } from './patient-store.ts';
import { Poller } from './poller.ts';
import type { Job, UnmetDemand, WorkQueue } from './queue/work-queue.ts';
import { ClusterReadiness } from './readiness.ts';
import { runJob } from './run-job.ts';

const POLL_MS = 1000;
const ADVERTISE_MS = 3000;
/** A node that found nothing rests this many times as long as it looked, so idle nodes cannot swamp the database. */
const REST_FACTOR = 4;

/** For a store that nodes share. Every node queues work and settles what dead workers left, and workers also run it. */
export class ClusterDispatcher implements Dispatcher {
  readonly recovered = Promise.resolve();
  readonly #services: Services;
  readonly #queue: WorkQueue;
  readonly #readiness: ClusterReadiness;
  readonly #advertiser: Advertiser | undefined;
  readonly #claiming = new Poller({ everyMs: POLL_MS, round: () => this.#claim() });
  readonly #evicting = new Poller({ everyMs: POLL_MS, round: () => this.#answerEvictions() });
  readonly #reporting = new Poller({ everyMs: ADVERTISE_MS, round: () => this.#report() });
  /** The latest of each conversation. It waits for the one before, which may have lost its lease and not yet stopped. */
  readonly #jobs = new Map<string, Promise<void>>();
  /** Submissions that the store does not count yet, with their tenants. */
  readonly #creations = new Map<Promise<unknown>, string>();
  readonly #stopListening: () => void;
  /** The jobs that hold a slot, and those of them that are about to give it to another tenant. */
  readonly #holding = new Set<Job>();
  readonly #offered = new Set<Job>();
  #queued = 0;
  #unmet: UnmetDemand = { tenantsWaiting: new Map(), tenantsAtLimit: new Set() };
  #isReady: boolean;

  constructor(services: Services, queue: WorkQueue, isWorker: boolean) {
    const store = withPatientReads(services.store, services.interrupted);
    this.#services = { ...services, store, reader: new LogReader(store) };
    this.#readiness = new ClusterReadiness(services, queue);
    this.#queue = queue;
    this.#isReady = !isWorker;
    if (isWorker) this.#advertiser = new Advertiser(queue, this.#readiness, () => this.#openSlots());
    this.#stopListening = queue.onWake(() => {
      if (!isWorker) return;
      this.#claiming.wake();
      this.#evicting.wake();
    });
    services.quotas?.onChange(() => this.#claiming.wake());
    services.draining.addEventListener('abort', () => this.#reporting.wake());
  }

  submit: Dispatcher['submit'] = async ({ tenant }, _providerId, create) => {
    if (this.#services.draining.aborted) throw shuttingDown();
    const ahead = [...this.#creations.values()];
    const over = this.#admit(tenant, ahead).then(create);
    this.#creations.set(over, tenant);
    try {
      const execution = await over;
      this.#queue.wake();
      return execution;
    } finally {
      this.#creations.delete(over);
    }
  };

  probe: Dispatcher['probe'] = async (wanted, probeHere) =>
    this.#readiness.best(wanted, this.#advertiser && (await probeHere()));

  status(): ReturnType<Dispatcher['status']> {
    return { isReady: this.#isReady, running: this.#holding.size, queued: this.#queued };
  }

  async idle(): Promise<void> {
    await Promise.allSettled([this.#claiming.stop(), ...this.#creations.keys()]);
    await Promise.all(this.#jobs.values());
  }

  async close(): Promise<void> {
    this.#stopListening();
    await Promise.all([this.#evicting.stop(), this.#reporting.stop()]);
  }

  /** Every execution passes through the queue, so it always has room for one. */
  async #admit(tenant: string, ahead: string[]): Promise<void> {
    const { limits, quotas } = this.#services;
    const backlog = await this.#queue.backlog(tenant);
    const ofTenant = backlog.ofTenant + ahead.filter((each) => each === tenant).length;
    const all = backlog.all + ahead.length;
    const own = ofTenant > 0 ? quotas?.limitsOf(tenant).maxQueued : undefined;
    if (all > 0) assertQueueHasRoom({ all, ofTenant }, limits, own);
  }

  #freeSlots(): number {
    const { limits, storage } = this.#services;
    const takesWork = this.#advertiser && !this.#services.draining.aborted && !storage?.isDiskFull();
    return takesWork ? limits.concurrency - this.#holding.size : 0;
  }

  /** The free slots that any tenant may take. */
  #openSlots(): number {
    return Math.max(0, this.#freeSlots() - spareSlots(this.#services.limits));
  }

  async #claim(): Promise<number> {
    if (this.#services.draining.aborted) return 0;
    const began = performance.now();
    let hasTaken = false;
    await this.#logged('could not look for work', async () => {
      const offer = {
        providers: this.#advertiser?.providers ?? [],
        freeSlots: this.#freeSlots(),
        spareSlotsOf: (tenant: string) => spareSlots(this.#services.limits, tenant),
        concurrencyOf: (tenant: string) => this.#services.quotas?.limitsOf(tenant).concurrency,
      };
      this.#unmet = await this.#queue.claim(offer, (job) => {
        hasTaken = true;
        this.#start(job);
      });
      await this.#advertiser?.advertiseIfRoomChanged();
    });
    if (hasTaken) this.#claiming.wake();
    return hasTaken ? 0 : Math.min(POLL_MS, REST_FACTOR * (performance.now() - began));
  }

  #start(job: Job): void {
    const { tenant, conversationId } = job.execution;
    if (job.purpose === 'run') this.#holding.add(job);
    const demand: Demand = {
      isSlotWanted: () => this.#unmet.tenantsWaiting.size > 0 || this.#unmet.tenantsAtLimit.has(tenant),
      offerSlot: () => this.#offerSlot(job),
      isReadyOnlyElsewhere: (need) => this.#readiness.isReadyOnlyElsewhere(need),
    };
    const onOver = async (): Promise<void> => {
      this.#holding.delete(job);
      this.#offered.delete(job);
      await this.#advertiser?.advertiseIfRoomChanged().catch(() => {});
    };
    const over = Promise.resolve(this.#jobs.get(conversationId))
      .then(() => runJob(this.#services, job, demand, onOver))
      .finally(() => this.#jobs.get(conversationId) === over && this.#jobs.delete(conversationId));
    this.#jobs.set(conversationId, over);
  }

  /** One slot at a time for each waiting tenant, since the queue does not say how many it wants. */
  #offerSlot(job: Job): boolean {
    if (this.#openSlots() > 0) return false;
    const { tenant } = job.execution;
    const kept = [...this.#holding].filter(
      (each) => each.execution.tenant === tenant && !this.#offered.has(each),
    );
    const owed = [...this.#unmet.tenantsWaiting].filter(
      ([other, slots]) => other !== tenant && slots < kept.length,
    );
    if (owed.length > this.#offered.size) this.#offered.add(job);
    return this.#offered.has(job);
  }

  async #answerEvictions(): Promise<number> {
    const began = performance.now();
    const { sessions } = this.#services;
    if (this.#advertiser)
      await this.#logged('could not look for evictions', () =>
        this.#queue.answerEvictions((id) => sessions.closeIfIdle(id)),
      );
    return Math.min(POLL_MS, REST_FACTOR * (performance.now() - began));
  }

  async #report(): Promise<number> {
    await this.#logged('could not report to the other nodes', async () => {
      const hasProbed = this.#advertiser && this.#readiness.probeInBackground(() => this.#reporting.wake());
      await this.#advertiser?.advertise();
      if (hasProbed) this.#isReady = true;
      this.#queued = (await this.#queue.backlog(SYSTEM_TENANT)).all;
    });
    return 0;
  }

  async #logged(message: string, work: () => Promise<void>): Promise<void> {
    await work().catch((err) => this.#services.logger.error({ err }, message));
  }
}
