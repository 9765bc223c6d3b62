import { type JsonObject, ProtocolError, type RequestErrorCode } from '@harness-runtime/protocol';
import { z } from 'zod';

/** The codes that the protocol defines, with their usual status. */
export const UHP_ERRORS = {
  unsupported_protocol_version: 400,
  invalid_input: 400,
  missing_credential: 401,
  invalid_credential: 401,
  insufficient_scope: 403,
  harness_not_found: 404,
  response_not_found: 404,
  session_not_found: 404,
  file_not_found: 404,
  plugin_not_found: 404,
  harness_mismatch: 409,
  session_busy: 409,
  plugin_conflict: 409,
  idempotency_key_reused: 409,
  input_not_pending: 409,
  branch_unavailable: 409,
  input_request_expired: 410,
  file_too_large: 413,
  model_unavailable: 422,
  model_not_available: 422,
  unsupported_base: 422,
  plugin_invalid: 422,
  unsupported_plugin_schema: 422,
  unsupported_transport: 422,
  input_response_invalid: 422,
  rate_limited: 429,
  quota_exhausted: 429,
  preview_unavailable: 501,
  harness_unavailable: 503,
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
    super(code, message, { details: detail, status: status ?? UHP_ERRORS[code] });
    this.param = param;
  }

  /** The inherited test would pass every `ProtocolError`. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof ProtocolError && 'param' in value;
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
  const limit = error.code === 'PAYLOAD_TOO_LARGE' ? (details?.maxUploadBytes ?? details?.value) : undefined;
  const detail = limit === undefined ? (details ?? null) : { max_bytes: limit };
  return { error: { type, code: codeOf(error, request), message, param, detail } };
}

function codeOf({ code }: ProtocolError, { headers }: Request): string {
  if (Object.hasOwn(UHP_ERRORS, code)) return code;
  if (code === 'UNAUTHENTICATED' && !headers.get('authorization')) return 'missing_credential';
  return CODE_OF_NATIVE[code as RequestErrorCode] ?? `harness_runtime_${code.toLowerCase()}`;
}
