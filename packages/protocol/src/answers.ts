import type { Action, ActionResponse, Question } from './action.ts';
import { ProtocolError } from './errors.ts';

/** Throws VALIDATION_ERROR unless the response is one that the action can take. */
export function checkResponse(action: Action, response: ActionResponse): void {
  if (action.kind === 'input') answersOf(action.payload.questions, response);
  else if (response.approved === undefined) refuse('approved', 'an approval needs true or false');
  else if (response.value !== undefined)
    refuse('value', 'an approval takes none; the call runs as it is or not at all');
}

/** The answers by question id, or `undefined` when they were declined. */
export function answersOf(
  questions: readonly Question[],
  { approved, value }: ActionResponse,
): Record<string, string[]> | undefined {
  if (approved === false)
    return value === undefined ? undefined : refuse('value', 'a declined action takes none');
  if (value === undefined) refuse('value', 'give the answer, or decline with approved: false');

  const ids = questions.map(({ id }) => id);
  const expected = `give an object with exactly the keys ${JSON.stringify(ids)}`;
  const isBare = typeof value === 'string' || Array.isArray(value);
  const given = new Map(isBare ? [[ids[0], value]] : Object.entries(value));
  if (given.size !== new Set(ids).size) refuse('value', expected);

  return Object.fromEntries(
    questions.map(({ id, multiSelect }) => {
      const answers = [given.get(id) ?? refuse('value', expected)].flat();
      if (answers.length !== 1 && !multiSelect)
        refuse('value', `the question ${JSON.stringify(id)} takes one answer`);
      return [id, answers];
    }),
  );
}

function refuse(path: string, message: string): never {
  throw new ProtocolError('VALIDATION_ERROR', `Invalid request: ${path}: ${message}.`, {
    details: { issues: [{ path, message }] },
  });
}
