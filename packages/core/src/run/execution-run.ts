import { type EventDraft, type Execution, ProtocolError, supports } from '@harness-runtime/protocol';
import { hasCode, limitExceeded, toExecutionError } from '../errors.ts';
import { validatedResult } from '../output-schema.ts';
import type { Provider, TurnResult } from '../provider.ts';
import type { Services } from '../services.ts';
import type { SessionLease } from '../session-pool.ts';
import { inputText } from '../transcript.ts';
import { untilAborted } from '../waiting.ts';
import { EventWriter } from './event-writer.ts';
import { PendingActions } from './pending-actions.ts';
import { createTurn } from './turn.ts';
import { TurnOutput } from './turn-output.ts';
import { WorkClock } from './work-clock.ts';

/** Takes one execution from `queued` to its terminal event. */
export class ExecutionRun {
  readonly #services: Services;
  readonly #tenant: string;
  readonly #execution: Execution;
  readonly #stop = new AbortController();
  readonly #writer: EventWriter;
  readonly #output: TurnOutput;
  readonly #actions: PendingActions;
  readonly #clock: WorkClock;
  #over = false;

  constructor(services: Services, tenant: string, execution: Execution) {
    this.#services = services;
    this.#tenant = tenant;
    this.#execution = execution;
    const { id: executionId, effectiveConfig } = execution;
    const { timeoutMs, maxSteps } = effectiveConfig.limits ?? {};
    const onLoss = (error: unknown): void => this.#lose(error);

    const writer = new EventWriter({
      store: services.store,
      tenant,
      executionId,
      giveUp: services.interrupted,
      onLoss,
    });
    this.#writer = writer;
    this.#output = new TurnOutput({
      executionId,
      writer,
      maxSteps,
      maxOutputLength: services.limits.maxOutputLength,
    });
    this.#clock = new WorkClock(timeoutMs, () =>
      this.#stop.abort(
        limitExceeded('timeoutMs', timeoutMs ?? 0, 'Raise config.limits.timeoutMs, or ask for less.'),
      ),
    );
    this.#actions = new PendingActions({
      writer,
      onLoss,
      timeoutMs: effectiveConfig.policy?.timeoutMs,
      onWaiting: (waiting) => (waiting ? this.#clock.pause() : this.#clock.run()),
    });
    this.#stop.signal.addEventListener('abort', () => this.#actions.abandon());
  }

  interrupt(): void {
    this.#stop.abort(
      new ProtocolError(
        'INTERRUPTED',
        'The server stopped during this turn. Check what was done, then send it again.',
      ),
    );
  }

  async run(): Promise<void> {
    const starting = await this.#writer.commit({ type: 'run.starting', data: {} }).catch((error) => {
      // It was cancelled, and perhaps deleted, while it waited in the queue.
      if (!hasCode(error, 'INVALID_STATE') && !hasCode(error, 'NOT_FOUND')) throw error;
    });
    if (!starting) return;

    const cancelReason = this.#obeyLog(starting.lastSequence);
    this.#clock.run();
    const ending = await this.#runTurn().catch((error) => this.#fail(error));
    this.#clock.stop();
    await this.#end(ending, cancelReason);
  }

  /** Reacts to answers and to a cancel. Resolves with the cancel's data, if the log ever holds one. */
  async #obeyLog(after: number): Promise<{ reason?: string | undefined }> {
    try {
      for await (const events of this.#services.reader.follow(this.#tenant, this.#execution.id, { after })) {
        for (const event of events) {
          if (event.type === 'run.cancelling') {
            this.#stop.abort(new Error('The execution was cancelled.'));
            return event.data;
          }
          this.#actions.observe(event);
        }
      }
    } catch (error) {
      if (!this.#over) this.#lose(error);
    }
    return {};
  }

  async #runTurn(): Promise<EventDraft<'run.completed'>> {
    const { providers, sessions, store, limits } = this.#services;
    const { conversationId, providerId, effectiveConfig } = this.#execution;
    const { signal } = this.#stop;
    const provider = providers.get(providerId);
    const lease = await untilAborted(
      sessions.acquire(this.#tenant, this.#execution, provider, signal),
      signal,
      0,
    );
    const prompt = await this.#promptFor(provider, lease);
    await this.#writer.commit({ type: 'run.started', data: {} });
    signal.throwIfAborted();

    const turn = createTurn({
      execution: this.#execution,
      prompt,
      workspace: lease.workspace,
      writer: this.#writer,
      output: this.#output,
      actions: this.#actions,
      stop: this.#stop,
      isOver: () => this.#over,
      saveResumeToken: (token) => store.saveResumeToken(this.#tenant, conversationId, providerId, token),
    });
    const outcome = (await untilAborted(
      Promise.resolve(lease.session.run(turn)),
      signal,
      limits.stopGraceMs,
    )) as TurnResult | undefined;
    this.#closeTurn();
    await this.#writer.flushed();
    signal.throwIfAborted();

    const schema = effectiveConfig.outputSchema;
    const data = schema
      ? { result: validatedResult(schema, outcome?.result, this.#output.lastMessage?.text) }
      : {};
    return { type: 'run.completed', data };
  }

  async #promptFor(provider: Provider, { session, warm }: SessionLease): Promise<string> {
    const { conversationId, id, input } = this.#execution;
    if (!warm && !session.resumed && supports(provider.manifest, 'conversation.continuity')) {
      const { executions } = await this.#services.store.listExecutions(this.#tenant, {
        conversationId,
        limit: 100,
      });
      if (executions.some((other) => other.id !== id && other.startedAt)) {
        const message =
          'The harness holds no history of this conversation, so it starts without the earlier turns.';
        await this.#output.record({ type: 'notice', data: { code: 'CONTEXT_LOST', message } });
      }
    }
    return inputText(input);
  }

  /** Stops the work before saying so: once the terminal event is out, no process of the turn is left. */
  async #fail(thrown: unknown): Promise<EventDraft<'run.failed'>> {
    this.#stop.abort(thrown ?? new Error('it threw no reason'));
    const error = toExecutionError(this.#stop.signal.reason);
    if (error.code === 'PROVIDER_UNAVAILABLE') this.#services.providers.doubt(this.#execution.providerId);
    await this.#services.sessions.close(this.#execution.conversationId);
    this.#closeTurn();
    return { type: 'run.failed', data: { error } };
  }

  async #end(ending: EventDraft, cancelled: Promise<{ reason?: string | undefined }>): Promise<void> {
    const { sessions, logger } = this.#services;
    const { id: executionId, conversationId } = this.#execution;
    const ended = await this.#writer.commit(ending).catch(async (error) => {
      // Only `cancelling` refuses an ending, and from there the end is `cancelled` however the turn went.
      await sessions.close(conversationId);
      if (!hasCode(error, 'INVALID_STATE')) throw error;
      return this.#writer.commit({ type: 'run.cancelled', data: await cancelled });
    });
    sessions.release(conversationId);
    logger.info(
      { executionId, conversationId, state: ended.state, code: ended.error?.code },
      'execution ended',
    );
  }

  #closeTurn(): void {
    this.#over = true;
    this.#actions.abandon();
    this.#output.finish();
  }

  #lose(err: unknown): void {
    this.#services.logger.error(
      { err, executionId: this.#execution.id },
      'the store failed during an execution',
    );
    this.#stop.abort(
      new ProtocolError('INTERRUPTED', "The store failed during this turn. See the server's log."),
    );
  }
}
