import type { ModelFault } from '@harness-runtime/formats/internal';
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

interface OpenAiError {
  message: string;
  type: string;
  param: null;
  code: string | null;
}

type Reply = ErrorReply & { body: { error: OpenAiError } };

const CODES: Record<number, string> = { 401: 'invalid_api_key', 429: 'rate_limit_exceeded' };
const TYPES: Record<string, string> = {
  insufficient_quota: 'insufficient_quota',
  server_is_overloaded: 'service_unavailable_error',
};
const FULL_WINDOW =
  'Your input exceeds the context window of this model. Please adjust your input and try again.';

function writeError(status: number, message: string, retryAfterMs?: number, code = CODES[status]): Reply {
  const type = TYPES[code ?? ''] ?? (status >= 500 ? 'server_error' : 'invalid_request_error');
  const error = { message, type, param: null, code: code ?? null };
  return { status, headers: retryHeaders(retryAfterMs), body: { error } };
}

function writeFault(fault: ModelFault): Reply {
  const { retryAfterMs } = fault;
  const known = (status: number, words: string, code?: string): Reply =>
    writeError(status, inKnownWords(words, fault), retryAfterMs, code);
  switch (fault.kind) {
    case 'auth':
      return known(401, 'Incorrect API key provided.');
    case 'no-credit': {
      const words = 'You exceeded your current quota, please check your plan and billing details.';
      return known(429, words, 'insufficient_quota');
    }
    case 'rate-limit':
      // Inside a stream, Codex reads the wait from these words.
      return known(
        429,
        `Rate limit reached.${retryAfterMs ? ` Please try again in ${retryAfterMs / 1000}s.` : ''}`,
      );
    case 'window':
      return known(400, FULL_WINDOW, 'context_length_exceeded');
    case 'refusal':
      return writeError(400, inOwnWords(fault), undefined, 'invalid_prompt');
    default: {
      if (!isOverload(fault)) return writeError(plainStatus(fault), inOwnWords(fault), retryAfterMs);
      return known(
        503,
        'Our servers are currently overloaded. Please try again later.',
        'server_is_overloaded',
      );
    }
  }
}

/** Codex retries a failed response unless it knows the code, and `invalid_prompt` is its code for a bad request. */
export function errorOfResponse(fault: ModelFault): OpenAiError {
  const { status, body } = writeFault(fault);
  return { ...body.error, code: body.error.code ?? (status >= 500 ? 'server_error' : 'invalid_prompt') };
}

export const responsesErrors: ErrorWriter = {
  writeError,
  writeFault,
  // Codex takes any status 400 for a bad request, and learns of a full window only from a failed response.
  failsInStream: ({ kind }) => kind === 'window',
};

export const chatErrors: ErrorWriter = {
  writeError,
  writeFault(fault) {
    const sizes = fault.kind === 'window' && windowSizes(fault);
    if (!sizes) return writeFault(fault);
    const message = `This model's maximum context length is ${sizes.limit} tokens. However, your messages resulted in ${sizes.tokens} tokens. Please reduce the length of the messages.`;
    return writeError(400, message, undefined, 'context_length_exceeded');
  },
  failsInStream: () => false,
};
