import { validatedResult } from '@harness-runtime/formats/internal';
import { type Action, type EventData, type Execution, supports } from '@harness-runtime/protocol';
import { onAbort, untilAborted, Watchdog } from '@harness-runtime/util/internal';
import { limitExceeded } from '../errors.ts';
import type { Meter } from '../ports/gateway.ts';
import type { ProviderEvent, TurnResult } from '../ports/provider.ts';
import { OptionalServers } from './optional-servers.ts';
import type { RunParts } from './parts.ts';
import { type Prepared, prepareTurn } from './prepare.ts';
import { interrupted } from './recovery.ts';
import type { History } from './refused-history.ts';
import { Resumption } from './resumption.ts';
import { choicesLeft } from './run-config.ts';
import { startSuspensionTimer } from './suspension-timer.ts';
import { createTurn } from './turn.ts';

/** Unless it is `completed`, no process of the harness is left. */
export type AttemptResult =
  | { type: 'completed'; data: EventData<'run.completed'> }
  | { type: 'suspended'; data: EventData<'run.suspended'> }
  | {
      type: 'failed';
      error: unknown;
      /** The server stopped it. */
      isShutdown: boolean;
      /** False if the harness never had the task. */
      hasBegun: boolean;
      /** Another attempt can begin the task afresh, with nothing done twice and no answer lost. */
      isUntouched: boolean;
      /** What the harness was given of the earlier turns. */
      history: History;
      /** The actions whose outcome it never heard. */
      actionIds: string[];
    };

export interface AttemptTerms {
  /** The most that the harness may be given of the earlier turns. */
  history: History;
  /** The task is finished, and the turn only brings what the user has added, or the failure of a check. */
  isFollowUp: boolean;
}

/** The part of an execution that is one turn of one harness session. Most executions have exactly one attempt. */
export class Attempt {
  readonly #run: RunParts;
  readonly #execution: Execution;
  readonly #terms: AttemptTerms;
  readonly #carried = new Set<string>();
  /** The actions of the suspension that this attempt takes up, if it takes one up. */
  readonly #suspendedOn: string[] | undefined;
  readonly #stop = new AbortController();
  readonly #watchdog: Watchdog;
  readonly #servers = new OptionalServers();
  #resumption: Resumption | undefined;
  #meter: Meter | undefined;
  #history: History = 'none';
  #unheard: string[] = [];
  #suspendedFor: 'idle' | 'shutdown' | undefined;
  #stopSuspensionTimer: (() => void) | undefined;
  /** The error of a limit of the host that the session has passed. */
  #passedLimit: unknown;
  #hasBegun: boolean;
  #hasWorked = false;
  #isShutdown = false;
  /** True once the log takes nothing more from the provider. */
  #isOver = false;

  constructor(run: RunParts, execution: Execution, terms: AttemptTerms) {
    this.#run = run;
    this.#execution = execution;
    this.#terms = terms;
    this.#hasBegun = terms.isFollowUp;
    const { services, progress, actions, output, writer } = run;
    this.#suspendedOn = progress.suspension?.actionIds;
    const { maxSilenceMs } = services.limits;
    this.#watchdog = new Watchdog(
      maxSilenceMs,
      () =>
        actions.size > 0 ||
        output.hasCallUnderWay() ||
        writer.isLagging() ||
        !!this.#meter?.watch?.isWaiting(),
      () =>
        this.#fail(
          limitExceeded('maxSilenceMs', maxSilenceMs, 'The harness went silent. Send the task again.'),
        ),
    );
    this.#stop.signal.addEventListener('abort', () => {
      // A harness may leave an application's result uncollected while another call of the same reply waits.
      this.#unheard = [...new Set([...progress.actionsOpenAt(Infinity), ...actions.detach()])];
    });
  }

  async run(): Promise<AttemptResult> {
    const { services, stop, actions, clock } = this.#run;
    const listeners = [
      actions.onChange(() => this.#onActionsChanged()),
      onAbort(stop.signal, () => this.#fail(stop.signal.reason)),
      // A turn under way may finish while the server drains, and no other begins.
      onAbort(services.draining, () => (this.#hasBegun ? this.#onActionsChanged() : this.#shutDown())),
      onAbort(services.interrupted, () => this.#shutDown()),
    ];
    this.#onActionsChanged();
    try {
      return { type: 'completed', data: await this.#runWithoutFailingServers() };
    } catch (error) {
      return await this.#resultAfter(error);
    } finally {
      this.#isOver = true;
      for (const stopListening of listeners) stopListening();
      clock.pause();
      this.#stopSuspensionTimer?.();
      this.#watchdog.stop();
    }
  }

  /** Some harnesses find that a server is down only once they have the task. One that has worked never gets it twice. */
  async #runWithoutFailingServers(): Promise<EventData<'run.completed'>> {
    try {
      return await this.#runTurn(await this.#prepare());
    } catch (error) {
      if (this.#stop.signal.aborted || this.#hasWorked || !this.#servers.leaveOutFor(error)) throw error;
      await this.#closeHarness();
      return this.#runWithoutFailingServers();
    }
  }

  async #prepare(): Promise<Prepared> {
    const { services, tenant, progress } = this.#run;
    const execution = this.#execution;
    this.#stop.signal.throwIfAborted();
    const found = await Promise.all(
      this.#suspendedOn?.map((id) => services.store.getAction(tenant, id)) ?? [],
    );
    const resolved = found.filter((action): action is Action => action !== undefined);
    // A resumption and a delivery are counted only once their turn has begun.
    const isUncounted = this.#suspendedOn || (this.#terms.isFollowUp && progress.undelivered.size > 0);
    const number = progress.laterAttempts + (isUncounted ? 1 : 0);
    if (number > 0) this.#resumption ??= new Resumption(resolved, number, execution.usage);
    return prepareTurn(this.#run, {
      execution,
      ...this.#terms,
      carried: this.#carried,
      resolved: this.#suspendedOn && resolved,
      servers: this.#servers,
      signal: this.#stop.signal,
      hasFallback: () => choicesLeft(execution, progress.reroutes).length > 1 && this.#isUntouched(),
      notify: this.#notify,
      stop: (error) => this.#fail(error),
      onMeter: (meter) => {
        this.#meter = meter;
      },
      onLimit: (error) => {
        this.#passedLimit = error;
        this.#fail(error);
      },
    });
  }

  async #runTurn(prepared: Prepared): Promise<EventData<'run.completed'>> {
    const { services, tenant, conversationId, progress, writer, output, actions } = this.#run;
    const { limits, outputSchema } = this.#execution.effectiveConfig;
    const { signal } = this.#stop;
    const resumption = this.#resumption;
    signal.throwIfAborted();
    const notices = this.#hasBegun ? [] : prepared.notices;
    this.#hasBegun = true;
    this.#history = prepared.history;
    output.beginAttempt({ maxSteps: limits?.maxSteps, resumption, meter: this.#meter });
    // From this commit on, a recovery knows that a harness may have acted.
    if (progress.suspension) await writer.commit({ type: 'run.resumed', data: {} });
    else if (progress.phase === 'starting') await writer.commit({ type: 'run.started', data: {} });
    for (const inputId of this.#carried)
      if (progress.undelivered.has(inputId))
        void writer.write({ type: 'input.delivered', data: { inputId } }, 0);
    const ofSession = (await services.sessions.find(conversationId)?.takeNotices()) ?? [];
    for (const data of [...ofSession, ...notices, ...this.#servers.takeNotices()])
      await output.record({ type: 'notice', data });
    signal.throwIfAborted();

    const turn = createTurn(this.#run, prepared, {
      execution: this.#execution,
      resumption,
      stop: this.#stop,
      isOver: () => this.#isOver,
      admits: (event) => this.#admits(event),
    });
    const running: Promise<unknown> = Promise.resolve(prepared.session.run(turn));
    const outcome = (await untilAborted(running, signal, services.limits.stopGraceMs)) as
      | TurnResult
      | undefined;
    this.#isOver = true;
    actions.abandon();
    output.closeAll();
    await Promise.all([this.#endMeter(), this.#checkLimits(signal)]);
    for (const data of (await prepared.host.endTurn?.()) ?? []) writer.notify(data);
    await writer.flushed();
    signal.throwIfAborted();
    this.#meter?.watch?.assertAnswered();
    // The result is that of the last turn.
    if (!outputSchema || progress.undelivered.size > 0) return {};
    const checking = validatedResult(tenant, outputSchema, outcome?.result, progress.lastMessage);
    return { result: await untilAborted(checking, signal, 0) };
  }

  async #resultAfter(thrown: unknown): Promise<AttemptResult> {
    const wasStopped = this.#stop.signal.aborted;
    this.#fail(thrown ?? new Error('it threw no reason'));
    // A harness may fail in any way when the kernel refuses it memory or kills its child.
    if (!wasStopped) await this.#checkLimits(this.#run.services.interrupted);
    await this.#closeHarness();
    const actionIds = this.#unheard;
    if (this.#suspendedFor) return { type: 'suspended', data: { reason: this.#suspendedFor, actionIds } };
    const { reason } = this.#stop.signal;
    return {
      type: 'failed',
      error: wasStopped ? reason : (this.#passedLimit ?? this.#meter?.watch?.explain(reason) ?? reason),
      isShutdown: this.#isShutdown,
      hasBegun: this.#hasBegun,
      isUntouched: this.#isUntouched(),
      history: this.#history,
      actionIds,
    };
  }

  #fail(error: unknown): void {
    this.#stop.abort(error);
  }

  /** A harness that has finished its turn has lost nothing, so its results are still collected. */
  #shutDown(): void {
    if (this.#isOver || this.#stop.signal.aborted) return;
    this.#isShutdown = true;
    this.#fail(interrupted());
  }

  #isUntouched(): boolean {
    const { progress, actions, stop } = this.#run;
    return progress.isUntouched() && actions.size === 0 && !stop.signal.aborted;
  }

  /** While an action is pending the clock stands still, and the harness may be suspended. */
  #onActionsChanged(): void {
    const { actions, clock, services, conversationId } = this.#run;
    const { providerId, effectiveConfig } = this.#execution;
    this.#stopSuspensionTimer?.();
    if (this.#isOver || this.#stop.signal.aborted) return;
    this.#watchdog.hear();
    if (actions.size === 0) {
      clock.run(effectiveConfig.limits?.timeoutMs, (error) => this.#fail(error));
      return;
    }
    clock.pause();
    if (!supports(services.providers.get(providerId).manifest, 'action.durable')) return;
    this.#stopSuspensionTimer = startSuspensionTimer(this.#run, (reason) => {
      if (this.#isOver || this.#stop.signal.aborted) return;
      this.#suspendedFor = reason;
      services.sessions.find(conversationId)?.noteBackground();
      this.#fail(new Error('The execution was suspended.'));
    });
  }

  #admits(event: ProviderEvent): boolean {
    this.#watchdog.hear();
    this.#hasWorked ||= /^(?:output|tool)\./.test(event.type);
    if (this.#isOver || (event.type === 'usage.updated' && this.#meter?.endpoint)) return false;
    if (
      event.type === 'notice' &&
      event.data?.code === 'MODEL_RETRY' &&
      this.#meter?.watch?.isNewRetry() === false
    )
      return false;
    if (!this.#stop.signal.aborted) return true;
    // The next harness must not take a call that was killed for one that finished.
    if (this.#suspendedFor || this.#isShutdown) return event.type === 'usage.updated';
    // A harness that is being stopped reports its waiting calls as denied, though nobody denied them.
    return event.type !== 'tool.completed' || event.data.status !== 'denied';
  }

  readonly #notify = (data: EventData<'notice'>): void => {
    this.#watchdog.hear();
    if (!this.#isOver && !this.#stop.signal.aborted) this.#run.writer.notify(data);
  };

  /** Resolves once no model call and no process of the harness is left. */
  async #closeHarness(): Promise<void> {
    const { services, conversationId, writer } = this.#run;
    const closing = services.sessions.interrupt(conversationId, this.#hasWorked);
    const [notices] = await Promise.all([closing, this.#endMeter()]);
    for (const data of notices) writer.notify(data);
  }

  async #checkLimits(until: AbortSignal): Promise<void> {
    const { services, conversationId } = this.#run;
    const session = services.sessions.find(conversationId);
    if (session) await untilAborted(session.checkLimits(), until, 0).catch(() => {});
  }

  /** The ledger waits for a store that is down, which a server that must stop cannot. */
  async #endMeter(): Promise<void> {
    const { interrupted: outOfTime, limits } = this.#run.services;
    if (this.#meter) await untilAborted(this.#meter.end(), outOfTime, limits.stopGraceMs).catch(() => {});
  }
}
