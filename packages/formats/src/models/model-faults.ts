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
