import { z } from 'zod';
import { type JsonObject, JsonObjectSchema } from './common.ts';

export const REQUEST_ERRORS = {
  VALIDATION_ERROR: { status: 400, meaning: 'The request does not fit its schema or breaks a stated rule.' },
  UNAUTHENTICATED: { status: 401, meaning: 'Credentials are missing or wrong.' },
  FORBIDDEN: { status: 403, meaning: 'The caller is not allowed to make this request.' },
  NOT_FOUND: { status: 404, meaning: 'No such route or record, or the record belongs to another tenant.' },
  PROVIDER_NOT_FOUND: { status: 404, meaning: 'No provider has that id.' },
  ACTION_NOT_FOUND: { status: 404, meaning: 'The execution has no action with that id.' },
  IDEMPOTENCY_CONFLICT: { status: 409, meaning: 'The idempotency key was used with a different request.' },
  INVALID_STATE: { status: 409, meaning: 'The record is in a state that does not allow this.' },
  ACTION_ALREADY_RESOLVED: { status: 409, meaning: 'The action was answered differently, or withdrawn.' },
  PUSH_REJECTED: { status: 409, meaning: 'The branch was left as it is. `details.reason` says why.' },
  PRECONDITION_FAILED: { status: 412, meaning: 'The record is not as `If-Match` or `If-None-Match` asks.' },
  PAYLOAD_TOO_LARGE: { status: 413, meaning: 'The body is larger than `limits.maxBodyBytes`.' },
  STORAGE_EXHAUSTED: { status: 413, meaning: 'The caller has no storage left. Delete something first.' },
  CAPABILITY_UNSUPPORTED: {
    status: 422,
    meaning: 'The provider or server cannot honour a capability or setting. Nothing was started.',
  },
  REMOTE_REFUSED: {
    status: 422,
    meaning: 'A git remote refused the credentials, or has no such repository.',
  },
  RATE_LIMITED: { status: 429, meaning: 'Too many requests or too much queued work. Retry later.' },
  BUDGET_EXHAUSTED: { status: 429, meaning: 'The spending budget is used up.' },
  INTERNAL_ERROR: { status: 500, meaning: 'The server failed unexpectedly.' },
  REMOTE_UNAVAILABLE: { status: 502, meaning: 'A git remote failed, or could not be reached.' },
  PROVIDER_UNAVAILABLE: { status: 503, meaning: 'The harness is not installed or has no credentials.' },
  STORE_UNAVAILABLE: { status: 503, meaning: 'The server cannot record work now. Retry later.' },
} as const;

export const EXECUTION_ERRORS = {
  PROVIDER_ERROR: { retryable: false, meaning: 'The harness failed, crashed or broke its own protocol.' },
  PROVIDER_UNAVAILABLE: { retryable: true, meaning: 'The harness could not be started.' },
  MODEL_AUTH: { retryable: false, meaning: 'The model endpoint refused the credentials.' },
  MODEL_NO_CREDIT: {
    retryable: false,
    meaning: 'The account at the model endpoint has no credit or quota left.',
  },
  MODEL_RATE_LIMITED: {
    retryable: true,
    meaning: 'The model endpoint limited the rate, or a quota that renews.',
  },
  MODEL_UNAVAILABLE: { retryable: true, meaning: 'The model endpoint failed or could not be reached.' },
  MODEL_REFUSED: { retryable: false, meaning: "The model, or its vendor's filter, declined to answer." },
  MODEL_REJECTED: {
    retryable: false,
    meaning: 'The model endpoint rejected the request, as for an unknown model or an image.',
  },
  CONTEXT_EXCEEDED: { retryable: false, meaning: "The request was too long for the model's context window." },
  OUTPUT_TRUNCATED: {
    retryable: true,
    meaning: "The answer was cut at the model's output limit. `finalOutput` holds what there is.",
  },
  LIMIT_EXCEEDED: { retryable: false, meaning: 'The limit named in `details.limit` was reached.' },
  OUTPUT_INVALID: { retryable: true, meaning: 'The result does not fit `outputSchema`.' },
  SETUP_FAILED: {
    retryable: true,
    meaning: "A command of the conversation's environment failed. The next execution runs setup again.",
  },
  CHECK_FAILED: { retryable: false, meaning: 'The last attempt of `config.check` failed.' },
  INTERRUPTED: { retryable: true, meaning: 'The server stopped or lost its store during the turn.' },
} as const;

export type RequestErrorCode = keyof typeof REQUEST_ERRORS;
export type ExecutionErrorCode = keyof typeof EXECUTION_ERRORS;
export type ErrorCode = RequestErrorCode | ExecutionErrorCode;

const errorFields = (known: object, facts: string) => ({
  code: z
    .string()
    .regex(/^[A-Z][A-Z0-9_]*$/)
    .describe(`A stable code to branch on. Later versions may add to: ${Object.keys(known).join(', ')}.`),
  message: z.string().min(1).describe('The cause and what to do about it, for a person to read.'),
  details: JsonObjectSchema.optional().describe(`Facts about the cause, for a program to read: ${facts}.`),
});

export const ProblemSchema = z
  .object(
    errorFields(
      REQUEST_ERRORS,
      '`issues` lists the bad fields as `{path, message}`, `missing` the capabilities that a provider lacks, and `setting` is the path of one that cannot be honoured',
    ),
  )
  .meta({ id: 'Problem', description: 'The body of every reply whose status is not 2xx.' });
export type Problem = z.infer<typeof ProblemSchema>;

export const ExecutionErrorSchema = z
  .object({
    ...errorFields(
      EXECUTION_ERRORS,
      '`limit` names the limit that was reached, and `endpointId`, `model`, `status` and `retryAfterMs` tell of a failed model call',
    ),
    retryable: z.boolean().describe('Whether a new execution with the same request might succeed.'),
  })
  .meta({ id: 'ExecutionError', description: 'Why an execution failed.' });
export type ExecutionError = z.infer<typeof ExecutionErrorSchema>;

const BRAND = Symbol.for('harness-runtime.ProtocolError');

export interface ProtocolErrorOptions extends ErrorOptions {
  details?: JsonObject | undefined;
  /** Only for a code that this version does not know. Known codes bring their own status. */
  status?: number;
}

/** An error with a code of the contract: thrown by the core and by providers, and rethrown by the SDK. */
export class ProtocolError extends Error {
  override readonly name = 'ProtocolError';
  readonly code: ErrorCode | (string & {});
  readonly status: number;
  readonly details: JsonObject | undefined;

  constructor(code: ErrorCode | (string & {}), message: string, options: ProtocolErrorOptions = {}) {
    super(message, options);
    this.code = code;
    this.status = options.status ?? REQUEST_ERRORS[code as RequestErrorCode]?.status ?? 500;
    this.details = options.details;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** A provider may bring its own copy of this package, so `instanceof` goes by a shared symbol. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass inherits this method, and keeps the usual test.
    if (this !== ProtocolError) return Function.prototype[Symbol.hasInstance].call(this, value);
    return typeof value === 'object' && value !== null && BRAND in value;
  }

  toJSON(): Problem {
    return { code: this.code, message: this.message, ...(this.details && { details: this.details }) };
  }
}
