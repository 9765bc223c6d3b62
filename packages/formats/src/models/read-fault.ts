import type { FaultKind, ModelFault } from './model-faults.ts';

// Vendors give one status to faults that need different remedies, so their codes and words decide.
const BAD_KEY = /API_KEY_INVALID|API key (?:not valid|expired)|invalid_api_key|authentication_error/i;
// Not "exceeded your current quota", which Gemini also says of its limit for one minute.
const NO_CREDIT =
  /insufficient[_ ](?:quota|credits|balance)|billing_(?:error|hard_limit|not_active)|credit balance is too low|credits are depleted|specified (?:workspace )?API usage limits|spending cap/i;
const RATE_LIMIT = /rate_limit|RESOURCE_EXHAUSTED/;
const FULL_WINDOW =
  /context_length_exceeded|exceed_context_size|(?:prompt|input) is too long|maximum (?:context|prompt) length|exceeds? (?:the )?(?:available )?context (?:window|size|limit)|exceeds the maximum number of tokens/i;
const REFUSAL = /content_filter|(?:content|cyber|bio)_policy|policy_violation|invalid_prompt/;
const REJECTED = /invalid_request_error|invalid_image|INVALID_ARGUMENT/;
/** llama.cpp answers these with a 500, though the request is at fault. */
const REJECTED_WITH_500 = /input is not supported|Failed to parse tool call arguments/;

type Headers = Readonly<Record<string, string | string[] | undefined>>;

/** `text` is the body of the error. An error inside a stream has no `status`. */
export function readFault(
  status: number | undefined,
  text: string,
  headers: Headers = {},
): { kind: FaultKind; retryAfterMs: number | undefined } {
  const kind = faultKindOf(status, text);
  const retryAfterMs = retryAfterIn(headers, text);
  // An endpoint that names a time to come back expects waiting to help, whatever it calls the quota.
  return { kind: kind === 'no-credit' && status === 429 && retryAfterMs ? 'rate-limit' : kind, retryAfterMs };
}

/** The fault that the body of an error states, with the endpoint's own words at their full length. */
export function faultStatedIn(
  status: number | undefined,
  text: string,
  headers: Headers = {},
): ModelFault & { said: string } {
  const { message, code } = errorIn(text);
  const statedStatus = typeof code === 'number' && code >= 400 && code < 600 ? code : undefined;
  const said = typeof message === 'string' ? message : text;
  return { ...readFault(status ?? statedStatus, text, headers), status, said };
}

function errorIn(text: string): { message?: unknown; code?: unknown } {
  try {
    const [{ error, message }] = [JSON.parse(text)].flat();
    return typeof error === 'object' && error !== null ? error : { message: error ?? message };
  } catch {
    return {};
  }
}

/** Gemini states the wait in the body. The header is in seconds, or a date. */
function retryAfterIn(headers: Headers, text: string): number | undefined {
  const stated = String(headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1]);
  const waitMs =
    Number(headers['retry-after-ms']) || Number(stated) * 1000 || Date.parse(stated) - Date.now();
  return Number.isFinite(waitMs) && waitMs > 0 ? Math.ceil(waitMs) : undefined;
}

function faultKindOf(status: number | undefined, text: string): FaultKind {
  if (status === 402 || NO_CREDIT.test(text)) return 'no-credit';
  if (status === 429) return 'rate-limit';
  if (status === 413 || FULL_WINDOW.test(text)) return 'window';
  if (status !== undefined && status >= 500) return REJECTED_WITH_500.test(text) ? 'rejected' : 'unavailable';
  if (REFUSAL.test(text)) return 'refusal';
  if (status === 401 || status === 403 || BAD_KEY.test(text)) return 'auth';
  if (status === 408 || status === 409) return 'unavailable';
  if (status !== undefined) return 'rejected';
  if (RATE_LIMIT.test(text)) return 'rate-limit';
  return REJECTED.test(text) ? 'rejected' : 'unavailable';
}
