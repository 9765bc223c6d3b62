import type { Usage } from '@harness-runtime/protocol';
import { createParser } from 'eventsource-parser';
import { tokensIn } from './estimate.ts';
import type { ModelCall } from './model-call.ts';
import type { RawFrames, ReadFrame } from './parsing/read-frames.ts';

/** Of one event, or of a reply that is not streamed. What is larger passes unread, and is estimated. */
const MAX_READ_LENGTH = 32 * 2 ** 20;
/** In UTF-8, of what counts as one in a length. */
const MAX_BYTES_PER_CHARACTER = 3;

type Counted = Pick<ModelCall, 'usage' | 'estimated'>;

/** Gives nothing for text that is not JSON. */
type Read = (json: RawFrames['json']) => Promise<ReadFrame[] | undefined>;

/** Reads the usage of one call from its reply, as the reply goes by. */
export class Tally {
  /** True once the event that ends the reply has been fed. */
  isOver = false;
  readonly #inputBytes: number;
  readonly #readFrames: Read;
  readonly #unread: string[] = [];
  readonly #decoder = new TextDecoder();
  readonly #stated: Partial<Usage> = {};
  readonly #events = createParser({
    maxBufferSize: MAX_READ_LENGTH,
    onEvent: ({ data }) => this.#unread.push(data),
    onError: ({ type }) => {
      if (type !== 'max-buffer-size-exceeded') return;
      this.#outputBytes += MAX_READ_LENGTH;
      this.#events.reset();
    },
  });
  /** Told from the first character, since not every server names its content type truly. */
  #isStream: boolean | undefined;
  /** A reply that is not streamed. It grows in place, and a thread can take it over with no copy. */
  #whole: ArrayBuffer | undefined;
  #wholeLength = 0;
  #outputBytes = 0;
  #isComplete = false;
  #hasFailed = false;

  constructor(inputBytes: number, readFrames: Read) {
    this.#inputBytes = inputBytes;
    this.#readFrames = readFrames;
  }

  /** Whether the reply is one JSON value, or a stream whose last event has come. */
  get isFramed(): boolean {
    return this.isOver || this.#isStream === false;
  }

  async feed(chunk: Uint8Array): Promise<void> {
    const text = this.#decoder.decode(chunk, { stream: true });
    if (this.#isStream === undefined && text.trim()) this.#isStream = !/^\s*[[{]/.test(text);
    if (this.#isStream) await this.#readEvents(text);
    else this.#keep(chunk, text.length);
  }

  /** Asked once, when the reply has ended or been cut off. */
  async finish(): Promise<Counted> {
    if (this.#isStream) await this.#readEvents('\n\n');
    else if (this.#whole) {
      const { byteLength } = this.#whole;
      if (!(await this.#read(this.#whole))) this.#outputBytes += byteLength;
    }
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
        inputTokens: knowsInput ? inputTokens : tokensIn(this.#inputBytes),
        outputTokens: knowsOutput ? outputTokens : Math.max(outputTokens ?? 0, tokensIn(this.#outputBytes)),
        ...cached,
      },
      estimated: !knowsInput || !knowsOutput,
    };
  }

  #keep(chunk: Uint8Array, length: number): void {
    this.#whole ??= new ArrayBuffer(0, { maxByteLength: MAX_BYTES_PER_CHARACTER * MAX_READ_LENGTH });
    const size = this.#whole.byteLength + chunk.length;
    if (this.#wholeLength >= MAX_READ_LENGTH || size > this.#whole.maxByteLength) return;
    this.#wholeLength += length;
    this.#whole.resize(size);
    new Uint8Array(this.#whole).set(chunk, size - chunk.length);
  }

  async #readEvents(text: string): Promise<void> {
    this.#events.feed(text);
    for (const data of this.#unread.splice(0)) {
      if (data === '[DONE]') this.isOver = true;
      else await this.#read(data);
    }
  }

  async #read(json: RawFrames['json']): Promise<boolean> {
    const frames = await this.#readFrames(json);
    if (!frames) return false;
    for (const { usage, isComplete = false, isLast = false, writtenBytes, hasFailed } of frames) {
      this.#outputBytes += writtenBytes;
      if (usage) this.#isComplete = isComplete;
      else if (writtenBytes > 0) this.#isComplete = false;
      this.isOver ||= isLast;
      this.#hasFailed ||= hasFailed;
      for (const [field, count] of Object.entries(usage ?? {}) as [keyof Usage, number | undefined][]) {
        if (count !== undefined) this.#stated[field] = Math.max(count, this.#stated[field] ?? 0);
      }
    }
    return true;
  }
}
