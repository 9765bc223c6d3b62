import { UhpError } from '../errors.ts';
import { responseIdOf } from '../ids.ts';
import { assertSameHarness } from './choose-harness.ts';
import { questionIdOf, responseTo } from './questions.ts';
import { findResponse, type Scope } from './reader.ts';
import { metadataWith } from './request-record.ts';
import type { Answer, CreateResponse } from './request-schemas.ts';
import type { Segment } from './segment.ts';
import { type Accepted, repeats, type Submission } from './submission.ts';

/** The answer that a request holds, if it holds one. */
export function answerIn({ input, previous_response_id, branch }: CreateResponse): Answer | undefined {
  const answer = typeof input === 'string' ? undefined : input.find((item) => item.type === 'input_response');
  if (!answer) return undefined;
  if (branch) throw invalid('An answer cannot start a branch. Leave out one of the two.', 'branch');
  if (input.length > 1) throw invalid('An input_response must be the only item of the input.', 'input');
  if (!previous_response_id)
    throw invalid('An answer needs the response that asked as previous_response_id.', 'previous_response_id');
  return answer;
}

/** Resolves the action that the execution waits for, which begins its next response. */
export async function answerQuestion(
  scope: Scope,
  submission: Submission,
  answer: Answer,
): Promise<Accepted> {
  const { body, record } = submission;
  const found = await findResponse(scope, body.previous_response_id ?? '', 'previous_response_id');
  const { execution, segment, next } = found;
  if (next && repeats(submission, next.record)) return { id: next.id, isRepeat: true };
  await assertSameHarness(scope, submission.harnessId, segment);

  const action = segment.question;
  if (!action || questionIdOf(action.id) !== answer.input_request_id)
    throw notPending(`The response ${segment.id} did not end on that question.`);
  if (!execution.pendingActions.some(({ id }) => id === action.id)) throw whyClosed(next);

  const response = { ...responseTo(action, answer.answer), metadata: metadataWith(record, body.metadata) };
  try {
    await scope.call.runtime.respondToAction(execution.id, action.id, response);
  } catch (error) {
    if ((error as { code?: string }).code !== 'ACTION_ALREADY_RESOLVED') throw error;
    throw whyClosed((await findResponse(scope, segment.id)).next);
  }
  return { id: responseIdOf({ executionId: execution.id, part: segment.opening.part + 1 }), isRepeat: false };
}

function whyClosed(next: Segment | undefined): UhpError {
  if (!next) return notPending('The task ended before the question was answered. Send a new task.');
  const [sequel, detail] = [`The task went on as ${next.id}.`, { next_response_id: next.id }];
  return next.opening.followsExpiry
    ? new UhpError('input_request_expired', `The question has expired. ${sequel}`, { param: 'input', detail })
    : notPending(`The question is no longer open. ${sequel}`, detail);
}

function notPending(message: string, detail?: Record<string, string>): UhpError {
  return new UhpError('input_not_pending', message, { param: 'input', detail });
}

function invalid(message: string, param: string): UhpError {
  return new UhpError('invalid_input', message, { param });
}
