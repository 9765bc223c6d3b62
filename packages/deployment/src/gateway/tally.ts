import type { Usage } from '@harness-runtime/protocol';
import { createParser } from 'eventsource-parser';
import { outputBytes, requestBytes, tokensIn } from './estimate.ts';
import { type Body, type Format, isBody } from './formats/format.ts';
import type { ModelCall } from './model-call.ts';

/** Of one event, or of a reply that is not streamed. What is larger passes unread, and is estimated. */
const MAX_READ_LENGTH = 32 * 2 ** 20;

type Counted = Pick<ModelCall, 'usage' | 'estimated'>;

/** Reads the usage of one call from its reply, as the reply goes by. */
export class Tally {
  /** True once the event that ends the reply has been fed. */
  isOver = false;
  readonly #format: Format;
  readonly #request: Body;
  readonly #onFrame: (frame: Body) => void;
  readonly #decoder = new TextDecoder();
  readonly #stated: Partial<Usage> = {};
  readonly #events = createParser({
    maxBufferSize: MAX_READ_LENGTH,
    onEvent: ({ data }) => {
      if (data === '[DONE]') this.isOver = true;
      else this.#read(data);
    },
    onError: ({ type }) => {
      if (type !== 'max-buffer-size-exceeded') return;
      this.#outputBytes += MAX_READ_LENGTH;
      this.#events.reset();
    },
  });
  /** Told from the first character, since not every server names its content type truly. */
  #isStream: boolean | undefined;
  #whole = '';
  #requestBytes: number | undefined;
  #outputBytes = 0;
  #isComplete = false;
  #hasFailed = false;

  constructor(format: Format, request: Body, onFrame: (frame: Body) => void) {
    this.#onFrame = onFrame;
    this.#format = format;
    this.#request = request;
  }

  /** Whether the reply is one JSON value, or a stream whose last event has come. */
  get isFramed(): boolean {
    return this.isOver || this.#isStream === false;
  }

  feed(chunk: Uint8Array): void {
    const text = this.#decoder.decode(chunk, { stream: true });
    if (this.#isStream === undefined && text.trim()) this.#isStream = !/^\s*[[{]/.test(text);
    if (this.#isStream) this.#events.feed(text);
    else if (this.#whole.length < MAX_READ_LENGTH) this.#whole += text;
  }

  /** Asked once, when the reply has ended or been cut off. */
  finish(): Counted {
    if (this.#isStream) this.#events.feed('\n\n');
    else if (!this.#read(this.#whole)) this.#outputBytes += Buffer.byteLength(this.#whole);
    const { inputTokens, outputTokens } = this.#stated;
    const isRefusal = this.#hasFailed && this.#outputBytes === 0 && !inputTokens && !outputTokens;
    return isRefusal ? { estimated: false } : this.soFar();
  }

  /** What the call has used, if it were cut off now. */
  soFar(): Counted & { usage: Usage } {
    const { inputTokens, outputTokens, ...cached } = this.#stated;
    // No call has no input, so a zero is a placeholder.
    const knowsInput = inputTokens !== undefined && inputTokens > 0;
    const knowsOutput = outputTokens !== undefined && this.#isComplete;
    return {
      usage: {
        inputTokens: knowsInput ? inputTokens : this.#estimatedInput(),
        outputTokens: knowsOutput ? outputTokens : Math.max(outputTokens ?? 0, tokensIn(this.#outputBytes)),
        ...cached,
      },
      estimated: !knowsInput || !knowsOutput,
    };
  }

  #estimatedInput(): number {
    this.#requestBytes ??= requestBytes(this.#request);
    return tokensIn(this.#requestBytes);
  }

  #read(json: string): boolean {
    let parsed: unknown;
    try {
      parsed = JSON.parse(json);
    } catch {
      return false;
    }
    for (const frame of [parsed].flat().filter(isBody)) {
      this.#onFrame(frame);
      const { usage, isComplete = false, isLast = false, output } = this.#format.read(frame);
      const written = outputBytes(output);
      this.#outputBytes += written;
      if (usage) this.#isComplete = isComplete;
      else if (written > 0) this.#isComplete = false;
      this.isOver ||= isLast;
      this.#hasFailed ||= Boolean(frame.error) || frame.type === 'error' || frame.type === 'response.failed';
      for (const [field, count] of Object.entries(usage ?? {}) as [keyof Usage, number | undefined][]) {
        if (count !== undefined) this.#stated[field] = Math.max(count, this.#stated[field] ?? 0);
      }
    }
    return true;
  }
}
