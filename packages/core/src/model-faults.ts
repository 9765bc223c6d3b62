import { type ExecutionErrorCode, ProtocolError } from '@harness-runtime/protocol';

const FAULTS = {
  auth: ['MODEL_AUTH', 'refused the credentials', 'Check its API key, and that the key may use this model.'],
  'no-credit': [
    'MODEL_NO_CREDIT',
    'says that the account has no credit or quota left',
    'Add credit or raise the spending limit with the vendor, or use another endpoint.',
  ],
  'rate-limit': ['MODEL_RATE_LIMITED', 'limited the rate', 'Try again later, or name a fallback.'],
  unavailable: ['MODEL_UNAVAILABLE', 'failed', 'Try again later, or name a fallback.'],
  unreachable: [
    'MODEL_UNAVAILABLE',
    'could not be reached',
    "Check its URL, and the server's network and proxy settings.",
  ],
  empty: [
    'MODEL_UNAVAILABLE',
    'sent an empty reply',
    'Try again later. If it always does, check its URL and its API format.',
  ],
  window: [
    'CONTEXT_EXCEEDED',
    "says that the request is too long for the model's context window",
    'Send less text, attach it as a file, or choose a model with a larger window.',
  ],
  refusal: ['MODEL_REFUSED', 'declined to answer', 'Reword the task, or choose another model.'],
  rejected: [
    'MODEL_REJECTED',
    'rejected the request',
    "Check the model's name, the options and the attachments.",
  ],
  cut: [
    'OUTPUT_TRUNCATED',
    "cut the answer at the model's limit on output tokens",
    'Ask the agent to go on, or for a shorter answer.',
  ],
} as const satisfies Record<string, readonly [ExecutionErrorCode, string, string]>;

export type FaultKind = keyof typeof FAULTS;

/** Why a model call gave no whole answer. */
export interface ModelFault {
  kind: FaultKind;
  /** The HTTP status, where it was an error. */
  status?: number | undefined;
  /** The endpoint's own words. */
  said?: string | undefined;
  retryAfterMs?: number | undefined;
}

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
): Pick<ModelFault, 'kind' | 'retryAfterMs'> {
  const kind = faultKindOf(status, text);
  const retryAfterMs = retryAfterIn(headers, text);
  // An endpoint that names a time to come back expects waiting to help, whatever it calls the quota.
  return { kind: kind === 'no-credit' && status === 429 && retryAfterMs ? 'rate-limit' : kind, retryAfterMs };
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

/** Where the gateway sent a call. */
interface Target {
  endpointId: string;
  model: string;
}

/** What happened, in one sentence. */
export function describeFault({ kind, status }: ModelFault, target?: Target): string {
  const facts = [status, target && `model ${target.model}`].filter(Boolean).join(', ');
  return `The model endpoint ${target ? `"${target.endpointId}" ` : ''}${FAULTS[kind][1]}${facts && ` (${facts})`}.`;
}

/** Without a `target`, the fault is known only from the harness, and `said` is in its words. */
export function faultError(fault: ModelFault, target?: Target): ProtocolError {
  const { kind, status, said, retryAfterMs } = fault;
  const [code, , advice] = FAULTS[kind];
  const quote = said ? ` ${target ? 'The cause' : 'The harness said'}: ${said}` : '';
  const details = {
    ...(status !== undefined && { status }),
    ...(target && { endpointId: target.endpointId, model: target.model }),
    ...(retryAfterMs !== undefined && { retryAfterMs }),
  };
  // Of an endpoint that never answered, the gateway's own account is the whole message.
  const own = kind === 'unreachable' && target ? said : undefined;
  return new ProtocolError(code, own ?? `${describeFault(fault, target)} ${advice}${quote}`, {
    details: Object.keys(details).length > 0 ? details : undefined,
  });
}
