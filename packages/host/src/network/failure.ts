/** The rule forbids the connection. Its message is one line, which is written for the agent to read. */
export class Refusal extends Error {}

/** The connection was allowed, but could not be made. Its message is like that of a `Refusal`. */
export class Failure extends Error {}

/** Most clients show the status line and not the body, so the line carries the whole message. */
export function explain(error: NodeJS.ErrnoException): { status: number; text: string } {
  const isRefusal = error instanceof Refusal;
  const message = isRefusal
    ? `Refused by sandbox.network: ${error.message}`
    : error instanceof Failure
      ? error.message
      : `The sandbox's proxy could not reach the host: ${error.code ?? 'the connection broke off'}`;
  return { status: isRefusal ? 403 : 502, text: message.replace(/[^ -~]/g, '?') };
}
