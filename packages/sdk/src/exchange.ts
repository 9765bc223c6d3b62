import { ClientError } from './client-error.ts';

/** One request and its reply. Each wait for the network is bounded, and a failed one is CONNECTION_FAILED. */
export class Exchange {
  readonly #controller = new AbortController();
  readonly #url: URL;
  readonly #timeoutMs: number;
  readonly #caller: AbortSignal | undefined;
  readonly #abort = (): void => this.#controller.abort();

  constructor(url: URL, timeoutMs: number, caller: AbortSignal | undefined) {
    caller?.throwIfAborted();
    this.#url = url;
    this.#timeoutMs = timeoutMs;
    this.#caller = caller;
    caller?.addEventListener('abort', this.#abort);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Does not depend on `fetch` obeying the signal, since an application may bring its own. */
  wait<Value>(work: () => Value | Promise<Value>, { bounded = true } = {}): Promise<Value> {
    return new Promise((resolve, reject) => {
      const settle = (finish: () => void): void => {
        clearTimeout(timer);
        this.signal.removeEventListener('abort', fail);
        finish();
      };
      const fail = (cause: unknown): void =>
        settle(() => reject(this.#caller?.aborted ? this.#caller.reason : this.#unreachable(cause)));
      const timer = bounded
        ? setTimeout(() => fail(new Error(`nothing came for ${this.#timeoutMs} ms`)), this.#timeoutMs)
        : undefined;
      this.signal.addEventListener('abort', fail);
      if (this.signal.aborted) fail(undefined);
      else (async () => work())().then((value) => settle(() => resolve(value)), fail);
    });
  }

  /** The same reply, with a body in which only the wait for each chunk is bounded. It closes the exchange. */
  stream(response: Response): Response {
    const reader = response.body?.getReader();
    if (!reader) {
      this.close();
      return response;
    }
    const release = (): void => {
      reader.cancel().catch(() => {});
      this.close();
    };
    const body = new ReadableStream<Uint8Array>({
      pull: async (controller) => {
        const { done, value } = await this.wait(() => reader.read()).catch((error) => {
          release();
          throw error;
        });
        if (!done) return controller.enqueue(value);
        controller.close();
        release();
      },
      cancel: release,
    });
    return new Response(body, response);
  }

  /** Lets go of the connection if the reply has not been read to its end. */
  close(): void {
    this.#caller?.removeEventListener('abort', this.#abort);
    this.#abort();
  }

  #unreachable(cause: unknown): ClientError {
    const root = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
    const why = root instanceof Error ? root.message || ('code' in root && root.code) : root;
    const message = `No answer from ${this.#url.origin} (${why}). Check that the server is running there.`;
    return new ClientError('CONNECTION_FAILED', message, { cause });
  }
}
