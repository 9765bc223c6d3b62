import type { EventData, ExecutionEvent, InputAction, ToolAction } from '@harness-runtime/protocol';
import { commandItemOf } from '../adapters/commands.ts';
import type { ExecutionReader } from '../adapters/execution-reader.ts';
import { readWithSpans, type SpanStep } from '../adapters/spans.ts';
import { outputOf } from '../adapters/turns.ts';

type Chunk = { type: string } & Record<string, unknown>;

const QUESTION_TOOL = 'askUser';
const STATES = { 'run.completed': 'succeeded', 'run.failed': 'failed', 'run.cancelled': 'cancelled' };

/** Translates one segment of an execution. Every segment adds to the one message that has the execution's id. */
export async function* readChunks(reader: ExecutionReader, signal: AbortSignal): AsyncGenerator<Chunk, void> {
  const { executionId } = reader;
  const shown = new Set(reader.actions.keys());
  yield {
    type: 'start',
    messageId: executionId,
    messageMetadata: { harness: { executionId, pendingActionIds: [] } },
  };
  yield { type: 'start-step' };
  for await (const step of readWithSpans(reader, signal)) {
    if ('span' in step) yield chunkOfSpan(step);
    else yield* chunksOfEvent(reader, step, shown);
  }
  const { end, cursor, usage, pending } = reader;
  for (const action of pending)
    if (action.kind !== 'approval' && !shown.has(action.id)) yield clientCallOf(action);
  yield { type: 'finish-step' };

  const harness = {
    cursor,
    usage,
    pendingActionIds: pending.map(({ id }) => id),
    ...(end && { state: STATES[end.type], ...end.data }),
  };
  yield { type: 'message-metadata', messageMetadata: { harness } };
  if (end?.type === 'run.failed') yield { type: 'error', errorText: end.data.error.message };
  else if (end?.type === 'run.cancelled') yield { type: 'abort', reason: end.data.reason };
  else yield { type: 'finish', finishReason: end ? 'stop' : 'tool-calls' };
}

function chunkOfSpan(step: SpanStep): Chunk {
  const { id, kind, parentCallId } = step.span;
  if (step.type === 'span.delta') return { type: `${kind}-delta`, id, delta: step.text };
  if (step.type === 'span.end') return { type: `${kind}-end`, id };
  return { type: `${kind}-start`, id, providerMetadata: parentCallId && { harness: { parentCallId } } };
}

function* chunksOfEvent(
  reader: ExecutionReader,
  event: ExecutionEvent,
  shown: Set<string>,
): Generator<Chunk> {
  const { type, data } = event;
  switch (type) {
    case 'input.received':
    case 'input.delivered': {
      const steer = { text: reader.steers.get(data.inputId), delivered: type === 'input.delivered' };
      return yield { type: 'data-steer', id: reader.idOf('steer', data.inputId), data: steer };
    }
    case 'tool.started':
      return yield {
        type: 'tool-input-available',
        toolCallId: reader.idOf('call', data.callId),
        toolName: data.name,
        input: data.input,
        dynamic: true,
        providerExecuted: true,
        toolMetadata: { harness: { kind: data.kind, callId: data.callId, parentCallId: data.parentCallId } },
      };
    case 'tool.output.delta': {
      // A preliminary output would send everything so far again with each piece.
      const piece = { toolCallId: reader.idOf('call', data.callId), text: data.text };
      return yield { type: 'data-tool-output', data: piece, transient: true };
    }
    case 'tool.completed':
      return yield* chunksOfResult(reader, data);
    case 'action.required':
      if (data.kind !== 'approval') return;
      return yield {
        type: 'tool-approval-request',
        approvalId: data.id,
        toolCallId: reader.idOf('call', data.payload.callId),
        reason: data.description,
        // A harness may ask for more than the call showed as it started.
        approvalDescriptor: { harness: { action: data } },
      };
    case 'action.responded':
    case 'action.withdrawn': {
      const action = reader.actions.get(data.actionId);
      if (action?.kind === 'approval' && !reader.calls.get(action.payload.callId)?.completed) {
        const approved = action.response?.approved === true;
        yield { type: 'tool-approval-response', approvalId: action.id, approved, reason: data.reason };
      }
      if (!action || action.kind === 'approval') return;
      // What is settled already must not reach the client's `onToolCall`.
      if (!shown.has(action.id)) yield { ...clientCallOf(action), providerExecuted: true };
      const isTool = action.kind === 'tool';
      const output = isTool ? action.response?.result : action.response?.value;
      return yield output === undefined
        ? {
            type: 'tool-output-error',
            toolCallId: action.id,
            errorText: isTool ? outputOf(action) : 'The questions were not answered.',
          }
        : { type: 'tool-output-available', toolCallId: action.id, output };
    }
    case 'setup.started':
    case 'setup.completed':
    case 'check.started':
    case 'check.completed': {
      const { kind, id, content } = commandItemOf(reader, event);
      return yield { type: `data-${kind}`, id, data: content };
    }
    case 'setup.output.delta':
      return yield { type: 'data-setup-output', data, transient: true };
    case 'plan.updated':
      return yield { type: 'data-plan', id: reader.idOf('plan', data.parentCallId ?? ''), data };
    case 'artifact.created':
      return yield { type: 'data-artifact', id: data.id, data };
    case 'notice':
      return yield { type: 'data-notice', id: event.id, data };
  }
}

function* chunksOfResult(reader: ExecutionReader, result: EventData<'tool.completed'>): Generator<Chunk> {
  const { callId, status, output, diff } = result;
  const toolCallId = reader.idOf('call', callId);
  const action = [...reader.actions.values()].findLast(
    ({ kind, payload }) => kind === 'approval' && payload.callId === callId,
  );
  if (status === 'denied' || (action && status !== 'succeeded' && !action.response?.approved)) {
    // The AI SDK knows no denial without an approval, so one by the policy is given an automatic one.
    const approvalId = action?.id ?? reader.idOf('policy', callId);
    if (!action) yield { type: 'tool-approval-request', approvalId, toolCallId, isAutomatic: true };
    yield {
      type: 'tool-approval-response',
      approvalId,
      approved: false,
      reason: action?.response?.reason ?? output,
    };
    return yield { type: 'tool-output-denied', toolCallId };
  }
  const providerMetadata = { harness: { status, diff } };
  yield status === 'succeeded'
    ? { type: 'tool-output-available', toolCallId, output, providerMetadata }
    : { type: 'tool-output-error', toolCallId, errorText: output || status, providerMetadata };
}

function clientCallOf({ id, kind, title, payload }: InputAction | ToolAction): Chunk {
  const call =
    kind === 'tool'
      ? { toolName: payload.name, input: payload.input }
      : { toolName: QUESTION_TOOL, title, input: payload };
  return { type: 'tool-input-available', toolCallId: id, ...call };
}
