import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';

export interface Sent {
  method: string;
  path: string;
  /** Sent as it is if it is bytes, and otherwise as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
  /** For a stream that has no end. */
  leavesAfterMs?: number;
}

/** The noisy tenant's client. It reads every reply to its end, and keeps only the start. */
export class Client {
  /** How often the server has told it to try again later. It tries again at once. */
  refusals = 0;
  /** With a timeout, for the same reason as in `Http`. */
  readonly #agent = new Agent({ keepAlive: true, timeout: 60_000 });
  readonly #origin: string;
  readonly #key: string;

  constructor(origin: string, key: string) {
    this.#origin = origin;
    this.#key = key;
  }

  async send(sent: Sent): Promise<{ status: number; start: string }> {
    const reply = await this.#open(sent);
    if (sent.leavesAfterMs) setTimeout(() => reply.destroy(), sent.leavesAfterMs);
    let start = '';
    reply.on('data', (chunk: Buffer) => {
      start ||= chunk.toString('utf8', 0, 300);
    });
    await (sent.leavesAfterMs ? once(reply, 'close').catch(() => {}) : once(reply, 'end'));
    return { status: Number(reply.statusCode), start };
  }

  /** Throws unless it succeeds. */
  async json<Reply = { id: string }>(method: string, path: string, body?: unknown): Promise<Reply> {
    const reply = await this.#open({ method, path, body });
    const said = await text(reply);
    if (Number(reply.statusCode) >= 300) throw new Error(`${method} ${path}: ${said.slice(0, 500)}`);
    return JSON.parse(said);
  }

  /** Follows an execution to its end, since it costs the server until then. */
  async follow(executionId: string): Promise<void> {
    const path = `/v1/executions/${executionId}/events?after=1`;
    await this.send({ method: 'GET', path, headers: { accept: 'text/event-stream' } });
  }

  async #open({ method, path, body, headers }: Sent): Promise<IncomingMessage> {
    const bytes = body instanceof Uint8Array || body === undefined ? body : JSON.stringify(body);
    for (; ; this.refusals++) {
      const sending = request(this.#origin + path, {
        method,
        headers: { authorization: `Bearer ${this.#key}`, ...headers },
        agent: this.#agent,
      });
      // A server that refuses a body may close the connection before it has all been sent.
      sending.on('error', () => {});
      const [reply] = (await once(sending.end(bytes), 'response')) as [IncomingMessage];
      if (reply.statusCode !== 429) return reply;
      reply.resume();
    }
  }
}
