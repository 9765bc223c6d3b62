import { createMask, head, type Mask, tail } from '@harness-runtime/util/internal';
import { type EventWriter, MAX_DELTA_LENGTH } from '../log/event-writer.ts';
import { MAX_SETUP_OUTPUT_END, MAX_SETUP_OUTPUT_START } from '../requests/limits.ts';

/** Logs the output of one setup command with its secrets masked: the start as it comes, and of a long one the end. */
export class SetupOutput {
  /** The last of it. */
  end = '';
  readonly #writer: EventWriter;
  readonly #step: number;
  readonly #mask: Mask;
  #logged = 0;
  #withheld = 0;

  constructor(writer: EventWriter, step: number, masked: readonly string[]) {
    this.#writer = writer;
    this.#step = step;
    this.#mask = createMask(masked, () => '***');
  }

  add(text: string): Promise<void> {
    return this.#take(this.#mask.push(text));
  }

  async close(): Promise<void> {
    await this.#take(this.#mask.flush());
    if (this.#withheld === 0) return;
    const rest = tail(this.end, this.#withheld);
    const leftOut = this.#withheld - rest.length;
    await this.#write(leftOut > 0 ? `[${leftOut} characters are left out.]\n${rest}` : rest);
  }

  async #take(text: string): Promise<void> {
    this.end = tail(this.end + text, MAX_SETUP_OUTPUT_END);
    if (this.#withheld > 0) {
      this.#withheld += text.length;
      return;
    }
    const start = head(text, MAX_SETUP_OUTPUT_START - this.#logged);
    this.#logged += start.length;
    this.#withheld = text.length - start.length;
    await this.#write(
      this.#withheld > 0
        ? `${start}\n[The output is long. Its end follows when the command is over.]\n`
        : start,
    );
  }

  async #write(whole: string): Promise<void> {
    for (let rest = whole; rest; ) {
      const text = head(rest, MAX_DELTA_LENGTH);
      rest = rest.slice(text.length);
      await this.#writer.write({ type: 'setup.output.delta', data: { step: this.#step, text } }, text.length);
    }
  }
}
