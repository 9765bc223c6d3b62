import { join } from 'node:path';
import { Progress } from '@harness-runtime/core/internal';
import { applyEvent, type Execution, ProtocolError } from '@harness-runtime/protocol';
import { hasCode } from '@harness-runtime/util/internal';
import { saveFile } from '../save-file.ts';
import { type Begun, discard, type Evaluation, openConversation } from './conversations.ts';
import { resultOf, type TrialResult } from './outcome.ts';
import { pinned } from './pins.ts';
import type { Trial } from './plan.ts';

/** The trial as an earlier run began it, or else the environment to begin it in. */
type Start = Begun | { environmentId: string | undefined };

export function titleOf({ task, candidate, repeat }: Trial): string {
  return `${task.name} on ${candidate.name}, #${repeat}`;
}

/** Throws when the runtime is out of reach or the command is stopped, and then leaves the trial to the next run. */
export async function runTrial(evaluation: Evaluation, trial: Trial, start: Start): Promise<TrialResult> {
  const { journal, signal, keep } = evaluation;
  const begun = 'executionId' in start ? start : await begin(evaluation, trial, start.environmentId);
  const result = 'outcome' in begun ? begun : await collect(evaluation, trial, begun);
  // A terminal sends Ctrl-C to more processes than this one, and what dies of it has not failed.
  if (result.outcome !== 'passed') signal.throwIfAborted();
  journal.append({ type: 'result', key: trial.key, result });
  if (result.conversationId && !keep) await discard(evaluation, result.conversationId);
  return result;
}

/** Gives a fault if the runtime refuses. */
async function begin(
  evaluation: Evaluation,
  trial: Trial,
  environmentId: string | undefined,
): Promise<Begun | TrialResult> {
  const { client, journal, signal } = evaluation;
  const { key, task, candidate, request } = trial;
  let conversationId: string | undefined;
  try {
    ({ id: conversationId } = await openConversation(evaluation, {
      title: titleOf(trial),
      workspace: task.git && { git: pinned(task.git, journal) },
      environmentId,
      metadata: { trial: key },
    }));
    const metadata = { evaluation: journal.id, task: task.name, candidate: candidate.name };
    const { id } = await client.startExecution({ ...request, conversationId, metadata }, { signal });
    return { conversationId, executionId: id };
  } catch (error) {
    return { ...faultOf(error), conversationId };
  }
}

async function collect(evaluation: Evaluation, { key }: Trial, begun: Begun): Promise<TrialResult> {
  const { conversationId, executionId } = begun;
  const result = await follow(evaluation, executionId).catch((error: unknown) => {
    // Behind any other error the work may be going on, or done.
    if (!hasCode(error, 'NOT_FOUND')) throw error;
    return faultOf(error);
  });
  const patch = result.outcome === 'fault' ? undefined : await keepPatch(evaluation, executionId, key);
  return { ...result, patch, conversationId };
}

/** Throws what would strike every other trial too. */
function faultOf(error: unknown): TrialResult {
  if (!(error instanceof ProtocolError) || ['UNAUTHENTICATED', 'STORE_UNAVAILABLE'].includes(error.code))
    throw error;
  return { outcome: 'fault', error: { code: error.code, message: error.message } };
}

async function follow({ client, signal }: Evaluation, id: string): Promise<TrialResult> {
  const progress = new Progress();
  let execution: Execution | undefined;
  for await (const event of client.streamEvents(id, { signal })) {
    execution = applyEvent(execution, event);
    progress.replay(event);
  }
  return resultOf(execution ?? (await client.getExecution(id)), progress.workedMs);
}

/** The result is paid for, so it stands without its patch. */
async function keepPatch(
  { client, journal }: Evaluation,
  id: string,
  key: string,
): Promise<string | undefined> {
  try {
    const name = `trial-${key}.patch`;
    await saveFile(join(journal.patches, name), await client.downloadPatch(id));
    return name;
  } catch (error) {
    if (error instanceof ProtocolError) return undefined;
    throw error;
  }
}
