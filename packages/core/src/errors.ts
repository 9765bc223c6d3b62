import {
  EXECUTION_ERRORS,
  type ExecutionError,
  type ExecutionErrorCode,
  ProtocolError,
} from '@harness-runtime/protocol';
import { findIssues, JsonSchema } from '@harness-runtime/protocol/internal';
import { clip, messageOf } from '@harness-runtime/util/internal';

const MAX_ERROR_LENGTH = 8192;

export function notFound(what: string, id: string): ProtocolError {
  return new ProtocolError(
    'NOT_FOUND',
    `There is no ${what} with the id ${JSON.stringify(clip(String(id), 128))}.`,
  );
}

export function shuttingDown(): ProtocolError {
  return new ProtocolError('STORE_UNAVAILABLE', 'The runtime is shutting down. Try again once it is back.');
}

export function limitExceeded(limit: string, value: number, advice: string): ProtocolError {
  return new ProtocolError(
    'LIMIT_EXCEEDED',
    `The execution reached its limit ${limit} of ${value}. ${advice}`,
    {
      details: { limit, value },
    },
  );
}

/** Whatever a provider threw, as a record that is safe to store. */
export function toExecutionError(thrown: unknown): ExecutionError {
  const known = thrown instanceof ProtocolError && Object.hasOwn(EXECUTION_ERRORS, thrown.code);
  const code = (known ? thrown.code : 'PROVIDER_ERROR') as ExecutionErrorCode;
  const message = known ? thrown.message : `The provider failed: ${messageOf(thrown)}`;
  const details = known && findIssues(JsonSchema, thrown.details).length === 0 ? thrown.details : undefined;
  return {
    code,
    message: clip(message, MAX_ERROR_LENGTH) || EXECUTION_ERRORS[code].meaning,
    retryable: EXECUTION_ERRORS[code].retryable,
    ...(details && { details }),
  };
}
