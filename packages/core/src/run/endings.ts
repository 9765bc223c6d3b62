import type { EventData, EventDraft, Execution } from '@harness-runtime/protocol';
import { hasCode, onAbort } from '@harness-runtime/util/internal';
import { toExecutionError } from '../errors.ts';
import { requireExecution } from '../log/records.ts';
import type { Parked } from '../ports/lease.ts';
import { needOf } from '../providers/readiness.ts';
import { closingEvents } from './execution-files.ts';
import { logStep, type RunParts } from './parts.ts';
import { interrupted } from './recovery.ts';
import { choicesLeft } from './run-config.ts';

/** Logs that the harness is gone and the execution is not over. */
export async function suspend(run: RunParts, data: EventData<'run.suspended'>): Promise<undefined> {
  const { lease, progress, output, writer } = run;
  await writer.flushed();
  output.closeAll(progress.callsGuardedBy(data.actionIds));
  // After a crash there is nothing newer than what was saved.
  if (data.reason !== 'restart') await lease.save();
  await writer.commit({ type: 'run.suspended', data });
  logStep(run, 'execution suspended', { reason: data.reason });
}

/** Withdraws the actions that are overdue, and says what the execution now waits for. */
export async function park(run: RunParts): Promise<Parked> {
  const { services, progress, actions, writer } = run;
  if (services.draining.aborted && !services.store.persistent) throw interrupted();
  actions.abandon();
  const execution = await requireExecution(services.store, run.tenant, run.id);
  const timeoutMs = execution.effectiveConfig.policy?.timeoutMs ?? Infinity;
  let dueInMs = Infinity;
  for (const { id } of execution.pendingActions) {
    const leftMs = (progress.actions.get(id)?.raisedAt ?? Date.now()) + timeoutMs - Date.now();
    if (leftMs <= 0) actions.withdraw(id, 'timeout');
    else dueInMs = Math.min(dueInMs, leftMs);
  }
  await writer.flushed();
  run.stop.signal.throwIfAborted();
  const choices = choicesLeft(execution, progress.reroutes).map(needOf);
  const providerIds = progress.isUntouched() ? choices : choices.slice(0, 1);
  return { type: 'parked', providerIds, ...(dueInMs < Infinity && { dueInMs }) };
}

/**
 * Commits the terminal event. It gives false if the log refuses a success, because input was added at the last moment.
 * `following` settles once the run has read the cancel, if the log holds one.
 */
export async function end(run: RunParts, intended: EventDraft, following?: Promise<void>): Promise<boolean> {
  const { services, conversationId, lease, progress, writer } = run;
  const { closing, ending } =
    progress.phase === 'queued' ? { closing: [], ending: intended } : await saveResults(run, intended);
  lease.lost.throwIfAborted();
  const ended = await writer
    .commit(...closing, ending)
    .catch(async (error): Promise<Execution | undefined | false> => {
      const state = hasCode(error, 'INVALID_STATE') && error.details?.state;
      if (state === 'running' && ending.type === 'run.completed') return false;
      // It was cancelled, and perhaps deleted, in the queue. The session belongs to the execution before it.
      if (state === 'cancelled' || hasCode(error, 'NOT_FOUND')) return undefined;
      await services.sessions.close(conversationId);
      if (state !== 'cancelling') throw error;
      await following;
      return writer.commit(...closing, { type: 'run.cancelled', data: progress.cancel ?? {} });
    });
  if (ended === false) return false;
  // A failed check leaves the harness as sound as a success does.
  if (ended?.state === 'succeeded' || ended?.error?.code === 'CHECK_FAILED')
    services.sessions.release(conversationId);
  logStep(run, 'execution ended', { state: ended?.state ?? 'cancelled', code: ended?.error?.code });
  return true;
}

/** Work that could not be saved for the next node has not succeeded. */
async function saveResults(
  run: RunParts,
  ending: EventDraft,
): Promise<{ closing: EventDraft[]; ending: EventDraft }> {
  const { services, lease, stop } = run;
  // A server that must stop cannot wait for a long snapshot.
  const stopListening = onAbort(services.interrupted, () => stop.abort(interrupted()));
  try {
    await lease.checkOut();
    if (run.progress.phase === 'starting')
      await services.environments?.finishCutOff(run.tenant, run.conversationId);
    const closing = await closingEvents(services, run, stop.signal);
    await lease.save();
    return { closing, ending };
  } catch (error) {
    await services.sessions.close(run.conversationId);
    return { closing: [], ending: { type: 'run.failed', data: { error: toExecutionError(error) } } };
  } finally {
    stopListening();
  }
}
