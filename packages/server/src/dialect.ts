import type { ProtocolError } from '@harness-runtime/protocol';

/** How another protocol, whose routes are among the handlers, words every reply under its path. */
export interface Dialect {
  /** Such as `/uhp`. Unknown paths under it, and refusals that come before any handler, are covered too. */
  basePath: string;
  /** Set on every reply, by name. */
  headers: Record<string, (request: Request) => string>;
  /** The JSON body of a refusal. Its status stays that of the error. */
  refusalOf(error: ProtocolError, request: Request): unknown;
}
