import type { Execution } from '@harness-runtime/protocol';
import { shuttingDown } from '../errors.ts';
import type { Dispatcher, RuntimeStatus } from '../ports/dispatcher.ts';
import { SYSTEM_TENANT } from '../ports/store.ts';
import type { Claim, UnmetDemand, WorkQueue } from '../ports/work-queue.ts';
import { assertQueueHasRoom, spareSlots } from '../requests/queue-limits.ts';
import type { ExecutionRun } from '../run/execution-run.ts';
import type { Services } from '../services.ts';
import { settledWithin } from '../util/waiting.ts';
import { Advertiser } from './advertiser.ts';
import { Poller } from './poller.ts';
import { type ClaimContext, runClaim } from './run-claim.ts';

const POLL_MS = 1000;
const ADVERTISE_MS = 3000;
/** A node that found nothing rests this many times as long as it looked, so idle nodes cannot swamp the database. */
const REST_FACTOR = 4;

/** For a store that nodes share. Every node queues work and settles what dead workers left, and workers also run it. */
export class SharedDispatcher implements Dispatcher {
  readonly recovered = Promise.resolve();
  readonly #services: Services;
  readonly #queue: WorkQueue;
  readonly #advertiser: Advertiser | undefined;
  readonly #claiming = new Poller({ everyMs: POLL_MS, round: () => this.#claim() });
  readonly #evicting = new Poller({ everyMs: POLL_MS, round: () => this.#answerEvictions() });
  readonly #reporting = new Poller({ everyMs: ADVERTISE_MS, round: () => this.#report() });
  /** The latest of each conversation. It waits for the one before, which may have lost its lease and not yet stopped. */
  readonly #claims = new Map<string, Promise<void>>();
  readonly #runs = new Set<ExecutionRun>();
  /** Submissions that the store does not count yet, with their tenants. */
  readonly #creations = new Map<Promise<unknown>, string>();
  readonly #stopListening: () => void;
  /** The claims that hold a slot, and those of them that are about to give it to another tenant. */
  readonly #holding = new Set<Claim>();
  readonly #offered = new Set<Claim>();
  #queued = 0;
  #unmet: UnmetDemand = { tenantsWaiting: new Map(), tenantsAtLimit: new Set() };
  #isReady: boolean;
  #draining = false;

  constructor(services: Services, queue: WorkQueue, isWorker: boolean) {
    this.#services = services;
    this.#queue = queue;
    this.#isReady = !isWorker;
    if (isWorker) this.#advertiser = new Advertiser(queue, services.readiness, () => this.#openSlots());
    this.#stopListening = queue.onWake(() => {
      if (!isWorker) return;
      this.#claiming.wake();
      this.#evicting.wake();
    });
    services.quotas?.onChange(() => this.#claiming.wake());
    services.interrupted.addEventListener('abort', () => {
      for (const run of this.#runs) run.interrupt();
    });
  }

  async submit(
    tenant: string,
    _id: string,
    _conversationId: string,
    create: () => Promise<Execution>,
  ): Promise<Execution> {
    if (this.#draining) throw shuttingDown();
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
  }

  async drain(ms: number): Promise<void> {
    this.#draining = true;
    for (const run of this.#runs) run.drain();
    this.#reporting.wake();
    if (ms > 0) await settledWithin(this.#workOver(), ms);
  }

  status(): Omit<RuntimeStatus, 'sessions'> {
    const phase = this.#isReady ? 'ready' : 'starting';
    return { phase: this.#draining ? 'stopping' : phase, running: this.#holding.size, queued: this.#queued };
  }

  async idle(): Promise<void> {
    await this.#workOver();
    this.#stopListening();
    await Promise.all([this.#evicting.stop(), this.#reporting.stop()]);
  }

  async #workOver(): Promise<void> {
    await Promise.allSettled([this.#claiming.stop(), ...this.#creations.keys()]);
    await Promise.all(this.#claims.values());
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
    const takesWork = this.#advertiser && !this.#draining && !storage?.isDiskFull();
    return takesWork ? limits.concurrency - this.#holding.size : 0;
  }

  /** The free slots that any tenant may take. */
  #openSlots(): number {
    return Math.max(0, this.#freeSlots() - spareSlots(this.#services.limits));
  }

  async #claim(): Promise<number> {
    if (this.#draining) return 0;
    const began = performance.now();
    let hasTaken = false;
    await this.#logged('could not look for work', async () => {
      const offer = {
        providers: this.#advertiser?.providers ?? [],
        freeSlots: this.#freeSlots(),
        spareSlotsOf: (tenant: string) => spareSlots(this.#services.limits, tenant),
        concurrencyOf: (tenant: string) => this.#services.quotas?.limitsOf(tenant).concurrency,
      };
      this.#unmet = await this.#queue.claim(offer, (claim) => {
        hasTaken = true;
        this.#start(claim);
      });
      await this.#advertiser?.advertiseIfRoomChanged();
    });
    if (hasTaken) this.#claiming.wake();
    return hasTaken ? 0 : Math.min(POLL_MS, REST_FACTOR * (performance.now() - began));
  }

  #start(claim: Claim): void {
    let started: ExecutionRun | undefined;
    if (claim.purpose === 'run') this.#holding.add(claim);
    const context: ClaimContext = {
      services: this.#services,
      isSlotWanted: () =>
        this.#unmet.tenantsWaiting.size > 0 || this.#unmet.tenantsAtLimit.has(claim.execution.tenant),
      offerSlot: () => this.#offerSlot(claim),
      onRun: (run) => {
        started = run;
        this.#runs.add(run);
        if (this.#draining) run.drain();
      },
      onOver: async () => {
        if (started) this.#runs.delete(started);
        this.#holding.delete(claim);
        this.#offered.delete(claim);
        await this.#advertiser?.advertiseIfRoomChanged().catch(() => {});
      },
    };
    const { conversationId } = claim.execution;
    const over = Promise.resolve(this.#claims.get(conversationId))
      .then(() => runClaim(claim, context))
      .finally(() => this.#claims.get(conversationId) === over && this.#claims.delete(conversationId));
    this.#claims.set(conversationId, over);
  }

  /** One slot at a time for each waiting tenant, since the queue does not say how many it wants. */
  #offerSlot(claim: Claim): boolean {
    if (this.#openSlots() > 0) return false;
    const { tenant } = claim.execution;
    const kept = [...this.#holding].filter(
      (each) => each.execution.tenant === tenant && !this.#offered.has(each),
    );
    const owed = [...this.#unmet.tenantsWaiting].filter(
      ([other, slots]) => other !== tenant && slots < kept.length,
    );
    if (owed.length > this.#offered.size) this.#offered.add(claim);
    return this.#offered.has(claim);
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
      const hasProbed =
        this.#advertiser && this.#services.readiness.probeInBackground(() => this.#reporting.wake());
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
