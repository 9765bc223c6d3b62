import type { Execution } from '@harness-runtime/protocol';
import { shuttingDown } from '../errors.ts';
import type { Dispatcher, RuntimeStatus } from '../ports/dispatcher.ts';
import type { UnfinishedExecution } from '../ports/store.ts';
import { ExecutionRun } from '../run/execution-run.ts';
import type { Services } from '../services.ts';
import { settledWithin } from '../util/waiting.ts';
import { Scheduler, type Ticket } from './scheduler.ts';

/** For a store that this process has to itself. */
export class LocalDispatcher implements Dispatcher {
  readonly recovered: Promise<void>;
  readonly #services: Services;
  readonly #scheduler: Scheduler;
  readonly #runs = new Map<ExecutionRun, Promise<void>>();
  readonly #creations = new Set<Promise<unknown>>();
  #hasRecovered = false;
  #draining = false;

  constructor(services: Services) {
    this.#services = services;
    this.#scheduler = new Scheduler(services.limits, services.quotas);
    this.recovered = this.#recover();
    this.recovered.catch((err) => services.logger.error({ err }, 'could not read the unfinished executions'));
    services.interrupted.addEventListener('abort', () => {
      for (const run of this.#runs.keys()) run.interrupt();
    });
  }

  async submit(
    tenant: string,
    id: string,
    conversationId: string,
    create: () => Promise<Execution>,
  ): Promise<Execution> {
    if (this.#draining) throw shuttingDown();
    const ticket = this.#scheduler.admit(tenant, conversationId);
    const creation = create();
    this.#creations.add(creation);
    try {
      const execution = await creation;
      if (execution.id === id)
        this.#start({ tenant, id, conversationId, state: 'queued', lastSequence: 1 }, ticket);
      else ticket.leave();
      return execution;
    } catch (error) {
      ticket.leave();
      throw error;
    } finally {
      this.#creations.delete(creation);
    }
  }

  async drain(ms: number): Promise<void> {
    this.#draining = true;
    for (const run of this.#runs.keys()) run.drain();
    if (ms > 0) await settledWithin(this.idle(), ms);
  }

  status(): Omit<RuntimeStatus, 'sessions'> {
    const phase = this.#hasRecovered ? 'ready' : 'starting';
    return { phase: this.#draining ? 'stopping' : phase, ...this.#scheduler.load() };
  }

  async idle(): Promise<void> {
    await Promise.allSettled([this.recovered, ...this.#creations]);
    while (this.#runs.size > 0) await Promise.all(this.#runs.values());
  }

  async #recover(): Promise<void> {
    const unfinished = await this.#services.store.listUnfinished();
    for (const execution of unfinished) {
      const ticket = this.#scheduler.enter(execution.tenant, execution.conversationId);
      // Now, and not once its log has been read, so that slots go in the order of submission.
      if (execution.state === 'queued' || execution.state === 'starting') void ticket.acquire();
      this.#start(execution, ticket, true);
    }
    this.#hasRecovered = true;
    if (unfinished.length > 0)
      this.#services.logger.info({ count: unfinished.length }, 'recovering executions');
  }

  #start(execution: UnfinishedExecution, ticket: Ticket, isRecovered = false): void {
    const run = new ExecutionRun(this.#services, execution, ticket);
    if (this.#draining) run.drain();
    const over = run
      .run(isRecovered)
      .catch((err) =>
        this.#services.logger.error(
          { err, executionId: execution.id },
          'could not record the end of an execution',
        ),
      )
      .finally(() => {
        ticket.leave();
        this.#runs.delete(run);
      });
    this.#runs.set(run, over);
  }
}
