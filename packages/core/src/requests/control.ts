import {
  type Action,
  type ActionResponse,
  type CancelExecutionRequest,
  type Execution,
  isTerminalState,
  ProtocolError,
} from '@harness-runtime/protocol';
import { checkResponse } from '@harness-runtime/protocol/internal';
import { canonicalJson, clip, hasCode } from '@harness-runtime/util/internal';
import { requireExecution, requireExtent } from '../log/records.ts';
import type { Store } from '../ports/store.ts';

// Each of these appends to the log, and whoever runs the execution reacts. INVALID_STATE from the store means that
// another writer came first, so they look again.

export async function cancelExecution(
  store: Store,
  tenant: string,
  id: string,
  data: CancelExecutionRequest,
): Promise<Execution> {
  for (;;) {
    const { state } = await requireExtent(store, tenant, id);
    if (isTerminalState(state) || state === 'cancelling') return requireExecution(store, tenant, id);
    const appended = await (state === 'queued'
      ? store.append(tenant, id, [{ type: 'run.cancelled', data }], { ifState: 'queued' })
      : store.append(tenant, id, [{ type: 'run.cancelling', data }])
    ).catch(ignoreLostRace);
    if (appended) return appended;
  }
}

export async function respondToAction(
  store: Store,
  tenant: string,
  id: string,
  actionId: string,
  response: ActionResponse,
): Promise<Execution> {
  for (;;) {
    const action = await store.getAction(tenant, actionId);
    await requireExtent(store, tenant, id);
    if (action?.executionId !== id) {
      const message = `Execution ${id} has no action with the id ${JSON.stringify(clip(String(actionId), 128))}.`;
      throw new ProtocolError('ACTION_NOT_FOUND', message);
    }
    checkResponse(action, response);
    if (action.state !== 'pending') {
      if (action.response && canonicalJson(action.response) === canonicalJson(response))
        return requireExecution(store, tenant, id);
      throw alreadyResolved(action);
    }
    const appended = await store
      .append(tenant, id, [{ type: 'action.responded', data: { actionId, ...response } }])
      .catch(ignoreLostRace);
    if (appended) return appended;
  }
}

function alreadyResolved({ id, state }: Action): ProtocolError {
  const what =
    state === 'withdrawn' ? 'was withdrawn and takes no answer' : 'has already been given another answer';
  return new ProtocolError('ACTION_ALREADY_RESOLVED', `Action ${id} ${what}.`, { details: { state } });
}

function ignoreLostRace(error: unknown): undefined {
  if (!hasCode(error, 'INVALID_STATE')) throw error;
}
