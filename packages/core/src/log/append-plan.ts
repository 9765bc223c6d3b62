import {
  type Action,
  applyEvent,
  type EventDraft,
  type Execution,
  type ExecutionEvent,
  type ExecutionState,
  isTerminalEvent,
  ProtocolError,
  type Submission,
} from '@harness-runtime/protocol';
import type { Appended } from '../ports/store.ts';

/** What a store writes for `createExecution`: the event `run.queued`, and the execution after it. */
export function planCreation(id: string, submission: Submission): Appended {
  const event = eventAt(id, 1, new Date().toISOString(), { type: 'run.queued', data: submission });
  return { events: [event], execution: applyEvent(undefined, event) };
}

/**
 * Numbers the drafts and checks each against the transition table. A store calls it inside the transaction that
 * appends. It withdraws pending actions together with a cancel or a terminal event, so none can be answered late.
 */
export function planAppend(
  before: Execution,
  drafts: readonly EventDraft[],
  ifState?: ExecutionState,
): Appended {
  if (ifState && before.state !== ifState) {
    throw new ProtocolError('INVALID_STATE', `Execution ${before.id} is ${before.state}, not ${ifState}.`, {
      details: { state: before.state },
    });
  }
  const time = new Date().toISOString();
  const events: ExecutionEvent[] = [];
  let execution = before;

  const add = (draft: EventDraft): void => {
    const event = eventAt(execution.id, execution.lastSequence + 1, time, draft);
    execution = applyEvent(execution, event);
    events.push(event);
  };
  const withdrawPending = (): void => {
    for (const { id } of execution.pendingActions) {
      add({ type: 'action.withdrawn', data: { actionId: id, reason: 'execution_ended' } });
    }
  };

  for (const draft of drafts) {
    if (isTerminalEvent(draft)) withdrawPending();
    add(draft);
    if (draft.type === 'run.cancelling') withdrawPending();
  }
  return { events, execution };
}

/** The action as it stands after the event that resolves it. */
export function resolveAction(
  action: Action,
  event: ExecutionEvent<'action.responded' | 'action.withdrawn'>,
): Action {
  if (event.type === 'action.withdrawn') return { ...action, state: 'withdrawn', resolvedAt: event.time };
  const { actionId: _, ...response } = event.data;
  return { ...action, state: 'responded', resolvedAt: event.time, response };
}

/** Stores keep no event ids and make them again with this, so the form of an id can never change. */
export function eventAt(
  executionId: string,
  sequence: number,
  time: string,
  { type, data }: EventDraft,
): ExecutionEvent {
  const id = `evt_${executionId.slice(executionId.indexOf('_') + 1)}_${sequence}`;
  return { id, executionId, sequence, type, time, data } as ExecutionEvent;
}
