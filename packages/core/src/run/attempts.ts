import type { EventData, EventDraft, Execution } from '@harness-runtime/protocol';
import { toExecutionError } from '../errors.ts';
import { requireExecution } from '../log/records.ts';
import { needOf } from '../providers/readiness.ts';
import { Attempt, type AttemptResult, type AttemptTerms } from './attempt.ts';
import { assertChecksLeft, checkTurn } from './check.ts';
import { suspend } from './endings.ts';
import { logStep, type RunParts } from './parts.ts';
import { STOPPING_NOTICE, whyNotRecoverable } from './recovery.ts';
import { resetNotice, smallerHistory } from './refused-history.ts';
import { getResumeToken } from './resume-tokens.ts';
import { choicesLeft } from './run-config.ts';
import { setUp } from './setup.ts';

const REASONS_TO_FALL_BACK = new Set([
  'PROVIDER_UNAVAILABLE',
  'MODEL_AUTH',
  'MODEL_NO_CREDIT',
  'MODEL_RATE_LIMITED',
  'MODEL_UNAVAILABLE',
]);

/**
 * Gives the task to a harness, and checks what it did. Input that a turn has not taken gets a turn of its own, and so
 * does a failed check. Gives nothing when the execution must wait, and throws what fails it.
 */
export async function runAttempts(
  run: RunParts,
  found: Execution,
  isFinished = false,
): Promise<EventDraft<'run.completed'> | undefined> {
  const { progress } = run;
  if (progress.phase === 'starting' && progress.laterAttempts === 0) await run.storage.check();
  if (!isFinished && !(await setUp(run, found))) return undefined;
  for (let execution = found, isFollowUp = isFinished; ; isFollowUp = true) {
    assertChecksLeft(run, execution);
    const finished = progress.undelivered.size === 0 ? progress.finishedTurn?.data : undefined;
    const data = finished ?? (await finishTurn(run, execution, isFollowUp));
    if (!data) return undefined;
    // The agent has had the failure, so a further turn must not bring it again.
    progress.failedCheck = undefined;
    if (execution.effectiveConfig.check && progress.undelivered.size === 0) {
      const hasVerdict = await checkTurn(run, await betweenTurns(run), data);
      if (!hasVerdict) return undefined;
    }
    if (!progress.failedCheck && progress.undelivered.size === 0) return { type: 'run.completed', data };
    execution = await betweenTurns(run);
  }
}

/** Tries the execution's provider, and then each fallback while nothing has been done. */
async function finishTurn(
  run: RunParts,
  found: Execution,
  isFinished: boolean,
): Promise<EventData<'run.completed'> | undefined> {
  const { services, lease, progress, output, writer } = run;
  for (let execution = found, isFollowUp = isFinished; ; isFollowUp = false) {
    const [current, next] = choicesLeft(execution, progress.reroutes);
    if (progress.reroutes > 0 && current && (await lease.isReadyOnlyElsewhere(needOf(current))))
      return undefined;
    const result = await attempt(run, execution, { history: 'native', isFollowUp });
    if (result.type === 'completed') return result.data;
    if (result.type === 'suspended') return suspend(run, result.data);

    const error = toExecutionError(result.error);
    if (error.code === 'PROVIDER_UNAVAILABLE') services.readiness.doubt(execution.providerId);
    // A supervisor may signal the harness together with the server, and the harness then seems to have crashed.
    if (result.isShutdown || (services.draining.aborted && error.code === 'PROVIDER_ERROR'))
      return leaveForNextServer(run, execution, result);
    if (!next || !result.isUntouched || !REASONS_TO_FALL_BACK.has(error.code)) throw result.error;
    output.closeAll();
    const { providerId, model, endpoint } = next;
    execution = await writer.commit({
      type: 'run.rerouted',
      data: {
        providerId,
        fallback: progress.reroutes,
        ...(model && { model }),
        ...(endpoint && { endpoint }),
        error,
      },
    });
  }
}

/** Withdraws the actions that the finished turn left pending, and gives the execution as the next turn finds it. */
export async function betweenTurns(run: RunParts): Promise<Execution> {
  for (const id of run.progress.pending) run.actions.withdraw(id, 'provider');
  await run.writer.flushed();
  return requireExecution(run.services.store, run.tenant, run.id);
}

/** Tries again with less history if the model endpoint may have refused the turn for it. */
async function attempt(run: RunParts, execution: Execution, terms: AttemptTerms): Promise<AttemptResult> {
  const { services, tenant, conversationId, lease, progress, output, writer } = run;
  const { providerId } = execution;
  logStep(run, progress.suspension ? 'execution resuming' : 'execution starting', { providerId });
  const result = await new Attempt(run, execution, terms).run();
  if (result.type !== 'failed' || !result.isUntouched || services.draining.aborted) return result;
  const error = toExecutionError(result.error);
  const smaller = await smallerHistory(services.store, tenant, execution, { error, history: result.history });
  if (!smaller) return result;

  output.closeAll();
  const reset = await writer.commit({ type: 'notice', data: resetNotice(error, smaller) });
  const token = await getResumeToken(services.store, { tenant, conversationId, providerId });
  const again = await attempt(run, reset, { history: smaller, isFollowUp: false });
  // The history was not the cause, so the harness keeps its own for the next turn.
  if (token && again.type === 'failed' && !progress.mayHaveRunTool())
    await lease.saveResumeToken(providerId, token);
  return again;
}

/** An orderly stop is judged by the same rule as a crash. */
async function leaveForNextServer(
  run: RunParts,
  { providerId }: Execution,
  { error, isShutdown, hasBegun, actionIds }: Extract<AttemptResult, { type: 'failed' }>,
): Promise<undefined> {
  const { services, progress, writer } = run;
  if (!services.store.persistent) throw error;
  if (!hasBegun) {
    if (progress.restarts > 0) await writer.commit({ type: 'notice', data: STOPPING_NOTICE });
    return undefined;
  }
  await writer.flushed();
  const execution = await requireExecution(services.store, run.tenant, run.id);
  const { manifest } = services.providers.get(providerId);
  const refusal = whyNotRecoverable({ execution, manifest, progress, actionIds, filesUpTo: Infinity });
  if (refusal) throw isShutdown ? refusal : error;
  return suspend(run, { reason: 'shutdown', actionIds });
}
