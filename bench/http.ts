import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';

/** One plain client for every server, so that none is measured through a slower one. */
export class Http {
  /** Only with a timeout does Node drop an idle connection before the server does, which a request could race. */
  readonly #agent = new Agent({ keepAlive: true, noDelay: true, timeout: 60_000 });
  readonly origin: string;
  readonly #headers: Record<string, string>;

  constructor(origin: string, headers: Record<string, string> = {}) {
    this.origin = origin;
    this.#headers = headers;
  }

  async json<Reply = { id: string }>(path: string, body?: object, method?: string): Promise<Reply> {
    return JSON.parse(await text(await this.#send(path, 'application/json', body, method)));
  }

  /** Resolves once the headers have come, with a stream that nobody reads yet. */
  open(path: string): Promise<IncomingMessage> {
    return this.#send(path, 'text/event-stream');
  }

  close(): void {
    this.#agent.destroy();
  }

  async #send(
    path: string,
    accept: string,
    body?: object,
    method = body ? 'POST' : 'GET',
  ): Promise<IncomingMessage> {
    const headers = { ...this.#headers, accept, ...(body && { 'content-type': 'application/json' }) };
    const sent = request(this.origin + path, { method, headers, agent: this.#agent });
    const [response] = (await once(sent.end(body && JSON.stringify(body)), 'response')) as [IncomingMessage];
    response.on('error', () => {});
    if (Number(response.statusCode) >= 300)
      throw new Error(`${path}: ${response.statusCode} ${await text(response)}`);
    return response;
  }
}

/** Resolves when the stream ends. */
export function readFrames<Frame>(stream: IncomingMessage, onFrame: (frame: Frame) => void): Promise<void> {
  const parser = createParser({ onEvent: ({ data }) => data && onFrame(JSON.parse(data)) });
  stream.setEncoding('utf8').on('data', (chunk: string) => parser.feed(chunk));
  return new Promise((resolve) => stream.on('close', resolve));
}
