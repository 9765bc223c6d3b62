import type { Turn } from '@harness-runtime/core';
import type { EventData, ToolCall, Usage } from '@harness-runtime/protocol';

/** What an agent and its subagents count together. */
interface Totals {
  ids: number;
  usage?: Usage;
}

/** Writes the events of one agent or subagent. It makes its own ids, since a model's may repeat. */
export class Reporter {
  readonly turn: Turn;
  readonly parentCallId: string | undefined;
  readonly #totals: Totals;

  constructor(turn: Turn, parentCallId?: string, totals: Totals = { ids: 0 }) {
    this.turn = turn;
    this.parentCallId = parentCallId;
    this.#totals = totals;
  }

  forSubagent(callId: string): Reporter {
    return new Reporter(this.turn, callId, this.#totals);
  }

  newId(prefix: 'call' | 'message'): string {
    return `${prefix}_${++this.#totals.ids}`;
  }

  async startCall(described: Omit<ToolCall, 'callId'>): Promise<ToolCall> {
    const call = { callId: this.newId('call'), ...described };
    await this.turn.emit({ type: 'tool.started', data: { ...call, parentCallId: this.parentCallId } });
    return call;
  }

  completeCall(data: EventData<'tool.completed'>): Promise<void> {
    return this.turn.emit({ type: 'tool.completed', data: { ...data, parentCallId: this.parentCallId } });
  }

  notice(code: string, message: string): Promise<void> {
    return this.turn.emit({ type: 'notice', data: { code, message } });
  }

  addUsage(ofCall: Usage): Promise<void> {
    const usage = { inputTokens: 0, outputTokens: 0, ...this.#totals.usage };
    for (const name of Object.keys(ofCall) as (keyof Usage)[]) {
      const count = ofCall[name];
      if (count !== undefined) usage[name] = (usage[name] ?? 0) + count;
    }
    this.#totals.usage = usage;
    return this.turn.emit({ type: 'usage.updated', data: usage });
  }
}
