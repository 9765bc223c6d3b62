import type { Turn } from '@harness-runtime/core';
import type { MockStep } from '@harness-runtime/protocol';

/** Of the message that repeats a failed check, which is no step. */
export const FAILURE_ID = 'failure';

/** The steps that an execution has yet to play, by its log. The ids of calls and messages name their steps. */
export async function stepsLeft(
  steps: readonly MockStep[],
  turn: Turn,
): Promise<[index: number, MockStep][]> {
  let script = [...steps];
  const stepOf = (id: string): number => Number(/\d+/.exec(id)?.[0]) - 1;
  let next = 0;
  const firstWith = (key: string): number => script.findIndex((step, index) => index >= next && key in step);
  for await (const events of turn.earlierEvents?.() ?? []) {
    for (const { type, data } of events) {
      // The task begins afresh.
      if (type === 'run.rerouted' || (type === 'notice' && data.code === 'HISTORY_RESET'))
        [script, next] = [[...steps], 0];
      if (type === 'tool.started') next = stepOf(data.callId);
      if (type === 'tool.completed' && data.status !== 'cancelled') {
        next = stepOf(data.callId);
        // Of a `call` step, the message is left.
        if ('call' in (script[next] ?? {})) script[next] = { text: data.output };
        else next++;
      }
      // The same call collects the application's answer. An approval may have changed its input.
      if (type === 'action.required' && data.kind === 'tool') script[next] = { call: data.payload };
      if (type === 'action.required' && data.kind === 'input') next = firstWith('input');
      if (type === 'artifact.created') next = firstWith('artifact') + 1;
      if (type === 'output.reasoning.delta') next = stepOf(data.messageId) + 1;
      if (type !== 'output.text.done' || data.messageId.startsWith(FAILURE_ID)) continue;
      const index = stepOf(data.messageId);
      const step = script[index];
      const length = step && 'text' in step ? step.text.length * (step.repeat ?? 1) : 0;
      next = data.truncated || data.text.length >= length ? index + 1 : index;
    }
  }
  return [...script.entries()].slice(Math.max(next, 0));
}
