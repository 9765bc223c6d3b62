import { inputText } from '@harness-runtime/formats/internal';
import type {
  Check,
  EventData,
  EventDraft,
  ExecutionEvent,
  Tool,
  ToolCall,
  ToolKind,
} from '@harness-runtime/protocol';
import { head } from '@harness-runtime/util/internal';
import { MAX_MESSAGE_LENGTH } from '../requests/limits.ts';

export type Message = EventData<'output.text.done'>;

/** The notices that mark a new harness process for the same execution. */
export const HISTORY_RESET = 'HISTORY_RESET';
export const RESTARTED = 'RESTARTED';
/** Marks an orderly stop that came before the new harness had the task, when there is nothing to suspend. */
export const SERVER_STOPPING = 'SERVER_STOPPING';

interface OpenCall {
  parentCallId: string | undefined;
  /** False too for a call that hosts a subagent, whose own calls are in the log. */
  hasSideEffects: boolean;
  /** Its approval was refused, so it never runs. */
  denied?: true;
  /** Left by a harness that is gone. Nothing is at work on it until the next one is allowed to make it. */
  orphaned?: true;
}

interface LoggedAction {
  raisedAt: number;
  /** The call that waits for it. */
  callId: string | undefined;
  /** It asks the application to carry that call out. */
  isTool: boolean;
  /** The sequence number of its answer or withdrawal. */
  resolvedAt?: number;
}

export function hasSideEffects(kind: ToolKind): boolean {
  return kind !== 'read' && kind !== 'fetch';
}

export function isApplicationCall({ kind, name }: ToolCall, tools: readonly Tool[] = []): boolean {
  return kind === 'other' && tools.some((tool) => tool.name === name);
}

/** How far a run has come, as a fold over its log. A run replays what is stored, and then folds what it writes. */
export class Progress {
  phase: 'queued' | 'starting' | 'started' = 'queued';
  /** Present until a harness has taken the execution up again. */
  suspension: EventData<'run.suspended'> | undefined;
  cancel: EventData<'run.cancelling'> | undefined;
  /** Grows with each turn after the first, so that the ids of each can be told apart. */
  laterAttempts = 0;
  reroutes = 0;
  /** Those of the application. */
  tools: readonly Tool[] = [];
  /** How often it has gone on after a restart, since it was last stopped in an orderly way. */
  restarts = 0;

  readonly messages = new Map<string, Message>();
  /** The last message of the agent itself that is over. */
  lastMessage: Message | undefined;
  readonly calls = new Map<string, OpenCall>();
  /** Tool calls begun so far, and those of them that are known not to have run. */
  steps = 0;
  deniedSteps = 0;
  readonly actions = new Map<string, LoggedAction>();
  readonly pending = new Set<string>();
  /** The text of each added input by its id, oldest first, and the ids of those that the agent does not have. */
  readonly steers = new Map<string, string>();
  readonly undelivered = new Set<string>();

  /** The checks that have run to their end, and those of them that failed. */
  checks = 0;
  failedChecks = 0;
  /** The agent has done its part, and only the check and the ending are left. */
  finishedTurn: { data: EventData<'run.completed'>; hasPassed: boolean } | undefined;
  /** The failure that the next turn must mend. */
  failedCheck: EventData<'check.completed'> | undefined;

  /** A replay measures these two from the log. The run's output and its clock add to them. */
  outputLength = 0;
  workedMs = 0;
  /** The sequence number of the last call that may have changed files since they were saved for a suspension or a check. */
  lastChange = 0;
  /** When a harness was last given the task. Only a replay knows. */
  beganAt = '';

  /** A call with side effects was closed with no result, and no harness has gone on from there. */
  #hasCutCall = false;
  /** It was last suspended on an action, whose outcome a fresh start would lose. */
  #hasAsked = false;
  #lastTime = 0;
  #unsureMs = 0;

  replay(event: ExecutionEvent): void {
    this.#addTime(event);
    if (event.type === 'run.started' || event.type === 'run.resumed') this.beganAt = event.time;
    if (event.type.endsWith('.delta')) this.outputLength += (event.data as { text: string }).text.length;
    else if (event.type.startsWith('tool.')) this.outputLength += JSON.stringify(event.data).length;
    this.see(event, event.sequence);
  }

  /** `sequence` is not known for an event that the run has just written, and matters only to a recovery. */
  see({ type, data }: EventDraft, sequence = 0): void {
    const parent = 'parentCallId' in data && data.parentCallId && this.calls.get(data.parentCallId);
    if (parent) parent.hasSideEffects = false;
    switch (type) {
      case 'output.text.delta':
        this.#hasCutCall = false;
        this.#addText(data);
        break;
      case 'output.text.done':
        this.#endMessage(data);
        break;
      case 'tool.started':
        this.#hasCutCall = false;
        this.calls.set(data.callId, {
          parentCallId: data.parentCallId,
          // What the application has done for a call is known from the call's action, and changes no file.
          hasSideEffects: hasSideEffects(data.kind) && !isApplicationCall(data, this.tools),
        });
        this.steps++;
        break;
      case 'tool.completed':
        this.#endCall(data, sequence);
        break;
      case 'action.required':
        this.#raise(data);
        break;
      case 'input.received':
        this.steers.set(data.inputId, inputText(data.input));
        this.undelivered.add(data.inputId);
        break;
      case 'input.delivered':
        this.undelivered.delete(data.inputId);
        this.finishedTurn = undefined;
        this.laterAttempts++;
        break;
      case 'check.started':
        this.finishedTurn = {
          data: data.result === undefined ? {} : { result: data.result },
          hasPassed: false,
        };
        this.failedCheck = undefined;
        // The turn has ended in order, and its files are saved.
        this.lastChange = 0;
        this.#hasCutCall = false;
        break;
      case 'check.completed':
        this.#endCheck(data);
        break;
      case 'action.responded':
      case 'action.withdrawn':
        this.#resolve(data, sequence);
        break;
      case 'run.queued':
        this.tools = data.effectiveConfig.tools ?? [];
        break;
      case 'run.starting':
        this.phase = 'starting';
        break;
      case 'run.started':
        this.phase = 'started';
        break;
      case 'run.rerouted':
        this.reroutes++;
        this.laterAttempts++;
        break;
      case 'run.suspended':
        this.#suspend(data);
        break;
      case 'run.resumed':
        this.suspension = undefined;
        this.actions.clear();
        this.laterAttempts++;
        break;
      case 'run.cancelling':
        this.cancel = data;
        break;
      case 'notice':
        if (data.code === HISTORY_RESET) this.laterAttempts++;
        if (data.code === RESTARTED) this.restarts++;
        if (data.code === SERVER_STOPPING) this.restarts = 0;
    }
  }

  hasUsedUpChecks(check: Check | undefined): boolean {
    return this.failedChecks >= (check?.maxAttempts ?? 1);
  }

  mayHaveRunTool(): boolean {
    return this.steps > this.deniedSteps;
  }

  /** Whether another harness can begin the task afresh, with nothing done twice and no answer lost. */
  isUntouched(): boolean {
    return !this.mayHaveRunTool() && !this.#hasAsked;
  }

  /** Whether a call may have had a part of its effects. One that these actions guard has not begun. */
  hasUnfinishedCall(actionIds: readonly string[]): boolean {
    const guarded = this.callsGuardedBy(actionIds);
    return this.#hasCutCall || [...this.calls].some(([id, call]) => call.hasSideEffects && !guarded.has(id));
  }

  callsGuardedBy(actionIds: readonly string[]): Set<string | undefined> {
    return new Set(actionIds.map((id) => this.actions.get(id)?.callId));
  }

  /** The actions that are pending, or were resolved after this sequence number, or whose result no call has reported. */
  actionsOpenAt(sequence: number): string[] {
    return [...this.actions].flatMap(([id, { resolvedAt, isTool, callId = '' }]) =>
      resolvedAt === undefined || resolvedAt > sequence || (isTool && this.calls.has(callId)) ? id : [],
    );
  }

  #raise({ id, kind, payload, createdAt }: EventData<'action.required'>): void {
    const callId = kind === 'input' ? undefined : payload.callId;
    this.actions.set(id, { raisedAt: Date.parse(createdAt), callId, isTool: kind === 'tool' });
    this.pending.add(id);
  }

  #resolve(data: EventData<'action.responded' | 'action.withdrawn'>, sequence: number): void {
    const action = this.actions.get(data.actionId);
    this.pending.delete(data.actionId);
    if (action) action.resolvedAt = sequence;
    const call = action?.callId === undefined || action.isTool ? undefined : this.calls.get(action.callId);
    const isRefused = 'approved' in data ? data.approved === false : data.reason === 'timeout';
    if (call && isRefused) Object.assign(call, { denied: true, hasSideEffects: false });
  }

  #endCheck(check: EventData<'check.completed'>): void {
    this.checks++;
    this.finishedTurn = check.passed ? { data: this.finishedTurn?.data ?? {}, hasPassed: true } : undefined;
    if (check.passed) return;
    this.failedChecks++;
    this.failedCheck = check;
    this.laterAttempts++;
  }

  #suspend(suspension: EventData<'run.suspended'>): void {
    this.suspension = suspension;
    this.#hasAsked = suspension.actionIds.length > 0;
    this.lastChange = 0;
    this.#hasCutCall = false;
    if (suspension.reason !== 'restart') this.restarts = 0;
    for (const call of this.calls.values()) call.orphaned = true;
  }

  #endCall({ callId, status }: EventData<'tool.completed'>, sequence: number): void {
    if (status === 'denied') this.deniedSteps++;
    else if (this.calls.get(callId)?.hasSideEffects) {
      this.lastChange = sequence;
      this.#hasCutCall ||= status === 'cancelled';
    }
    this.calls.delete(callId);
  }

  #addText(delta: EventData<'output.text.delta'>): void {
    const message: Message = this.messages.get(delta.messageId) ?? { ...delta, text: '' };
    this.messages.set(delta.messageId, message);
    if (message.truncated) return;
    message.text += delta.text;
    if (message.text.length <= MAX_MESSAGE_LENGTH) return;
    message.text = head(message.text, MAX_MESSAGE_LENGTH);
    message.truncated = true;
  }

  #endMessage(message: Message): void {
    this.messages.delete(message.messageId);
    if (message.parentCallId !== undefined) return;
    const start = message.continues ? this.lastMessage : undefined;
    this.lastMessage = start ? { ...start, ...message, text: start.text + message.text } : message;
  }

  /** A recovery logs usage, closes messages and calls, and then suspends. The time before those events was downtime, not work. */
  #addTime({ type, data, time }: ExecutionEvent): void {
    const now = Date.parse(time);
    if (this.phase === 'started' && !this.suspension && this.pending.size === 0)
      this.#unsureMs += Math.max(0, now - this.#lastTime);
    this.#lastTime = now;
    const isCutCall = type === 'tool.completed' && data.status === 'cancelled';
    if (isCutCall || type === 'output.text.done' || type === 'usage.updated') return;
    if (type !== 'run.suspended' || data.reason !== 'restart') this.workedMs += this.#unsureMs;
    this.#unsureMs = 0;
  }
}
