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

const STATUS_NAMES: Record<number, string> = {
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
  503: 'UNAVAILABLE',
  504: 'DEADLINE_EXCEEDED',
};
const DETAIL = 'type.googleapis.com/google.rpc';

function writeError(code: number, message: string, retryAfterMs?: number, reason?: string): ErrorReply {
  const status = STATUS_NAMES[code] ?? (code >= 500 ? 'INTERNAL' : 'INVALID_ARGUMENT');
  const details: object[] = reason
    ? [{ '@type': `${DETAIL}.ErrorInfo`, reason, domain: 'googleapis.com' }]
    : [];
  // This API states the wait in the body, and that is where its clients look.
  if (retryAfterMs !== undefined)
    details.push({ '@type': `${DETAIL}.RetryInfo`, retryDelay: `${retryAfterMs / 1000}s` });
  const error = { code, message, status, details: details.length > 0 ? details : undefined };
  return { status: code, headers: retryHeaders(retryAfterMs), body: { error } };
}

function writeFault(fault: ModelFault): ErrorReply {
  const known = (code: number, words: string, reason?: string): ErrorReply =>
    writeError(code, inKnownWords(words, fault), fault.retryAfterMs, reason);
  switch (fault.kind) {
    case 'auth':
      return known(400, 'API key not valid. Please pass a valid API key.', 'API_KEY_INVALID');
    case 'no-credit':
      // Gemini CLI retries every 429 that does not name a spending cap.
      return known(429, 'Your prepayment credits are depleted, or your spending cap is reached.');
    case 'rate-limit':
      return known(429, 'Resource has been exhausted (e.g. check quota).');
    case 'window': {
      const sizes = windowSizes(fault);
      if (!sizes) return known(400, 'The input token count exceeds the maximum number of tokens allowed.');
      const message = `The input token count (${sizes.tokens}) exceeds the maximum number of tokens allowed (${sizes.limit}).`;
      return writeError(400, message);
    }
    default:
      if (isOverload(fault)) return known(503, 'The model is overloaded. Please try again later.');
      return writeError(plainStatus(fault), inOwnWords(fault), fault.retryAfterMs);
  }
}

export const geminiErrors: ErrorWriter = { writeError, writeFault, failsInStream: () => false };
