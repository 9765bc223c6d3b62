import type { Execution, ExecutionEvent } from '@harness-runtime/protocol';

export type Phase = 'queue' | 'start' | 'model' | 'tools' | 'person' | 'stop';

export interface Span {
  phase: Phase;
  from: number;
  to: number;
}

/** Gives each moment of an execution to one phase. Time in which nothing else is open counts as the model's. */
export class TimeSpent {
  readonly spans: Span[] = [];
  /** A call whose subagent has spoken leaves this set, since the subagent's own events tell what it does. */
  readonly #workingCalls = new Set<string>();
  #suspended = false;
  #isChecking = false;

  /** `execution` is the state after the event. */
  add(event: ExecutionEvent, execution: Execution): void {
    if ('parentCallId' in event.data && event.data.parentCallId) {
      this.#workingCalls.delete(event.data.parentCallId);
    }
    if (event.type === 'tool.started') this.#workingCalls.add(event.data.callId);
    if (event.type === 'tool.completed') this.#workingCalls.delete(event.data.callId);
    if (event.type === 'check.started') this.#isChecking = true;
    if (event.type === 'check.completed') this.#isChecking = false;
    if (event.type === 'run.suspended') this.#suspended = true;
    if (event.type === 'run.resumed') this.#suspended = false;

    const last = this.spans.at(-1);
    // The clocks of two servers may disagree, and no span runs backwards.
    const time = Math.max(Date.parse(event.time), last?.to ?? 0);
    if (last) last.to = time;
    const phase = this.#phaseOf(execution);
    if (phase && phase !== last?.phase) this.spans.push({ phase, from: time, to: time });
  }

  #phaseOf({ state, pendingActions }: Execution): Phase | undefined {
    switch (state) {
      case 'queued':
        return 'queue';
      case 'starting':
        return 'start';
      case 'awaiting_approval':
      case 'awaiting_input':
        return pendingActions.every(({ kind }) => kind === 'tool') ? 'tools' : 'person';
      case 'cancelling':
        return 'stop';
      case 'running':
        if (this.#suspended) return 'start';
        return this.#workingCalls.size > 0 || this.#isChecking ? 'tools' : 'model';
      default:
        return undefined;
    }
  }
}
