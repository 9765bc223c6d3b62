import type { Execution } from '@harness-runtime/protocol';
import { ExecutionRun } from './run/execution-run.ts';
import { Scheduler } from './scheduler.ts';
import type { Services } from './services.ts';

/** Runs the executions that the store has accepted. */
export class Dispatcher {
  readonly #services: Services;
  readonly #scheduler: Scheduler;
  readonly #runs = new Set<ExecutionRun>();

  constructor(services: Services) {
    this.#services = services;
    this.#scheduler = new Scheduler(services.limits.concurrency);
    services.interrupted.addEventListener('abort', () => {
      for (const run of this.#runs) run.interrupt();
    });
  }

  dispatch(tenant: string, execution: Execution): void {
    this.#scheduler.add({
      conversationId: execution.conversationId,
      run: () => this.#run(tenant, execution),
    });
  }

  /** Starts nothing more. Resolves when the running executions have ended. */
  stop(): Promise<void> {
    return this.#scheduler.stop();
  }

  async #run(tenant: string, execution: Execution): Promise<void> {
    const run = new ExecutionRun(this.#services, tenant, execution);
    this.#runs.add(run);
    await run.run().catch((err) => {
      this.#services.logger.error(
        { err, executionId: execution.id },
        'could not record the end of an execution',
      );
    });
    this.#runs.delete(run);
  }
}
