import { ProtocolError } from './errors.ts';
import { type EventData, type ExecutionEvent, isKnownEvent, type UnknownEvent } from './events.ts';
import type { Execution, ExecutionState } from './execution.ts';
import { isTerminalEvent, isTerminalState, TRANSITIONS } from './state-machine.ts';

/**
 * The execution as it stands after one more event. Pass `undefined` with the first event.
 * Throws INVALID_STATE for an event that the transition table does not admit. It changes neither argument.
 */
export function applyEvent(
  execution: Execution | undefined,
  event: ExecutionEvent | UnknownEvent,
): Execution {
  if (!execution) return begin(event);
  if (event.sequence <= execution.lastSequence) refuse(execution, event, 'it is not after the last event');
  if (isTerminalState(execution.state)) refuse(execution, event, 'nothing follows a terminal event');

  const next = { ...execution, lastSequence: event.sequence, updatedAt: event.time };
  if (!isKnownEvent(event)) return next;
  record(next, event);

  const moves = TRANSITIONS[event.type];
  if (!moves) return next;
  const targets = moves[execution.state] ?? refuse(execution, event, 'the transition table has no such move');
  next.state = targets.length === 1 ? (targets[0] as ExecutionState) : stateForPendingActions(next);
  if (isTerminalEvent(event)) return { ...next, endedAt: event.time, pendingActions: [] };
  return next;
}

/** The execution that a log describes, or `undefined` for an empty log. */
export function foldEvents(events: Iterable<ExecutionEvent | UnknownEvent>): Execution | undefined {
  let execution: Execution | undefined;
  for (const event of events) execution = applyEvent(execution, event);
  return execution;
}

function begin(event: ExecutionEvent | UnknownEvent): Execution {
  if (!isKnownEvent(event) || event.type !== 'run.queued') {
    throw new ProtocolError('INVALID_STATE', `A log begins with run.queued, not with ${event.type}.`);
  }
  const { conversationId, providerId, input, requiredCapabilities, effectiveConfig, metadata } = event.data;
  return {
    id: event.executionId,
    conversationId,
    providerId,
    state: 'queued',
    input,
    requiredCapabilities,
    effectiveConfig,
    metadata,
    lastSequence: event.sequence,
    pendingActions: [],
    createdAt: event.time,
    updatedAt: event.time,
  };
}

function record(next: Execution, event: ExecutionEvent): void {
  switch (event.type) {
    case 'run.started':
      next.startedAt = event.time;
      break;
    case 'run.rerouted':
      next.providerId = event.data.providerId;
      if (event.data.fallback !== undefined) next.fallback = event.data.fallback;
      break;
    case 'run.completed':
      if (next.steers?.some(({ delivered }) => !delivered)) refuse(next, event, 'an input is not delivered');
      if (event.data.result !== undefined) next.result = event.data.result;
      break;
    case 'run.failed':
      next.error = event.data.error;
      break;
    case 'input.received': {
      const { inputId } = event.data;
      if (next.steers?.some((steer) => steer.inputId === inputId))
        refuse(next, event, 'it has that input already');
      next.steers = [...(next.steers ?? []), { inputId, sequence: event.sequence, delivered: false }];
      break;
    }
    case 'input.delivered': {
      const { steers = [] } = next;
      const waiting = steers.find(({ inputId, delivered }) => inputId === event.data.inputId && !delivered);
      if (!waiting) refuse(next, event, 'that input is not waiting');
      next.steers = steers.map((steer) => (steer === waiting ? { ...steer, delivered: true } : steer));
      break;
    }
    case 'output.text.done':
      if (event.data.parentCallId === undefined) recordMessage(next, event.data);
      break;
    case 'check.completed':
      next.check = { passed: event.data.passed, attempts: event.data.attempt };
      break;
    case 'usage.updated':
      next.usage = event.data;
      break;
    case 'action.required':
      next.pendingActions = [...next.pendingActions, { id: event.data.id, kind: event.data.kind }];
      break;
    case 'action.responded':
    case 'action.withdrawn': {
      const others = next.pendingActions.filter(({ id }) => id !== event.data.actionId);
      if (others.length === next.pendingActions.length) refuse(next, event, 'that action is not pending');
      next.pendingActions = others;
      break;
    }
  }
}

function recordMessage(next: Execution, { text, truncated, continues }: EventData<'output.text.done'>): void {
  next.finalOutput = (continues ? (next.finalOutput ?? '') : '') + text;
  if (truncated) next.finalOutputTruncated = true;
  else if (next.finalOutputTruncated && !continues) next.finalOutputTruncated = false;
}

function stateForPendingActions({ pendingActions }: Execution): ExecutionState {
  if (pendingActions.some(({ kind }) => kind === 'approval')) return 'awaiting_approval';
  return pendingActions.length > 0 ? 'awaiting_input' : 'running';
}

function refuse({ id, state }: Execution, event: { type: string }, why: string): never {
  throw new ProtocolError(
    'INVALID_STATE',
    `Execution ${id} is ${state} and cannot take ${event.type}: ${why}.`,
    {
      details: { state },
    },
  );
}
