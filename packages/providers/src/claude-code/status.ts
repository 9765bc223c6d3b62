import { faultError } from '@harness-runtime/formats/internal';
import { type EventData, ProtocolError } from '@harness-runtime/protocol';
import { clip } from '@harness-runtime/util/internal';
import { modelError } from '../shared/model-error.ts';
import { NAME } from './entry.ts';
import type { Message } from './messages.ts';

/** The notice for a system message that a user should know of. */
export function noticeOf(message: Message<'system'>): EventData<'notice'> | undefined {
  switch (message.subtype) {
    case 'api_retry': {
      const { error_status: status, error = 'unknown', attempt = '?', max_retries = '?' } = message;
      const cause = status === undefined ? 'could not be reached' : `answered ${status} (${error})`;
      return {
        code: 'MODEL_RETRY',
        message: `The model endpoint ${cause}. Retry ${attempt} of ${max_retries}.`,
      };
    }
    case 'compact_boundary': {
      const text = `${NAME} replaced the earlier history with a summary, to fit the model's context.`;
      return { code: 'CONTEXT_COMPACTED', message: text };
    }
    case 'model_refusal_fallback':
    case 'model_fallback': {
      const { original_model: from = 'The model', fallback_model: to = 'another model' } = message;
      const cause = message.subtype === 'model_fallback' ? 'was not available' : 'refused the request';
      return { code: 'MODEL_CHANGED', message: `${from} ${cause}, so ${NAME} went on with ${to}.` };
    }
    case 'informational':
      // A hook that stops a prompt would otherwise leave a success with no output and no reason.
      return message.prevent_continuation && message.content
        ? { code: 'HARNESS_WARNING', message: clip(message.content, 2000) }
        : undefined;
    default:
      return undefined;
  }
}

/** The first retry can renew a sign-in. After that, Claude Code would send the same refused key for three minutes. */
export function isKeyRefusedAgain({ error_status, attempt = 0 }: Message<'system'>): boolean {
  return error_status === 401 && attempt > 1;
}

/** A failed model call has the subtype `success`, so `is_error` decides. */
export function errorOf(result: Message<'result'>): ProtocolError | undefined {
  const { subtype, is_error, terminal_reason, api_error_status } = result;
  if (subtype === 'success' && !is_error) return undefined;
  const said = clip(result.errors?.join('\n') || result.result || subtype, 2000);
  if (result.stop_reason === 'refusal') return faultError({ kind: 'refusal', said });
  if (/exceeded the \d+ output token maximum/.test(said)) return faultError({ kind: 'cut', said });
  // The second is its own judgement, by the window that it was told.
  if (terminal_reason === 'prompt_too_long' || terminal_reason === 'blocking_limit')
    return faultError({ kind: 'window', said });
  if (terminal_reason === 'api_error' || api_error_status !== undefined) {
    return modelError(api_error_status, said);
  }
  if (subtype === 'error_max_structured_output_retries') {
    return new ProtocolError('OUTPUT_INVALID', `The model's output did not fit outputSchema. ${said}`);
  }
  return new ProtocolError('PROVIDER_ERROR', `${NAME} failed the turn: ${said}`);
}
