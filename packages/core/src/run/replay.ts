import { applyEvent, type Execution } from '@harness-runtime/protocol';
import type { RunParts } from './attempt.ts';
import { HISTORY_RESET } from './refused-history.ts';

/** Where an earlier server left an execution. */
interface Replayed {
  execution: Execution;
  /** The actions of a suspension that no harness has taken up. */
  suspendedOn: string[] | undefined;
  resumptions: number;
  reroutes: number;
  /** Of the last event that raised or answered an action, or ended a call. */
  lastStep: number;
  cancel: { reason?: string | undefined } | undefined;
}

/** Reads a log up to `lastSequence`, and sets the parts as if they had written it. */
export async function replay(parts: RunParts, id: string, lastSequence: number): Promise<Replayed> {
  const { services, tenant, output, actions, clock } = parts;
  const raisedAt = new Map<string, number>();
  const found: Omit<Replayed, 'execution'> = {
    suspendedOn: undefined,
    resumptions: 0,
    reroutes: 0,
    lastStep: 0,
    cancel: undefined,
  };
  let execution: Execution | undefined;

  for await (const events of services.reader.follow(tenant, id, {})) {
    for (const event of events.filter(({ sequence }) => sequence <= lastSequence)) {
      if (execution?.state === 'running' && !found.suspendedOn) {
        clock.add(Math.max(0, Date.parse(event.time) - Date.parse(execution.updatedAt)));
      }
      execution = applyEvent(execution, event);
      output.restore(event);
      if (event.type === 'action.required') raisedAt.set(event.data.id, Date.parse(event.data.createdAt));
      if (event.type.startsWith('action.') || event.type === 'tool.completed')
        found.lastStep = event.sequence;
      if (event.type === 'run.rerouted') found.reroutes++;
      if (event.type === 'notice' && event.data.code === HISTORY_RESET) found.resumptions++;
      if (event.type === 'run.cancelling') found.cancel = event.data;
      if (event.type === 'run.suspended') found.suspendedOn = event.data.actionIds;
      if (event.type === 'run.resumed') {
        found.suspendedOn = undefined;
        found.resumptions++;
      }
    }
    if (execution?.lastSequence === lastSequence) break;
  }
  if (!execution) throw new Error(`The log of ${id} is empty.`);

  const timeoutMs = execution.effectiveConfig.policy?.timeoutMs;
  for (const action of execution.pendingActions) {
    const waitedMs = Math.max(0, Date.now() - (raisedAt.get(action.id) ?? 0));
    actions.adopt(action.id, timeoutMs && Math.max(0, timeoutMs - waitedMs));
  }
  return { execution, ...found };
}
