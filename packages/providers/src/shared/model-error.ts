import { faultError, readFault } from '@harness-runtime/formats/internal';
import type { ProtocolError } from '@harness-runtime/protocol';

/**
 * A failed model call as the harness tells it, which counts where there is no gateway to see the call.
 * `status` is absent when the harness names none. Pass the vendor's words whole, since they can decide the code.
 */
export function modelError(status: number | undefined, said: string): ProtocolError {
  const { kind } = readFault(status, said);
  const isUnanswered = status === undefined && kind === 'unavailable' && !/overloaded/i.test(said);
  return faultError({ kind: isUnanswered ? 'unreachable' : kind, status, said });
}
