import type { ModelFault } from '@harness-runtime/formats/internal';
import { newId } from '../blocks.ts';
import {
  type ErrorWriter,
  inKnownWords,
  inOwnWords,
  isOverload,
  plainStatus,
  retryHeaders,
  windowSizes,
} from '../faults.ts';
import type { ErrorReply } from '../served-api.ts';

const TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};
const NO_CREDIT =
  'Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing to upgrade or purchase credits.';

function writeError(status: number, message: string, retryAfterMs?: number): ErrorReply {
  const type = TYPES[status] ?? (status >= 500 ? 'api_error' : 'invalid_request_error');
  const body = { type: 'error', error: { type, message }, request_id: newId('req') };
  return { status, headers: retryHeaders(retryAfterMs), body };
}

function writeFault(fault: ModelFault): ErrorReply {
  const known = (status: number, words: string): ErrorReply =>
    writeError(status, inKnownWords(words, fault), fault.retryAfterMs);
  switch (fault.kind) {
    case 'auth':
      return known(401, 'invalid x-api-key');
    case 'no-credit':
      return known(400, NO_CREDIT);
    case 'rate-limit':
      return known(429, 'This request would exceed the rate limit.');
    case 'window': {
      const sizes = windowSizes(fault);
      if (!sizes) return known(400, 'prompt is too long');
      return writeError(400, `prompt is too long: ${sizes.tokens} tokens > ${sizes.limit} maximum`);
    }
    default:
      if (isOverload(fault)) return known(529, 'Overloaded');
      return writeError(plainStatus(fault), inOwnWords(fault), fault.retryAfterMs);
  }
}

export const messagesErrors: ErrorWriter = { writeError, writeFault, failsInStream: () => false };
