import { type ErrorCode, ProtocolError } from '@harness-runtime/protocol';

export function hasCode(error: unknown, code: ErrorCode): error is ProtocolError {
  return error instanceof ProtocolError && error.code === code;
}

/** Some libraries throw a plain object that has a message. */
export function messageOf(thrown: unknown): string {
  if (typeof thrown !== 'object' || thrown === null) return String(thrown);
  return 'message' in thrown && typeof thrown.message === 'string'
    ? thrown.message
    : 'it threw a value that is not an Error';
}
