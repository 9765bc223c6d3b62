/** A failure on this side of the wire. What the server refuses arrives as a `ProtocolError` instead. */
export class ClientError extends Error {
  override readonly name = 'ClientError';
  /**
   * CONNECTION_FAILED: no answer came, even after retries, so the request may or may not have taken effect.
   * INVALID_REPLY: the answer does not follow the contract.
   */
  readonly code: 'CONNECTION_FAILED' | 'INVALID_REPLY';

  constructor(code: ClientError['code'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
