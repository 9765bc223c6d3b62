import type { Readable } from 'node:stream';

/**
 * A pipe's output as an async iterable that pauses the pipe while nobody reads. It stands in for a PassThrough and
 * its iterator, whose buffering is a measurable share of the delay of every text delta.
 */
export class ChunkChannel implements AsyncIterableIterator<Uint8Array> {
  readonly #pipe: Readable;
  readonly #chunks: Uint8Array[] = [];
  #waiting: ((result: IteratorResult<Uint8Array>) => void) | undefined;
  #pauses = true;
  #ended = false;

  constructor(pipe: Readable) {
    this.#pipe = pipe;
    pipe.on('data', (value: Uint8Array) => {
      if (this.#waiting) this.#hand({ done: false, value });
      else if (!this.#ended) {
        this.#chunks.push(value);
        if (this.#pauses) pipe.pause();
      }
    });
  }

  /** Takes the rest whether or not anybody is reading. */
  stopPausing(): void {
    this.#pauses = false;
    this.#pipe.resume();
  }

  end(): void {
    this.#ended = true;
    this.#hand({ done: true, value: undefined });
  }

  next(): Promise<IteratorResult<Uint8Array>> {
    const value = this.#chunks.shift();
    if (value) return Promise.resolve({ done: false, value });
    if (this.#ended) return Promise.resolve({ done: true, value: undefined });
    if (this.#pipe.isPaused()) this.#pipe.resume();
    return new Promise((resolve) => {
      this.#waiting = resolve;
    });
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  #hand(result: IteratorResult<Uint8Array>): void {
    this.#waiting?.(result);
    this.#waiting = undefined;
  }
}
