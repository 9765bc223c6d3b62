import {
  applyEvent,
  type Execution,
  type ExecutionEvent,
  ExecutionSchema,
  isTerminalEvent,
} from '@harness-runtime/protocol';
import { check, checkEqual, Mismatch } from '../check.ts';

/** Holds a whole log to the rules that bind every log, whichever case produced it. */
export function checkLog(events: ExecutionEvent[]): void {
  const ids = new Set<string>();
  let execution: Execution | undefined;
  for (const [index, event] of events.entries()) {
    checkEqual(event.sequence, index + 1, 'the next sequence in the log (EVT-1)');
    check(!ids.has(event.id), 'each event to have an id of its own (EVT-1)', event);
    ids.add(event.id);
    if (execution) checkEqual(event.executionId, execution.id, 'the executionId of an event (EVT-1)');
    if (isTerminalEvent(event)) {
      checkEqual(execution?.pendingActions ?? [], [], 'the actions pending at the terminal event (ACT-7)');
    }
    if (event.type === 'run.completed') {
      const undelivered = execution?.steers?.filter(({ delivered }) => !delivered) ?? [];
      checkEqual(undelivered, [], 'the undelivered inputs of an execution that succeeds (STE-2)');
      if (execution?.effectiveConfig.check)
        check(
          execution.check?.passed,
          'the last check of an execution that succeeds to have passed (CHK-3)',
          execution.check,
        );
    }
    execution = admit(execution, event);
  }
  checkMessages(events);
  checkToolCalls(events);
  checkInputs(events);
}

export function checkFold(
  { rewoundAt: _rewoundAt, ...execution }: Execution,
  events: ExecutionEvent[],
): void {
  const folded = events.slice(0, execution.lastSequence).reduce<Execution | undefined>(admit, undefined);
  // Parsing drops the fields of later versions, which this fold does not know.
  checkEqual(
    ExecutionSchema.parse(execution),
    ExecutionSchema.parse(folded),
    'the execution, as the fold of its log (STA-3),',
  );
}

function admit(execution: Execution | undefined, event: ExecutionEvent): Execution {
  try {
    return applyEvent(execution, event);
  } catch (error) {
    throw new Mismatch('a log that the transition table admits (STA-1)', error);
  }
}

function checkMessages(events: ExecutionEvent[]): void {
  const open = new Map<string, string>();
  for (const { type, data } of events) {
    if (type === 'output.text.delta') open.set(data.messageId, (open.get(data.messageId) ?? '') + data.text);
    if (type !== 'output.text.done') continue;
    const joined = open.get(data.messageId);
    if (data.truncated) check(joined?.startsWith(data.text), 'the start of the message (EVT-10)', data);
    else checkEqual(data.text, joined, 'the text of output.text.done, as its deltas joined (EVT-9),');
    open.delete(data.messageId);
  }
  checkEqual([...open.keys()], [], 'the messages left open (EVT-9)');
}

function checkToolCalls(events: ExecutionEvent[]): void {
  const open = new Set<string>();
  for (const event of events) {
    if (event.type === 'tool.started') {
      check(!open.has(event.data.callId), 'one tool.started for a call (EVT-11)', event);
      open.add(event.data.callId);
    } else if (event.type === 'action.required' && event.data.kind === 'tool') {
      check(open.has(event.data.payload.callId), 'an open call for an action of kind tool (TOOL-1)', event);
    } else if (event.type === 'tool.output.delta' || event.type === 'tool.completed') {
      check(open.has(event.data.callId), 'a call that has started and not completed (EVT-11)', event);
      if (event.type === 'tool.completed') open.delete(event.data.callId);
    }
  }
  checkEqual([...open], [], 'the tool calls left open (EVT-11)');
}

/** The fold has refused an input that comes twice, and a delivery of one that is not waiting. */
function checkInputs(events: ExecutionEvent[]): void {
  const idsIn = (wanted: string): string[] =>
    events.flatMap(({ type, data }) => (type === wanted && 'inputId' in data ? data.inputId : []));
  const delivered = idsIn('input.delivered');
  const received = idsIn('input.received').filter((id) => delivered.includes(id));
  checkEqual(delivered, received, 'the order of the delivered inputs (STE-1)');
}
