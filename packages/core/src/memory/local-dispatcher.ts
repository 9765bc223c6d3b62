import { type Execution, type ExecutionState, isTerminalState } from '@harness-runtime/protocol';
import type { QueueEntry } from '@harness-runtime/util/internal';
import { shuttingDown } from '../errors.ts';
import { requireExtent } from '../log/records.ts';
import type { Dispatcher, ExecutionKey } from '../ports/dispatcher.ts';
import type { Crash, Lease, Outcome, Parked } from '../ports/lease.ts';
import { providerIdIn } from '../providers/readiness.ts';
import { saveResumeToken } from '../run/resume-tokens.ts';
import { runExecution } from '../run/run.ts';
import type { Services } from '../services.ts';
import { Scheduler } from './scheduler.ts';

/** For a store that this process has to itself. */
export class LocalDispatcher implements Dispatcher {
  readonly recovered: Promise<void>;
  readonly #services: Services;
  readonly #scheduler: Scheduler;
  /** Creations under way, and executions that have not ended. */
  readonly #work = new Set<Promise<unknown>>();
  /** One for each parked execution. */
  readonly #wakers = new Set<() => void>();
  #isReady = false;

  constructor(services: Services) {
    this.#services = services;
    this.#scheduler = new Scheduler(services.limits, services.quotas);
    this.recovered = this.#recover();
    this.recovered.catch((err) => services.logger.error({ err }, 'could not read the unfinished executions'));
    services.draining.addEventListener('abort', () => {
      for (const wake of this.#wakers) wake();
    });
  }

  submit: Dispatcher['submit'] = async (key, providerId, create) => {
    if (this.#services.draining.aborted) throw shuttingDown();
    const entry = this.#scheduler.admit(key.tenant, key.conversationId);
    const creation: Promise<Execution> = create();
    this.#track(key, entry, async () => {
      const created = await creation.catch(() => undefined);
      if (created?.id === key.id)
        await this.#dispatch(key, entry, { type: 'parked', providerIds: [providerId] }, 'queued');
    });
    return creation;
  };

  probe: Dispatcher['probe'] = (_provider, probeHere) => probeHere();

  status(): ReturnType<Dispatcher['status']> {
    return { isReady: this.#isReady, ...this.#scheduler.load() };
  }

  async idle(): Promise<void> {
    await this.recovered.catch(() => {});
    while (this.#work.size > 0) await Promise.all(this.#work);
  }

  async #recover(): Promise<void> {
    const { store, logger } = this.#services;
    const unfinished = await store.listUnfinished();
    for (const { state, lastSequence, ...key } of unfinished) {
      const entry = this.#scheduler.enter(key.tenant, key.conversationId);
      // What has begun goes ahead of the queue, as it did before the restart.
      if (state !== 'queued') entry.stepAside();
      // Now, and not once its log has been read, so that slots go in the order of submission.
      if (isRunnable(state)) void entry.acquire();
      const lease = this.#lease(key, entry, false, { filesUpTo: Infinity, heardUpTo: lastSequence });
      this.#track(key, entry, async () =>
        this.#dispatch(key, entry, await runExecution(this.#services, key, lease)),
      );
    }
    this.#isReady = true;
    if (unfinished.length > 0) logger.info({ count: unfinished.length }, 'recovering executions');
  }

  #track({ id: executionId }: ExecutionKey, entry: QueueEntry, work: () => Promise<void>): void {
    const over = work()
      .catch((err) =>
        this.#services.logger.error({ err, executionId }, 'could not record the end of an execution'),
      )
      .finally(() => {
        entry.leave();
        this.#work.delete(over);
      });
    this.#work.add(over);
  }

  async #dispatch(
    key: ExecutionKey,
    entry: QueueEntry,
    last: Outcome,
    known?: ExecutionState,
  ): Promise<void> {
    const { store, draining } = this.#services;
    for (let outcome = last, state = known; outcome.type === 'parked'; state = undefined) {
      const hasSlot = !draining.aborted && (await this.#wait(key, entry, outcome, state));
      if (draining.aborted && store.persistent) return;
      outcome = await runExecution(this.#services, key, this.#lease(key, entry, hasSlot));
      if (hasSlot && outcome.type === 'parked') entry.stepAside();
    }
  }

  /** Resolves true with a slot, and false when there is something to do without one: a cancel, a timeout or a stop. */
  async #wait(
    key: ExecutionKey,
    entry: QueueEntry,
    parked: Parked,
    known?: ExecutionState,
  ): Promise<boolean> {
    const { store, providers } = this.#services;
    const providerId = providerIdIn(parked.providerIds[0] ?? '');
    const hasProvider = providers.find(providerId) !== undefined;
    const { promise: woken, resolve } = Promise.withResolvers<boolean>();
    const wake = (): void => resolve(false);
    let isWaiting = true;
    const react = ({ state }: { state: ExecutionState }): void => {
      if (state === 'cancelling' || isTerminalState(state)) wake();
      else if (isWaiting && hasProvider && isRunnable(state)) void entry.acquire().then(() => resolve(true));
    };
    const look = (): void => void requireExtent(store, key.tenant, key.id).then(react, wake);
    const unsubscribe = store.subscribe(key.id, look);
    const timer = parked.dueInMs === undefined ? undefined : setTimeout(wake, parked.dueInMs);
    this.#wakers.add(wake);
    if (known) react({ state: known });
    else look();
    if (!hasProvider) void this.#reportMissing(key, entry, providerId);
    const hasSlot = await woken;
    isWaiting = false;
    unsubscribe();
    clearTimeout(timer);
    this.#wakers.delete(wake);
    return hasSlot;
  }

  /** One start with the wrong config must not fail the backlog. */
  async #reportMissing({ tenant, id }: ExecutionKey, entry: QueueEntry, providerId: string): Promise<void> {
    const { store, logger } = this.#services;
    const message = `The provider ${providerId} is missing from this server's config, or did not load. The execution waits for a start that has it, or for a cancel.`;
    logger.error({ executionId: id, providerId }, message);
    entry.stepAside();
    const notice = { type: 'notice', data: { code: 'PROVIDER_MISSING', message } } as const;
    await store.append(tenant, id, [notice]).catch(() => {});
  }

  #lease(
    { tenant, conversationId }: ExecutionKey,
    entry: QueueEntry,
    hasSlot: boolean,
    crash?: Crash,
  ): Lease {
    const nothing = async (): Promise<void> => {};
    return {
      hasSlot,
      crash,
      lost: new AbortController().signal,
      isSlotWanted: entry.isSlotWanted,
      offerSlot: entry.offerSlot,
      isReadyOnlyElsewhere: async () => false,
      checkOut: nothing,
      save: nothing,
      reopen: nothing,
      noteHeard: nothing,
      saveResumeToken: (providerId, token) =>
        saveResumeToken(this.#services.store, { tenant, conversationId, providerId }, token),
    };
  }
}

function isRunnable(state: ExecutionState): boolean {
  return state === 'queued' || state === 'starting' || state === 'running';
}
