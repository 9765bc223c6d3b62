import type { Action, EventData } from '@harness-runtime/protocol';
import { applyEvent, type Execution, type ExecutionEvent } from '@harness-runtime/sdk';
import { MarkdownPieces } from './markdown-pieces.ts';
import { type Plan, type Row, type RowContent, RowTree, type ToolContent } from './rows.ts';
import { type Span, TimeSpent } from './time-spent.ts';

/**
 * What the console shows of one execution, folded an event at a time. The cost of an event does not grow with the log,
 * and so the lists here grow in place.
 */
export class Transcript {
  execution: Execution | undefined;
  /** The main agent's latest. */
  plan: Plan = [];
  pendingActions: Action[] = [];
  toolCalls = 0;
  readonly events: ExecutionEvent[] = [];
  readonly #tree = new RowTree();
  readonly #time = new TimeSpent();
  /** The name of the row of the setup command or the check that began last. */
  #command = '';
  readonly #messages = new Map<string, MarkdownPieces>();

  get rows(): readonly Row[] {
    return this.#tree.rows;
  }

  get spans(): readonly Span[] {
    return this.#time.spans;
  }

  /** The sequence to resume after. */
  get cursor(): number {
    return this.execution?.lastSequence ?? 0;
  }

  /** Passes over an event that it has already seen. */
  add(event: ExecutionEvent): void {
    if (event.sequence <= this.cursor) return;
    this.execution = applyEvent(this.execution, event);
    this.events.push(event);
    this.#time.add(event, this.execution);
    this.#draw(event);
  }

  #draw({ type, data, sequence, time }: ExecutionEvent): void {
    switch (type) {
      case 'run.queued':
        this.#put('prompt', { kind: 'prompt', input: data.input });
        break;
      case 'input.received':
        this.#put(`input:${data.inputId}`, { kind: 'prompt', input: data.input });
        break;
      case 'output.text.delta':
        this.#addText(data);
        break;
      case 'output.text.done':
        this.#messages.delete(data.messageId);
        break;
      case 'output.reasoning.delta': {
        const name = `reasoning:${data.messageId}`;
        const row = this.#get(name);
        const text = (row?.kind === 'reasoning' ? row.text : '') + data.text;
        this.#put(name, { kind: 'reasoning', text }, data.parentCallId);
        break;
      }
      case 'tool.started': {
        this.toolCalls++;
        const tool = { kind: 'tool', call: data, status: 'running', output: '', startedAt: time } as const;
        this.#put(`call:${data.callId}`, tool, data.parentCallId);
        break;
      }
      case 'tool.output.delta':
        this.#changeCall(data.callId, ({ output }) => ({ output: output + data.text }));
        break;
      case 'tool.completed':
        this.#changeCall(data.callId, ({ output }) => ({
          status: data.status,
          output: data.output || output,
          diff: data.diff,
          endedAt: time,
        }));
        break;
      case 'setup.started':
        this.#beginCommand(`setup:${sequence}`, 'Setup', data.command, time);
        break;
      case 'setup.output.delta':
        this.#change(this.#command, ({ output }) => ({ output: output + data.text }));
        break;
      case 'check.started': {
        const { command = '' } = this.execution?.effectiveConfig.check ?? {};
        this.#beginCommand(`check:${sequence}`, `Check ${data.attempt}`, command, time);
        break;
      }
      case 'setup.completed':
      case 'check.completed':
        this.#change(this.#command, ({ output }) => ({
          status: data.exitCode === 0 ? 'succeeded' : 'failed',
          output: 'output' in data ? data.output : output,
          endedAt: time,
        }));
        break;
      case 'plan.updated':
        if (data.parentCallId === undefined) this.plan = data.steps;
        this.#put(`plan:${data.parentCallId ?? ''}`, { kind: 'plan', steps: data.steps }, data.parentCallId);
        break;
      case 'artifact.created':
        this.#put(`artifact:${data.id}`, { kind: 'artifact', artifact: data });
        break;
      case 'action.required':
        this.pendingActions = [...this.pendingActions, data];
        if (data.kind === 'approval') this.#changeCall(data.payload.callId, () => ({ status: 'waiting' }));
        break;
      case 'action.responded':
        this.#resolve(data.actionId, { state: 'responded', response: data, resolvedAt: time });
        break;
      case 'action.withdrawn':
        this.#resolve(data.actionId, { state: 'withdrawn', resolvedAt: time }, data.reason);
        break;
      case 'run.completed':
      case 'run.failed':
      case 'run.cancelled':
        this.pendingActions = [];
        this.#cutOffCommand(time);
        break;
      default: {
        const message = noticeOf({ type, data } as ExecutionEvent);
        const code = type === 'notice' ? data.code : type;
        if (message !== undefined) this.#put(`notice:${sequence}`, { kind: 'notice', code, message });
      }
    }
  }

  #addText({ messageId, text, parentCallId }: EventData<'output.text.delta'>): void {
    const pieces = this.#messages.get(messageId) ?? new MarkdownPieces();
    this.#messages.set(messageId, pieces);
    const first = pieces.sealed.length;
    pieces.append(text);
    for (const [offset, markdown] of [...pieces.sealed.slice(first), pieces.open].entries()) {
      const name = `text:${first + offset}:${messageId}`;
      const content = { kind: 'text', markdown } as const;
      if (first + offset === 0) this.#put(name, content, parentCallId);
      else this.#tree.put(this.#key(name), content, this.#key(`text:0:${messageId}`), { indent: false });
    }
  }

  #resolve(id: string, outcome: Pick<Action, 'state' | 'response' | 'resolvedAt'>, reason?: string): void {
    const action = this.pendingActions.find((pending) => pending.id === id);
    if (!action) return;
    this.pendingActions = this.pendingActions.filter((pending) => pending !== action);
    // The row of the call shows what the application answered.
    if (action.kind === 'tool') return;
    const callId = action.kind === 'approval' ? action.payload.callId : undefined;
    if (callId) this.#changeCall(callId, ({ status }) => (status === 'waiting' ? { status: 'running' } : {}));
    const resolved = { ...action, ...outcome };
    this.#put(`action:${id}`, { kind: 'action', action: resolved, withdrawnBecause: reason }, callId);
  }

  /** It is drawn as a call of a shell is. */
  #beginCommand(rowName: string, name: string, command: string, time: string): void {
    this.#cutOffCommand(time);
    this.#command = rowName;
    const call = { callId: rowName, name, kind: 'execute', input: { command } } as const;
    this.#put(rowName, { kind: 'tool', call, status: 'running', output: '', startedAt: time });
  }

  /** One that a cancel or a restart stops may have no event for its end. */
  #cutOffCommand(endedAt: string): void {
    const row = this.#get(this.#command);
    if (row?.kind === 'tool' && !row.endedAt)
      this.#put(this.#command, { ...row, status: 'cancelled', endedAt });
  }

  #changeCall(callId: string, change: (tool: ToolContent) => Partial<ToolContent>): void {
    this.#change(`call:${callId}`, change);
  }

  #change(name: string, change: (tool: ToolContent) => Partial<ToolContent>): void {
    const row = this.#get(name);
    if (row?.kind === 'tool') this.#put(name, { ...row, ...change(row) });
  }

  #get(name: string): Row | undefined {
    return this.#tree.get(this.#key(name));
  }

  #put(name: string, content: RowContent, parentCallId?: string): void {
    this.#tree.put(this.#key(name), content, parentCallId && this.#key(`call:${parentCallId}`));
  }

  #key(name: string): string {
    return `${this.execution?.id}:${name}`;
  }
}

function noticeOf({ type, data }: ExecutionEvent): string | undefined {
  switch (type) {
    case 'notice':
      return data.message;
    case 'run.rerouted':
      return `${data.providerId}${data.model ? ` with ${data.model}` : ''}${data.endpoint ? ` on ${data.endpoint}` : ''} took over. ${data.error.message}`;
    case 'run.suspended':
      return `The harness was stopped (${data.reason}).${data.actionIds.length > 0 ? ' It starts again once it has its answers.' : ''}`;
    case 'run.resumed':
      return 'The harness was started again.';
    case 'run.cancelling':
      return data.reason && `Stopped: ${data.reason}`;
    default:
      return undefined;
  }
}
