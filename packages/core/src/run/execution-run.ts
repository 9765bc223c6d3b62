import {
  type Action,
  type EventData,
  type EventDraft,
  type Execution,
  ProtocolError,
  supports,
} from '@harness-runtime/protocol';
import { hasCode, toExecutionError } from '../errors.ts';
import { EventWriter, isDelta } from '../log/event-writer.ts';
import { requireExecution } from '../log/records.ts';
import type { Ticket } from '../memory/scheduler.ts';
import type { UnfinishedExecution } from '../ports/store.ts';
import type { Services } from '../services.ts';
import type { Hold } from '../shared/hold.ts';
import { untilAborted } from '../util/waiting.ts';
import { Attempt, type RunParts } from './attempt.ts';
import { closingEvents } from './execution-files.ts';
import { PendingActions } from './pending-actions.ts';
import { type History, resetNotice, smallerHistory } from './refused-history.ts';
import { replay } from './replay.ts';
import { getResumeToken, saveResumeToken } from './resume-tokens.ts';
import { Resumption } from './resumption.ts';
import { choiceAfter } from './run-config.ts';
import { StorageWatch } from './storage-watch.ts';
import { TurnOutput } from './turn-output.ts';
import { WorkClock } from './work-clock.ts';

/** Stops a run that has no harness at work and nothing to add: its log has ended, or is left for another server. */
const LOG_STAYS_AS_IT_IS = Symbol('the log stays as it is');
const REASONS_TO_FALL_BACK = new Set([
  'PROVIDER_UNAVAILABLE',
  'MODEL_AUTH',
  'MODEL_NO_CREDIT',
  'MODEL_RATE_LIMITED',
  'MODEL_UNAVAILABLE',
]);
const CANCELLED = new Error('The execution was cancelled.');

type AttemptEnding = EventDraft<'run.completed' | 'run.suspended' | 'run.rerouted'>;

/** Takes one execution from where its log stands to its terminal event. */
export class ExecutionRun {
  readonly #parts: RunParts;
  readonly #found: UnfinishedExecution;
  /** Present on a node that is one of several. */
  readonly #hold: Hold | undefined;
  readonly #storage: StorageWatch;
  readonly #stop = new AbortController();
  readonly #done = new AbortController();
  #attempt: Attempt | undefined;
  #suspendedOn: string[] | undefined;
  #resumptions = 0;
  #reroutes = 0;
  #onNoActions: (() => void) | undefined;
  #cancel: Promise<EventData<'run.cancelled'>> = Promise.resolve({});
  #draining = false;

  constructor(services: Services, found: UnfinishedExecution, ticket: Ticket, hold?: Hold) {
    this.#found = found;
    this.#hold = hold;
    const { tenant, id: executionId, conversationId } = found;
    const onLoss = (error: unknown): void => this.#lose(error);
    this.#storage = new StorageWatch(services, tenant);
    const writer = new EventWriter({
      store: services.store,
      tenant,
      executionId,
      givesUp: () => services.interrupted.aborted || Boolean(hold?.lost.aborted),
      onLoss,
      onWritten: (drafts) => this.#storage.noteAppended(drafts).catch((error) => this.#stop.abort(error)),
    });
    const output = new TurnOutput({ executionId, writer, maxOutputLength: services.limits.maxOutputLength });
    const onChange = (): void => {
      this.#attempt?.onActionsChanged();
      if (actions.size === 0) this.#onNoActions?.();
      if (this.#attempt && actions.size > 0) hold?.checkpointSoon(() => this.#sequenceNow());
      else hold?.cancelCheckpoint();
    };
    const actions = new PendingActions({ writer, onLoss, onChange });
    this.#parts = {
      services,
      tenant,
      ticket,
      writer,
      output,
      actions,
      clock: new WorkClock(),
      saveResumeToken: (providerId, token) =>
        hold
          ? hold.saveResumeToken(providerId, token)
          : saveResumeToken(services.store, { tenant, conversationId, providerId }, token),
    };
    this.#stop.signal.addEventListener('abort', () => this.#attempt?.stop(this.#stop.signal.reason));
    hold?.lost.addEventListener('abort', () => this.#stop.abort(LOG_STAYS_AS_IT_IS));
  }

  /** The server is stopping. A turn under way may finish, and no other begins. */
  drain(): void {
    this.#draining = true;
    const { persistent } = this.#parts.services.store;
    if (!this.#attempt?.hasBegun) this.#stop.abort(persistent ? LOG_STAYS_AS_IT_IS : interrupted());
    else if (persistent) this.#attempt.drain();
  }

  /** The server has waited long enough. */
  interrupt(): void {
    this.drain();
    const isSuspended = this.#parts.services.store.persistent && this.#attempt?.suspend('shutdown');
    if (!isSuspended) this.#stop.abort(interrupted());
  }

  /** `isRecovered` says that an earlier server accepted the execution. */
  async run(isRecovered: boolean): Promise<void> {
    try {
      const ending = await this.#work(isRecovered).catch((thrown) => this.#failure(thrown));
      if (ending && !this.#hold?.lost.aborted) await this.#end(ending);
    } finally {
      this.#parts.actions.abandon();
      this.#done.abort();
    }
  }

  async #work(isRecovered: boolean): Promise<EventDraft<'run.completed'>> {
    const { actions, writer, output, ticket } = this.#parts;
    const { signal } = this.#stop;
    if (isRecovered) await this.#awaitProvider(await this.#recover());
    else this.#cancel = this.#obeyLog(this.#found.lastSequence);

    for (;;) {
      if (this.#hold) await this.#leaveOrCheckOut(this.#hold);
      else if (this.#suspendedOn) {
        ticket.stepAside();
        const answered = new Promise<void>((resolve) => {
          this.#onNoActions = resolve;
        });
        if (actions.size > 0) await untilAborted(answered, signal, 0);
      }
      await untilAborted(ticket.acquire(), signal, 0);
      const ending = await this.#runAttempt();
      if (ending.type === 'run.completed') return ending;
      if (ending.type === 'run.rerouted') {
        output.finish();
        await writer.commit(ending);
        this.#reroutes++;
        continue;
      }

      output.suspend(await this.#actionsOf(ending.data.actionIds));
      await this.#hold?.save();
      await writer.commit(ending);
      this.#suspendedOn = ending.data.actionIds;
      this.#log('execution suspended', { reason: ending.data.reason });
      if (this.#draining) this.drain();
    }
  }

  /** Throws unless it is certain that going on does nothing twice. */
  async #recover(): Promise<Execution> {
    const { id, lastSequence } = this.#found;
    const { services, writer, output } = this.#parts;
    const { execution, suspendedOn, resumptions, reroutes, lastStep, cancel } = await replay(
      this.#parts,
      id,
      lastSequence,
    );
    this.#cancel = cancel ? Promise.resolve(cancel) : this.#obeyLog(lastSequence);
    this.#resumptions = resumptions;
    this.#reroutes = reroutes;
    this.#suspendedOn = suspendedOn;
    if (cancel) throw CANCELLED;
    if (execution.state === 'queued' || execution.state === 'starting' || suspendedOn) return execution;
    if (reroutes > 0 && this.#hold?.wasHandedOver) return execution;

    const actionIds = execution.pendingActions.map((action) => action.id);
    const manifest = services.providers.find(execution.providerId)?.manifest;
    if (actionIds.length === 0 || (manifest && !supports(manifest, 'action.durable'))) throw interrupted();
    if (this.#hold && !(await this.#hold.isSavedUpTo(lastStep))) throw interrupted();
    output.suspend(await this.#actionsOf(actionIds));
    await writer.commit({ type: 'run.suspended', data: { reason: 'restart', actionIds } });
    this.#suspendedOn = actionIds;
    return execution;
  }

  /** One start with the wrong config must not fail the backlog. This waits for a cancel, or for the server to stop. */
  async #awaitProvider({ id: executionId, providerId }: Execution): Promise<void> {
    const { services, ticket, output } = this.#parts;
    if (this.#hold || services.providers.find(providerId)) return;
    const message = `The provider ${providerId} is missing from this server's config. The execution waits for a start that has it, or for a cancel.`;
    services.logger.error({ executionId, providerId }, message);
    ticket.stepAside();
    await output.record({ type: 'notice', data: { code: 'PROVIDER_MISSING', message } });
    await untilAborted(new Promise(() => {}), this.#stop.signal, 0);
  }

  /** An execution that is suspended, or waits for a provider that only another worker has, goes back to the queue. */
  async #leaveOrCheckOut(hold: Hold): Promise<void> {
    const { services, tenant, actions, writer } = this.#parts;
    const { signal } = this.#stop;
    if (actions.size > 0 || hold.isSaved) {
      hold.dueInMs = actions.withdrawOverdue();
      await writer.flushed();
      throw LOG_STAYS_AS_IT_IS;
    }
    signal.throwIfAborted();
    if (this.#reroutes > 0) {
      const { providerId } = await requireExecution(services.store, tenant, this.#found.id);
      if (await services.readiness.isOnlyElsewhere(providerId)) throw LOG_STAYS_AS_IT_IS;
    }
    await untilAborted(hold.checkOut(), signal, 0);
  }

  async #sequenceNow(): Promise<number> {
    const { services, tenant, writer } = this.#parts;
    await writer.flushed();
    return (await requireExecution(services.store, tenant, this.#found.id)).lastSequence;
  }

  async #runAttempt(history: History = 'native'): Promise<AttemptEnding> {
    const { services, tenant, writer } = this.#parts;
    if (this.#suspendedOn) this.#resumptions++;
    const earlierAttempts = this.#resumptions + this.#reroutes;
    const execution = await (this.#found.state === 'queued' && earlierAttempts === 0
      ? writer.commit({ type: 'run.starting', data: {} })
      : requireExecution(services.store, tenant, this.#found.id));
    if (earlierAttempts === 0) await this.#storage.check();
    const resolved = await this.#actionsOf(this.#suspendedOn ?? []);
    const resumption =
      earlierAttempts > 0 ? new Resumption(resolved, earlierAttempts, execution.usage) : undefined;
    this.#stop.signal.throwIfAborted();
    this.#log(this.#suspendedOn ? 'execution resuming' : 'execution starting', {
      providerId: execution.providerId,
    });
    const next = choiceAfter(execution, this.#reroutes + 1);
    const hasFallback = (): boolean => next !== undefined && this.#isUntouched();
    const attempt = new Attempt(this.#parts, execution, {
      resumption,
      reroutes: this.#reroutes,
      history,
      hasFallback,
    });
    this.#attempt = attempt;
    if (this.#draining) attempt.drain();
    try {
      return await attempt.run().finally(() => {
        this.#attempt = undefined;
      });
    } catch (thrown) {
      if (hasCode(thrown, 'PROVIDER_UNAVAILABLE')) services.readiness.doubt(execution.providerId);
      if (!this.#isUntouched()) throw thrown;
      const error = toExecutionError(thrown);
      if (next && REASONS_TO_FALL_BACK.has(error.code))
        return { type: 'run.rerouted', data: { providerId: next.providerId, error } };
      const smaller = await smallerHistory(services.store, tenant, execution, {
        error,
        history: attempt.history,
      });
      if (!smaller || this.#draining) throw thrown;
      this.#parts.output.finish();
      await writer.commit({ type: 'notice', data: resetNotice(error, smaller) });
      return this.#runAgain(execution, smaller);
    }
  }

  /** If that fails too, the history was not the cause, and the harness keeps its own for the next turn. */
  async #runAgain({ conversationId, providerId }: Execution, history: History): Promise<AttemptEnding> {
    const { services, tenant, output, saveResumeToken } = this.#parts;
    const token = await getResumeToken(services.store, { tenant, conversationId, providerId });
    let hasSucceeded = false;
    this.#resumptions++;
    try {
      const ending = await this.#runAttempt(history);
      hasSucceeded = ending.type !== 'run.rerouted';
      return ending;
    } finally {
      if (token && !hasSucceeded && !output.mayHaveRunTool()) await saveResumeToken(providerId, token);
    }
  }

  /** Whether another provider can begin the task afresh, with nothing done twice and no answer lost. */
  #isUntouched(): boolean {
    const { output, actions } = this.#parts;
    return !output.mayHaveRunTool() && actions.size === 0 && !this.#suspendedOn && !this.#stop.signal.aborted;
  }

  /** Reacts to answers and to a cancel. Resolves with the cancel's data, if the log ever holds one. */
  async #obeyLog(after: number): Promise<EventData<'run.cancelled'>> {
    const { services, tenant, actions } = this.#parts;
    const { signal } = this.#done;
    try {
      for await (const events of services.reader.follow(tenant, this.#found.id, { after, signal }, isDelta)) {
        for (const event of events) {
          if (event.type === 'action.responded' || event.type === 'action.withdrawn') actions.observe(event);
          else if (event.type === 'run.cancelled') this.#stop.abort(LOG_STAYS_AS_IT_IS);
          else if (event.type === 'run.cancelling') {
            this.#stop.abort(CANCELLED);
            return event.data;
          }
        }
      }
    } catch (error) {
      if (hasCode(error, 'NOT_FOUND')) this.#stop.abort(LOG_STAYS_AS_IT_IS);
      else if (!signal.aborted) this.#lose(error);
    }
    return {};
  }

  #failure(thrown: unknown): EventDraft<'run.failed'> | undefined {
    if (thrown === LOG_STAYS_AS_IT_IS) return undefined;
    this.#parts.actions.abandon();
    this.#parts.output.finish();
    return { type: 'run.failed', data: { error: toExecutionError(thrown) } };
  }

  async #end(intended: EventDraft): Promise<void> {
    const { services, writer } = this.#parts;
    const { conversationId } = this.#found;
    const { closing, ending } = await this.#putAway(intended);
    if (this.#hold?.lost.aborted) return services.sessions.close(conversationId);
    const ended = await writer
      .commit(...closing, ending)
      .catch(async (error): Promise<Execution | undefined> => {
        const state = hasCode(error, 'INVALID_STATE') && error.details?.state;
        // It was cancelled, and perhaps deleted, in the queue. The session belongs to the execution before it.
        if (state === 'cancelled' || hasCode(error, 'NOT_FOUND')) return undefined;
        await services.sessions.close(conversationId);
        if (state !== 'cancelling') throw error;
        return writer.commit(...closing, { type: 'run.cancelled', data: await this.#cancel });
      });
    if (ended?.state === 'succeeded') services.sessions.release(conversationId);
    this.#log('execution ended', { state: ended?.state ?? 'cancelled', code: ended?.error?.code });
  }

  /** Work that could not be saved for the next node has not succeeded. */
  async #putAway(ending: EventDraft): Promise<{ closing: EventDraft[]; ending: EventDraft }> {
    const { services } = this.#parts;
    try {
      await this.#hold?.checkOut();
      const closing = await closingEvents(services, this.#found, this.#stop.signal);
      await this.#hold?.save();
      return { closing, ending };
    } catch (error) {
      await services.sessions.close(this.#found.conversationId);
      return { closing: [], ending: { type: 'run.failed', data: { error: toExecutionError(error) } } };
    }
  }

  async #actionsOf(ids: readonly string[]): Promise<Action[]> {
    const { services, tenant, writer } = this.#parts;
    await writer.flushed();
    const actions = await Promise.all(ids.map((id) => services.store.getAction(tenant, id)));
    return actions.filter((action) => action !== undefined);
  }

  #lose(err: unknown): void {
    if (this.#hold?.lost.aborted) return;
    this.#parts.services.logger.error(
      { err, executionId: this.#found.id },
      'the store failed during an execution',
    );
    this.#stop.abort(
      new ProtocolError('INTERRUPTED', "The store failed during this turn. See the server's log."),
    );
  }

  #log(message: string, fields: object): void {
    const { id: executionId, conversationId } = this.#found;
    this.#parts.services.logger.info({ executionId, conversationId, ...fields }, message);
  }
}

function interrupted(): ProtocolError {
  return new ProtocolError(
    'INTERRUPTED',
    'The server stopped during this turn. Check what was done, then send it again.',
  );
}
