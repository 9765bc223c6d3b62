import type { ExecutionEvent, ToolAction, ToolCall, Usage } from '@harness-runtime/protocol';
import { commandItemOf } from '../adapters/commands.ts';
import type { ExecutionReader } from '../adapters/execution-reader.ts';
import { readWithSpans, type SpanStep } from '../adapters/spans.ts';
import { outputOf } from '../adapters/turns.ts';
import { toolCallIdOf } from './client-tools.ts';
import { interruptIdOf, interruptingActions, interruptOf } from './interrupts.ts';
import { heldLengths, type RunInput } from './run-input.ts';

type AgUiEvent = { type: string } & Record<string, unknown>;

/** Translates one segment of an execution into one run, from after RUN_STARTED to its last event. */
export class RunEvents {
  readonly #reader: ExecutionReader;
  /** What is still to be left out because the client has it, in characters by id. */
  readonly #held: Map<string, number>;
  /** The calls that the client has a result for. */
  readonly #answered: Set<unknown>;
  /** The calls whose subagents have started in this run and not finished. */
  readonly #subagents = new Set<string>();

  constructor(reader: ExecutionReader, messages: RunInput['messages']) {
    this.#reader = reader;
    this.#answered = new Set(messages.map(({ toolCallId }) => toolCallId));
    this.#held = new Map(
      [...heldLengths(messages)].map(([id, length]) => [id, length - (reader.lengths.get(id) ?? 0)]),
    );
  }

  async *read(
    ids: { threadId: string; runId: string },
    signal: AbortSignal,
  ): AsyncGenerator<AgUiEvent, void> {
    const reader = this.#reader;
    const usageBefore = reader.usage;
    // Those that the run before suspended, which may have nothing more to say.
    for (const callId of reader.parentCallIds) yield* this.#startSubagent(callId);
    for await (const step of readWithSpans(reader, signal)) {
      const source = 'span' in step ? step.span : step.data;
      const parentCallId = 'parentCallId' in source ? source.parentCallId : undefined;
      yield* this.#startSubagent(parentCallId);
      const subagentRunId = parentCallId && reader.idOf('agent', parentCallId);
      for (const event of 'span' in step ? this.#ofSpan(step) : this.#ofEvent(step))
        yield { subagentRunId, ...event };
    }
    yield* this.#suspendSubagents();
    // Only now, since a call that is settled by the end of the run must not look like one to carry out.
    const waiting = reader.pending.filter((action) => action.kind === 'tool');
    for (const action of waiting) yield* this.#ofClientCall(action);

    const { end, usage, executionId } = reader;
    const totals = {
      usage: usage && [usageOf(usage, usageBefore)],
      metadata: { harness: { executionId, usage } },
    };
    if (end?.type === 'run.failed') {
      const { code, message } = end.data.error;
      yield { type: 'RUN_ERROR', code, message, ...totals };
      return;
    }
    const interrupts = interruptingActions(reader).map((action) => interruptOf(reader, action));
    const pendingToolCallIds = waiting.map((action) => toolCallIdOf(reader, action));
    const pause =
      interrupts.length > 0 ? { type: 'interrupt', interrupts } : { type: 'success', pendingToolCallIds };
    const outcome = end ? { type: end.type === 'run.completed' ? 'success' : 'cancelled' } : pause;
    const result = end?.type === 'run.completed' ? (end.data.result ?? undefined) : undefined;
    yield { type: 'RUN_FINISHED', ...ids, outcome, result, ...totals };
  }

  *#ofSpan(step: SpanStep): Generator<AgUiEvent> {
    const { id: messageId, kind } = step.span;
    const prefix = kind === 'text' ? 'TEXT_MESSAGE' : 'REASONING_MESSAGE';
    if (step.type === 'span.delta') {
      const delta = this.#unseen(messageId, step.text);
      if (delta) yield { type: `${prefix}_CONTENT`, messageId, delta };
    } else if (step.type === 'span.start') {
      if (kind === 'reasoning') yield { type: 'REASONING_START', messageId };
      yield { type: `${prefix}_START`, messageId, role: kind === 'text' ? 'assistant' : 'reasoning' };
    } else {
      yield { type: `${prefix}_END`, messageId };
      if (kind === 'reasoning') yield { type: 'REASONING_END', messageId };
    }
  }

  *#ofEvent(event: ExecutionEvent): Generator<AgUiEvent> {
    const { type, data, sequence } = event;
    const reader = this.#reader;
    const activity = (activityType: string, id: string): AgUiEvent => ({
      type: 'ACTIVITY_SNAPSHOT',
      messageId: reader.idOf(activityType, id),
      activityType,
      content: data,
    });
    switch (type) {
      case 'input.received': {
        const messageId = reader.idOf('steer', data.inputId);
        if (this.#held.has(messageId)) return;
        yield { type: 'TEXT_MESSAGE_START', messageId, role: 'user' };
        yield { type: 'TEXT_MESSAGE_CONTENT', messageId, delta: reader.steers.get(data.inputId) };
        return yield { type: 'TEXT_MESSAGE_END', messageId };
      }
      case 'action.responded':
      case 'action.withdrawn': {
        const action = reader.actions.get(data.actionId);
        if (action?.kind !== 'tool') return;
        const toolCallId = toolCallIdOf(reader, action);
        if (this.#answered.has(toolCallId)) return;
        yield* this.#ofClientCall(action);
        const messageId = reader.idOf('result', action.id);
        return yield { type: 'TOOL_CALL_RESULT', messageId, toolCallId, content: outputOf(action) };
      }
      case 'tool.started':
        return yield* this.#ofCall(reader.idOf('call', data.callId), data);
      case 'tool.output.delta': {
        const value = { toolCallId: reader.idOf('call', data.callId), text: data.text };
        return yield { type: 'CUSTOM', name: 'harness.tool-output', value };
      }
      case 'tool.completed': {
        const { callId, status, output, diff } = data;
        if (this.#subagents.delete(callId)) {
          const subagentRunId = reader.idOf('agent', callId);
          yield status === 'succeeded'
            ? { type: 'SUBAGENT_FINISHED', subagentRunId }
            : { type: 'SUBAGENT_ERROR', subagentRunId, code: status, message: output || status };
        }
        return yield {
          type: 'TOOL_CALL_RESULT',
          messageId: reader.idOf('result', callId),
          toolCallId: reader.idOf('call', callId),
          content: output,
          metadata: { harness: { status, diff } },
        };
      }
      case 'setup.started':
      case 'setup.completed':
      case 'check.started':
      case 'check.completed': {
        const { kind, id, content } = commandItemOf(reader, event);
        return yield { type: 'ACTIVITY_SNAPSHOT', messageId: id, activityType: kind, content };
      }
      case 'setup.output.delta':
        return yield { type: 'CUSTOM', name: 'harness.setup-output', value: data };
      case 'plan.updated':
        return yield activity('plan', data.parentCallId ?? '');
      case 'artifact.created':
        return yield activity('artifact', data.id);
      case 'notice':
        return yield activity('notice', String(sequence));
    }
  }

  #ofClientCall(action: ToolAction): Generator<AgUiEvent> {
    return this.#ofCall(toolCallIdOf(this.#reader, action), { ...action.payload, kind: 'other' });
  }

  *#ofCall(toolCallId: string, { name, kind, input }: Omit<ToolCall, 'callId'>): Generator<AgUiEvent> {
    const delta = this.#unseen(toolCallId, JSON.stringify(input));
    if (!delta) return;
    yield { type: 'TOOL_CALL_START', toolCallId, toolCallName: name, metadata: { harness: { kind } } };
    yield { type: 'TOOL_CALL_ARGS', toolCallId, delta };
    yield { type: 'TOOL_CALL_END', toolCallId };
  }

  #unseen(id: string, text: string): string {
    const held = this.#held.get(id) ?? 0;
    if (held <= 0) return text;
    this.#held.set(id, held - text.length);
    return text.slice(held);
  }

  /** One that works on after its call has completed is only named on its events, since an id cannot start twice. */
  *#startSubagent(callId: string | undefined): Generator<AgUiEvent> {
    const reader = this.#reader;
    const call = callId && reader.calls.get(callId);
    if (!call || call.completed || this.#subagents.has(callId)) return;
    const { name, parentCallId } = call;
    // Added at once in case a harness makes a call its own ancestor, and again so that it stands after its parent.
    this.#subagents.add(callId);
    yield* this.#startSubagent(parentCallId);
    this.#subagents.delete(callId);
    const isNested = parentCallId !== undefined && this.#subagents.has(parentCallId);
    this.#subagents.add(callId);
    yield {
      type: 'SUBAGENT_STARTED',
      subagentRunId: reader.idOf('agent', callId),
      name,
      parentToolCallId: reader.idOf('call', callId),
      parentSubagentRunId: isNested ? reader.idOf('agent', parentCallId) : undefined,
    };
  }

  *#suspendSubagents(): Generator<AgUiEvent> {
    const reader = this.#reader;
    for (const callId of [...this.#subagents].reverse()) {
      const interruptIds = reader.pending
        .filter(
          ({ kind, payload }) =>
            kind === 'approval' && reader.calls.get(payload.callId)?.parentCallId === callId,
        )
        .map((action) => interruptIdOf(reader, action));
      const outcome = { type: 'suspended', interruptIds };
      yield { type: 'SUBAGENT_FINISHED', subagentRunId: reader.idOf('agent', callId), outcome };
    }
  }
}

/** AG-UI counts each run alone, where an execution counts from its start. */
function usageOf(now: Usage, before: Usage | undefined): object {
  const since = (key: keyof Usage): number | undefined => {
    const total = now[key];
    return total === undefined ? undefined : Math.max(total - (before?.[key] ?? 0), 0);
  };
  return {
    inputTokens: since('inputTokens'),
    outputTokens: since('outputTokens'),
    cachedInputTokens: since('cacheReadTokens'),
    cacheWriteInputTokens: since('cacheWriteTokens'),
  };
}
