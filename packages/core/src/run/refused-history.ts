import type { EventData, Execution, ExecutionError } from '@harness-runtime/protocol';
import { HISTORY_RESET } from '../log/progress.ts';
import type { Store } from '../ports/store.ts';
import { finishedTurns } from '../prompt/transcript.ts';

/** What a harness is given of the earlier turns. */
export type History = 'native' | 'transcript' | 'none';

const CODES_OF_REFUSAL = ['CONTEXT_EXCEEDED', 'MODEL_REFUSED', 'MODEL_REJECTED'];

/**
 * What an endpoint refused stays in the harness's history, and may get every later turn refused. Many harnesses mend
 * that themselves, so theirs is tried first. This gives the smaller history to try next, if there is reason to.
 */
export async function smallerHistory(
  store: Store,
  tenant: string,
  { conversationId, providerId }: Execution,
  failure: { error: ExecutionError; history: History },
): Promise<History | undefined> {
  const { error, history } = failure;
  if (!isRefusal(error) || history === 'none') return undefined;
  // A transcript is plain text, which an endpoint refuses only for its length or for what it says.
  if (history === 'transcript' && error.code === 'MODEL_REJECTED') return undefined;
  for await (const earlier of finishedTurns(store, tenant, conversationId)) {
    if (earlier.error && isRefusal(earlier.error)) return history === 'native' ? 'transcript' : 'none';
    if (earlier.state === 'succeeded' && earlier.providerId === providerId) break;
  }
  return undefined;
}

export function resetNotice({ code }: ExecutionError, history: History): EventData<'notice'> {
  const given = history === 'none' ? 'no earlier turns' : 'a transcript in place of its own history';
  return {
    code: HISTORY_RESET,
    message: `The model endpoint refused this turn after an earlier one (${code}), so the harness starts again with ${given}.`,
  };
}

/** A 404 is for the model's name or the route, whatever the history. */
function isRefusal({ code, details }: ExecutionError): boolean {
  return CODES_OF_REFUSAL.includes(code) && details?.status !== 404;
}
