import { type EventData, type EventDraft, type Execution, supports } from '@harness-runtime/protocol';
import { limitExceeded } from '../errors.ts';
import type { EventWriter } from '../log/event-writer.ts';
import type { Ticket } from '../memory/scheduler.ts';
import { validatedResult } from '../output-schema/check.ts';
import type { Meter } from '../ports/gateway.ts';
import type { ProviderEvent, TurnResult } from '../ports/provider.ts';
import { buildPrompt } from '../prompt/prompt.ts';
import type { Services } from '../services.ts';
import { untilAborted } from '../util/waiting.ts';
import { attachmentNotices, beginFiles } from './execution-files.ts';
import { ModelWatch } from './model-watch.ts';
import { OptionalServers } from './optional-servers.ts';
import type { PendingActions } from './pending-actions.ts';
import type { History } from './refused-history.ts';
import type { Resumption } from './resumption.ts';
import { sessionConfigOf } from './run-config.ts';
import { createTurn } from './turn.ts';
import type { TurnOutput } from './turn-output.ts';
import { Watchdog } from './watchdog.ts';
import type { WorkClock } from './work-clock.ts';

/** What outlasts one harness process within an execution. */
export interface RunParts {
  services: Services;
  tenant: string;
  ticket: Ticket;
  writer: EventWriter;
  output: TurnOutput;
  actions: PendingActions;
  clock: WorkClock;
  saveResumeToken(providerId: string, token: string): Promise<void>;
}

/** How long an unanswered approval keeps its slot from waiting work, unless another tenant is owed that slot. */
const SUSPEND_FOR_OTHERS_AFTER_MS = 60_000;
const RECHECK_MS = 1000;

/** How an execution came to this attempt. */
interface Course {
  reroutes: number;
  /** Present from the second attempt on. It has actions when this one takes up a suspension. */
  resumption: Resumption | undefined;
  /** The most that the harness may be given of the earlier turns. */
  history: History;
  /** Whether another provider would take the task if this attempt failed now. */
  hasFallback(): boolean;
}

type Suspension = EventDraft<'run.suspended'>;

/** The stretch of an execution that one harness session works on. Most executions have exactly one. */
export class Attempt {
  /** False while the harness is only being prepared, when stopping loses nothing. */
  hasBegun = false;
  /** What the harness was in fact given of the earlier turns. */
  history: History = 'none';
  readonly #parts: RunParts;
  readonly #execution: Execution;
  readonly #course: Course;
  readonly #stop = new AbortController();
  readonly #watchdog: Watchdog;
  readonly #model: ModelWatch;
  readonly #servers = new OptionalServers();
  #meter: Meter | undefined;
  #suspension: Suspension | undefined;
  #suspendTimer: NodeJS.Timeout | undefined;
  #draining = false;
  #over = false;
  #hasWorked = false;
  /** The error of a limit of the host that the session has passed. */
  #passedLimit: unknown;

  constructor(parts: RunParts, execution: Execution, course: Course) {
    this.#parts = parts;
    this.#execution = execution;
    this.#course = course;
    const { services, actions, output, writer } = parts;
    const { maxSilenceMs } = services.limits;
    this.#model = new ModelWatch({
      hasFallback: course.hasFallback,
      // Once the harness has returned, its last calls are weighed with the turn as a whole.
      stop: (error) => void (this.#over || this.stop(error)),
      notify: this.#notify,
      onContinuation: (lastWords) => output.expectContinuation(lastWords),
    });
    this.#watchdog = new Watchdog(
      maxSilenceMs,
      () => actions.size > 0 || output.hasCallUnderWay() || writer.isLagging() || this.#model.isWaiting(),
      () =>
        this.stop(
          limitExceeded('maxSilenceMs', maxSilenceMs, 'The harness went silent. Send the task again.'),
        ),
    );
    this.#stop.signal.addEventListener('abort', () => actions.detach());
  }

  /** Resolves with the event that ends the attempt. Unless that is `run.completed`, no process of it is left. */
  async run(): Promise<EventDraft<'run.completed'> | Suspension> {
    const { clock } = this.#parts;
    this.onActionsChanged();
    try {
      return await this.#runWithoutFailingServers();
    } catch (error) {
      const wasStopped = this.#stop.signal.aborted;
      this.stop(error ?? new Error('it threw no reason'));
      // A harness may fail in any way when the kernel refuses it memory or kills its child.
      if (!wasStopped) await this.#checkLimits(this.#parts.services.interrupted);
      await this.#letGo();
      if (this.#suspension) return this.#suspension;
      const { reason } = this.#stop.signal;
      throw wasStopped ? reason : (this.#passedLimit ?? this.#model.explain(reason));
    } finally {
      this.#over = true;
      clock.pause();
      clearTimeout(this.#suspendTimer);
      this.#watchdog.stop();
    }
  }

  stop(reason: unknown): void {
    this.#stop.abort(reason);
  }

  /** The server is stopping: suspend at the first moment when nothing would be cut off. */
  drain(): void {
    this.#draining = true;
    this.onActionsChanged();
  }

  /** Lets the harness go and leaves its actions pending. False when there are none, or they would not last. */
  suspend(reason: 'idle' | 'shutdown'): boolean {
    if (this.#suspension) return true;
    const { actions, services } = this.#parts;
    if (!this.#canSuspend()) return false;
    this.#suspension = { type: 'run.suspended', data: { reason, actionIds: actions.detach() } };
    services.sessions.noteBackground(this.#execution.conversationId);
    this.stop(new Error('The execution was suspended.'));
    return true;
  }

  onActionsChanged(): void {
    const { actions, clock, services } = this.#parts;
    clearTimeout(this.#suspendTimer);
    if (this.#over || this.#stop.signal.aborted) return;
    this.#watchdog.hear();
    if (actions.size === 0) {
      const { timeoutMs } = this.#execution.effectiveConfig.limits ?? {};
      clock.run(timeoutMs, () =>
        this.stop(
          limitExceeded('timeoutMs', timeoutMs ?? 0, 'Raise config.limits.timeoutMs, or ask for less.'),
        ),
      );
    } else {
      clock.pause();
      this.#considerSuspending(this.#draining ? 0 : Math.min(services.limits.suspendAfterMs, RECHECK_MS));
    }
  }

  /** Resolves once no model call and no process of the harness is left. */
  async #letGo(): Promise<void> {
    const { services, writer } = this.#parts;
    const [, notices] = await Promise.all([
      this.#endMeter(),
      services.sessions.interrupt(this.#execution.conversationId, this.#hasWorked),
    ]);
    for (const data of notices) void writer.write({ type: 'notice', data }, 0);
  }

  async #checkLimits(until: AbortSignal): Promise<void> {
    const { sessions } = this.#parts.services;
    await untilAborted(sessions.checkLimits(this.#execution.conversationId), until, 0).catch(() => {});
  }

  /** The ledger waits for a store that is down, which a server that must stop cannot. */
  async #endMeter(): Promise<void> {
    const { interrupted, limits } = this.#parts.services;
    if (this.#meter) await untilAborted(this.#meter.end(), interrupted, limits.stopGraceMs).catch(() => {});
  }

  readonly #notify = (data: EventData<'notice'>): void => {
    this.#watchdog.hear();
    if (!this.#over && !this.#stop.signal.aborted) void this.#parts.writer.write({ type: 'notice', data }, 0);
  };

  #admits(event: ProviderEvent): boolean {
    this.#watchdog.hear();
    this.#hasWorked ||= /^(?:output|tool)\./.test(event.type);
    if (this.#over || (event.type === 'usage.updated' && this.#meter?.endpoint)) return false;
    if (event.type === 'notice' && event.data?.code === 'MODEL_RETRY' && !this.#model.isNewRetry('harness'))
      return false;
    if (!this.#stop.signal.aborted) return true;
    if (this.#suspension) return event.type === 'usage.updated';
    // A harness that is being stopped reports its waiting calls as denied, though nobody denied them.
    return event.type !== 'tool.completed' || event.data.status !== 'denied';
  }

  #considerSuspending(delayMs: number, waitedMs = delayMs): void {
    this.#suspendTimer = setTimeout(() => {
      if (!this.#canSuspend()) return;
      if (!this.#parts.output.hasApprovedCallUnderWay() && this.#isSuspensionDue(waitedMs))
        this.suspend(this.#draining ? 'shutdown' : 'idle');
      else this.#considerSuspending(RECHECK_MS, waitedMs + RECHECK_MS);
    }, delayMs);
  }

  #canSuspend(): boolean {
    const { actions, services } = this.#parts;
    const isDurable = supports(services.providers.get(this.#execution.providerId).manifest, 'action.durable');
    return isDurable && actions.size > 0 && !this.#over && !this.#stop.signal.aborted;
  }

  #isSuspensionDue(waitedMs: number): boolean {
    const { services, ticket } = this.#parts;
    if (this.#draining || waitedMs >= services.limits.suspendAfterMs) return true;
    return (waitedMs >= SUSPEND_FOR_OTHERS_AFTER_MS && ticket.isSlotWanted()) || ticket.offerSlot();
  }

  /** Some harnesses find that a server is down only once they have the task. One that has worked never gets it twice. */
  async #runWithoutFailingServers(): Promise<EventDraft<'run.completed'>> {
    try {
      return await this.#runTurn();
    } catch (error) {
      if (this.#stop.signal.aborted || this.#hasWorked || !this.#servers.leaveOutFor(error)) throw error;
      await this.#letGo();
      return this.#runWithoutFailingServers();
    }
  }

  async #runTurn(): Promise<EventDraft<'run.completed'>> {
    const { services, tenant, writer, output, actions } = this.#parts;
    const { providers, readiness, sessions, store, limits } = services;
    const execution = this.#execution;
    const { resumption, reroutes, history } = this.#course;
    const resolved = resumption?.actions.length ? resumption.actions : undefined;
    const { providerId, effectiveConfig } = execution;
    const { signal } = this.#stop;

    const provider = providers.get(providerId);
    await untilAborted(readiness.assertReady(provider), signal, 0);
    const { attachments, baseline: snapshot } = await beginFiles(services, execution);
    const config = this.#servers.filter(
      await sessionConfigOf(store, tenant, execution, reroutes, provider.settings),
    );
    this.#meter = await services.gateway?.begin({
      tenant,
      execution,
      provider,
      model: config.model,
      onUsage: (data) => void writer.write({ type: 'usage.updated', data }, 0),
      onCall: (outline) => this.#model.begin(outline),
      stop: (error) => this.stop(error),
    });
    await services.admission?.confirm(tenant, provider, this.#meter?.endpoint !== undefined);
    const onLimit = (error: unknown): void => {
      this.#passedLimit = error;
      this.stop(error);
    };
    const withoutHistory = history !== 'native';
    const opening = {
      config,
      endpoint: this.#meter?.endpoint,
      signal,
      withoutHistory,
      onLimit,
      notify: this.#notify,
    };
    const acquired = await untilAborted(sessions.acquire(tenant, execution, provider, opening), signal, 0);
    const prompt = await buildPrompt({
      store,
      tenant,
      execution,
      provider,
      acquired,
      attachments,
      resolved,
      withoutTranscript: history === 'none',
    });
    if (history === 'native' && (acquired.warm || acquired.session.resumed)) this.history = 'native';
    else this.history = prompt.hasTranscript ? 'transcript' : 'none';
    const images = attachments.flatMap(({ mediaType, image }) => (image ? { mediaType, data: image } : []));
    const baseline = Promise.all([snapshot, acquired.host.beginTurn?.()]).then(() => {});
    // Only a harness that asks before every call, and runs no hook, can be left to think while the snapshot is taken.
    if (provider.manifest.capabilities['policy.enforce'] !== 'native' || effectiveConfig.trustWorkspace)
      await untilAborted(baseline, signal, 0);
    signal.throwIfAborted();
    const isFirstTry = !this.hasBegun;
    this.hasBegun = true;
    output.beginAttempt({ maxSteps: effectiveConfig.limits?.maxSteps, resumption, meter: this.#meter });
    // From this commit on, a crash ends the execution instead of giving the harness the task a second time.
    if (isFirstTry && resolved) await writer.commit({ type: 'run.resumed', data: {} });
    else if (isFirstTry && execution.state === 'starting')
      await writer.commit({ type: 'run.started', data: {} });
    const attached = execution.state === 'starting' ? attachmentNotices(attachments) : [];
    const notices = [
      ...(await sessions.takeNotices(execution.conversationId)),
      ...(isFirstTry ? [...attached, ...prompt.notices] : []),
      ...this.#servers.takeNotices(),
    ];
    for (const data of notices) await output.record({ type: 'notice', data });
    signal.throwIfAborted();

    const turn = createTurn({
      tenant,
      execution,
      prompt: prompt.text,
      images: supports(provider.manifest, 'input.image') ? images : [],
      baseline,
      disabledTools: config.additions?.disabledTools ?? [],
      workspace: acquired.host.workspace,
      writer,
      output,
      actions,
      resumption,
      stop: this.#stop,
      isOver: () => this.#over,
      admits: (event) => this.#admits(event),
      saveResumeToken: (token) => writer.retrying(() => this.#parts.saveResumeToken(providerId, token)),
    });
    const outcome = await untilAborted<unknown>(
      Promise.resolve(acquired.session.run(turn)),
      signal,
      limits.stopGraceMs,
    );
    this.#over = true;
    actions.abandon();
    output.finish();
    await Promise.all([this.#endMeter(), this.#checkLimits(signal)]);
    for (const data of (await acquired.host.endTurn?.()) ?? [])
      void writer.write({ type: 'notice', data }, 0);
    await writer.flushed();
    signal.throwIfAborted();
    this.#model.assertAnswered();

    const schema = effectiveConfig.outputSchema;
    const given = (outcome as TurnResult | undefined)?.result;
    if (!schema) return { type: 'run.completed', data: {} };
    const result = await untilAborted(validatedResult(tenant, schema, given, output.lastMessage), signal, 0);
    return { type: 'run.completed', data: { result } };
  }
}
