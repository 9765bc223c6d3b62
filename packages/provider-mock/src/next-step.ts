import type { Turn } from '@harness-runtime/core';
import type { MockStep } from '@harness-runtime/protocol';

/** The index of the step that an execution goes on from, by its log. The ids of calls and messages name their steps. */
export async function nextStep(script: readonly MockStep[], turn: Turn): Promise<number> {
  const stepOf = (id: string): number => Number(/\d+/.exec(id)?.[0]) - 1;
  let next = 0;
  const firstWith = (key: string): number => script.findIndex((step, index) => index >= next && key in step);
  for await (const events of turn.earlierEvents?.() ?? []) {
    for (const { type, data } of events) {
      // The task begins afresh.
      if (type === 'run.rerouted' || (type === 'notice' && data.code === 'HISTORY_RESET')) next = 0;
      if (type === 'tool.started') next = stepOf(data.callId);
      if (type === 'tool.completed' && data.status !== 'cancelled') next = stepOf(data.callId) + 1;
      if (type === 'action.required' && data.kind === 'input') next = firstWith('input');
      if (type === 'artifact.created') next = firstWith('artifact') + 1;
      if (type === 'output.reasoning.delta') next = stepOf(data.messageId) + 1;
      if (type !== 'output.text.done') continue;
      const index = stepOf(data.messageId);
      const step = script[index];
      const length = step && 'text' in step ? step.text.length * (step.repeat ?? 1) : 0;
      next = data.truncated || data.text.length >= length ? index + 1 : index;
    }
  }
  return Math.max(next, 0);
}
