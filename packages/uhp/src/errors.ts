import { type JsonObject, ProtocolError, type RequestErrorCode } from '@harness-runtime/protocol';
import { z } from 'zod';

/** The codes that the protocol defines, with their usual status. */
export const UHP_ERRORS = {
  unsupported_protocol_version: { status: 400, meaning: '`UHP-Version` names a version that is not served.' },
  invalid_input: { status: 400, meaning: 'The request does not fit its schema or breaks a stated rule.' },
  missing_credential: { status: 401, meaning: 'The request carries no key.' },
  invalid_credential: { status: 401, meaning: 'The key is wrong, revoked or expired.' },
  insufficient_scope: { status: 403, meaning: 'The caller is not allowed to make this request.' },
  harness_not_found: { status: 404, meaning: 'The caller has no harness with that id.' },
  response_not_found: { status: 404, meaning: 'The caller has no response with that id.' },
  session_not_found: { status: 404, meaning: 'The caller has no such session, or it is not shared.' },
  file_not_found: { status: 404, meaning: 'There is no such file or skill.' },
  plugin_not_found: { status: 404, meaning: 'The harness has no plugin of that name.' },
  harness_mismatch: { status: 409, meaning: 'The session belongs to another harness.' },
  session_busy: { status: 409, meaning: 'The session is running a task already.' },
  plugin_conflict: { status: 409, meaning: 'Two enabled skills, servers or plugins have one name.' },
  idempotency_key_reused: { status: 409, meaning: 'The key was used with a different request.' },
  input_not_pending: { status: 409, meaning: 'The question is not waiting for an answer.' },
  branch_unavailable: { status: 409, meaning: 'That response cannot be branched from.' },
  input_request_expired: { status: 410, meaning: 'The time to answer the question has run out.' },
  file_too_large: { status: 413, meaning: 'The body or a file is over the size limit.' },
  model_unavailable: { status: 422, meaning: 'The harness cannot run the model that the task names.' },
  model_not_available: { status: 422, meaning: 'The base cannot run `default_model`.' },
  unsupported_base: { status: 422, meaning: 'No provider can serve as that base.' },
  plugin_invalid: { status: 422, meaning: 'The package breaks the Agent Plugins rules.' },
  unsupported_plugin_schema: { status: 422, meaning: 'The version of the plugin format is not supported.' },
  unsupported_transport: { status: 422, meaning: 'The harness may not use an MCP server of that kind.' },
  input_response_invalid: { status: 422, meaning: 'The answer does not fit the question.' },
  rate_limited: { status: 429, meaning: 'Too many requests or too much queued work. Retry later.' },
  quota_exhausted: { status: 429, meaning: 'The spending budget is used up.' },
  preview_unavailable: { status: 501, meaning: 'This server does not convert files to PDF.' },
  harness_unavailable: { status: 503, meaning: 'The harness is not installed or has no credentials.' },
} as const;
export type UhpErrorCode = keyof typeof UHP_ERRORS;

const CODE_OF_NATIVE: Partial<Record<RequestErrorCode, UhpErrorCode>> = {
  VALIDATION_ERROR: 'invalid_input',
  UNAUTHENTICATED: 'invalid_credential',
  FORBIDDEN: 'insufficient_scope',
  PROVIDER_NOT_FOUND: 'harness_not_found',
  IDEMPOTENCY_CONFLICT: 'idempotency_key_reused',
  PAYLOAD_TOO_LARGE: 'file_too_large',
  RATE_LIMITED: 'rate_limited',
  BUDGET_EXHAUSTED: 'quota_exhausted',
  PROVIDER_UNAVAILABLE: 'harness_unavailable',
};

const TYPE_OF_STATUS: Record<number, ErrorObject['type']> = {
  401: 'authentication_error',
  403: 'permission_error',
  429: 'rate_limit_error',
};

export const ErrorObjectSchema = z
  .object({
    type: z
      .enum([
        'invalid_request_error',
        'authentication_error',
        'permission_error',
        'rate_limit_error',
        'server_error',
        'harness_error',
      ])
      .describe('The class of the error.'),
    code: z
      .string()
      .describe("A code to branch on: one of the protocol's, or `harness_runtime_` and a native code."),
    message: z.string().describe('The cause and what to do about it, for a person to read.'),
    param: z.string().nullable().describe('The field at fault, as a dotted path.'),
    detail: z.record(z.string(), z.unknown()).nullable().describe('Facts about the cause.'),
  })
  .meta({ id: 'Error', description: 'Why a request was refused, or why a task failed.' });
export type ErrorObject = z.infer<typeof ErrorObjectSchema>;

export const ErrorEnvelopeSchema = z
  .object({ error: ErrorObjectSchema })
  .meta({ id: 'ErrorEnvelope', description: 'The body of every reply whose status is not 2xx.' });

export interface UhpErrorOptions {
  param?: string | undefined;
  detail?: JsonObject | undefined;
  /** In place of the usual one of the code. */
  status?: number;
}

/** A refusal in the protocol's own words. Any other `ProtocolError` is translated on its way out. */
export class UhpError extends ProtocolError {
  readonly param: string | undefined;

  constructor(code: UhpErrorCode, message: string, { param, detail, status }: UhpErrorOptions = {}) {
    super(code, message, { details: detail, status: status ?? UHP_ERRORS[code].status });
    this.param = param;
  }
}

export function notFound(
  what: 'harness' | 'response' | 'session' | 'file' | 'plugin',
  id: string,
  param?: string,
): UhpError {
  return new UhpError(`${what}_not_found`, `There is no ${what} ${JSON.stringify(id.slice(0, 128))}.`, {
    param,
  });
}

/** For `catch`: throws `refusal` in place of the native error with that code, and any other error as it is. */
export function insteadOf(code: RequestErrorCode, refusal: UhpError): (error: unknown) => never {
  return (error) => {
    throw error instanceof ProtocolError && error.code === code ? refusal : error;
  };
}

export function envelopeOf(error: ProtocolError, request: Request): z.infer<typeof ErrorEnvelopeSchema> {
  const { status, message, details } = error;
  const type = TYPE_OF_STATUS[status] ?? (status >= 500 ? 'server_error' : 'invalid_request_error');
  const [issue] = Array.isArray(details?.issues) ? (details.issues as { path?: string }[]) : [];
  const param = (error as Partial<UhpError>).param ?? (issue?.path || null);
  const limit = error.code === 'PAYLOAD_TOO_LARGE' ? details?.value : undefined;
  const detail = limit === undefined ? (details ?? null) : { max_bytes: limit };
  return { error: { type, code: codeOf(error, request), message, param, detail } };
}

function codeOf({ code }: ProtocolError, { headers }: Request): string {
  if (Object.hasOwn(UHP_ERRORS, code)) return code;
  if (code === 'UNAUTHENTICATED' && !headers.get('authorization')) return 'missing_credential';
  return CODE_OF_NATIVE[code as RequestErrorCode] ?? `harness_runtime_${code.toLowerCase()}`;
}
