import { type ErrorCode, ProtocolError } from '@harness-runtime/protocol';

export function hasCode(error: unknown, code: ErrorCode): error is ProtocolError {
  return error instanceof ProtocolError && error.code === code;
}

export function messageOf(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.message;
  return typeof thrown === 'object' && thrown !== null
    ? 'it threw a value that is not an Error'
    : String(thrown);
}
