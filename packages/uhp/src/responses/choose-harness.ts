import type { Execution, Policy, StartExecutionRequest } from '@harness-runtime/protocol';
import { currentChoiceOf } from '@harness-runtime/protocol/internal';
import { UhpError } from '../errors.ts';
import { OWN_CHOICE_OF_MODEL } from '../harness-directory.ts';
import type { Task } from './input.ts';
import type { Scope } from './reader.ts';
import type { Segment } from './segment.ts';
import type { Submission } from './submission.ts';

/** The protocol wants every task bounded. */
const DEFAULT_TIMEOUT_SECONDS = 3600;

export type Target = Pick<StartExecutionRequest, 'providerId' | 'profileId' | 'config'>;

/** The harness that runs a task, with the task's own settings laid over its config. A branch may change harness. */
export async function chooseHarness(
  scope: Scope,
  { body, harnessId }: Submission,
  task: Task,
  previous: Segment | undefined,
  latest: Execution | undefined,
): Promise<Target> {
  if (previous && !body.branch) await assertSameHarness(scope, harnessId, previous);
  const harness = await scope.harnesses.resolve(scope.call, harnessId ?? previous?.opening.harnessId);
  const model = body.model === OWN_CHOICE_OF_MODEL ? undefined : body.model;
  const last = latest ?? previous?.opening.execution;
  const endpoint = last && currentChoiceOf(last).endpoint;
  if (model) await harness.assertRuns(model, endpoint);

  const submit = harness.submit(
    chosenPolicyOf(latest) ?? chosenPolicyOf(previous?.opening.execution),
    endpoint,
  );
  const instructions = [body.instructions, ...task.instructions].filter(Boolean);
  // The harness's own budgets are in its profile, which the deployment applies.
  const maxSteps = body.max_step ?? undefined;
  const seconds = body.timeout_seconds ?? (harness.hasTimeLimit ? undefined : DEFAULT_TIMEOUT_SECONDS);
  const limits = {
    ...(maxSteps !== undefined && { maxSteps }),
    ...(seconds !== undefined && { timeoutMs: seconds * 1000 }),
  };
  return {
    ...submit,
    config: {
      ...submit.config,
      ...(model && { model }),
      ...(instructions.length > 0 && { instructions: instructions.join('\n\n') }),
      ...(Object.keys(limits).length > 0 && { limits }),
      // The response stays open while the application works, and that wait does not count as working time.
      ...(harness.mayWaitForEver && { policy: { timeoutMs: (seconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000 } }),
    },
  };
}

/** The policy of an execution that has no profile to keep it in, unless it allows every call. */
function chosenPolicyOf(execution: Execution | undefined): Policy | undefined {
  const { profileId, policy } = execution?.effectiveConfig ?? {};
  const allowsAll = policy?.default === 'allow' && !policy.rules?.length;
  return profileId !== undefined || allowsAll ? undefined : policy;
}

export async function assertSameHarness(
  { call, harnesses }: Scope,
  named: string | undefined,
  { opening: { harnessId } }: Segment,
): Promise<void> {
  if (named === undefined || named === harnessId) return;
  if ((await harnesses.resolve(call, named)).id === harnessId) return;
  throw new UhpError(
    'harness_mismatch',
    `That session runs on ${harnessId}. Leave out harness_id, or start a branch or a new session.`,
    { param: 'metadata.harness_id' },
  );
}
