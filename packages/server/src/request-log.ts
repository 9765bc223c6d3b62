import { randomUUID } from 'node:crypto';
import type { Logger } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';

/** What is logged of one request: ids and the outcome, and never a header, a query or a body, which may hold secrets. */
export class RequestLog {
  readonly fields: {
    requestId: string;
    method: string;
    path: string;
    tenant?: string;
    callerId?: string;
    executionId?: string;
    code?: string;
  };
  readonly #logger: Logger;
  readonly #began = performance.now();

  constructor(logger: Logger, { method, headers }: Request, path: string) {
    const given = headers.get('x-request-id') ?? '';
    this.#logger = logger;
    this.fields = {
      requestId: /^[\w.:-]{1,128}$/.test(given) ? given : randomUUID(),
      method,
      path: path.slice(0, 400),
    };
  }

  /** The error as the client may see it. Whatever is the server's own fault goes to the log. */
  refusalFor(err: unknown): ProtocolError {
    const isExpected = err instanceof ProtocolError;
    if (!isExpected || (err.code === 'STORE_UNAVAILABLE' && err.cause))
      this.#logger.error({ ...this.fields, err }, 'request failed');
    const { requestId } = this.fields;
    const refusal = isExpected
      ? err
      : new ProtocolError(
          'INTERNAL_ERROR',
          `The server failed unexpectedly. Its log has the cause, under request ${requestId}.`,
        );
    this.fields.code = refusal.code;
    return refusal;
  }

  answered(status: number): void {
    this.#logger.info({ ...this.fields, status, ms: Math.round(performance.now() - this.#began) }, 'request');
  }
}
