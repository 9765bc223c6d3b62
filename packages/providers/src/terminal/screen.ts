import { randomBytes } from 'node:crypto';

/** A mark's label is a name that the server chose, or the digits of an exit code. */
export type Shown = { text: string } | { mark: string };

const MARK_START = '\x1e';
const MAX_MARK_LENGTH = 64;

/** Parts what a terminal shows into text and the marks that its shell was told to print, however it is chunked. */
export class Screen {
  /** Random, so that no output holds a mark by chance. */
  readonly #key = randomBytes(8).toString('hex');
  readonly #mark = new RegExp(`${MARK_START}${this.#key}:(\\w+);`);
  #held = '';

  /** A `printf` format for a mark. Its echo is no mark, since only `printf` makes the first character. */
  format(label: string): string {
    return `\\036${this.#key}:${label};`;
  }

  read(chunk: string): Shown[] {
    const parts = (this.#held + chunk).split(this.#mark);
    const last = parts.pop() ?? '';
    const cut = this.#undecidedFrom(last);
    this.#held = last.slice(cut);
    return [...parts, last.slice(0, cut)].map((part, index) =>
      index % 2 === 1 ? { mark: part } : { text: part.replaceAll('\r\n', '\n') },
    );
  }

  /** Where a mark or a line break may have begun that the next chunk completes. */
  #undecidedFrom(text: string): number {
    const start = text.lastIndexOf(MARK_START);
    const rest = text.slice(start + 1);
    const mayBeMark = rest.length < MAX_MARK_LENGTH && this.#key.startsWith(rest.slice(0, this.#key.length));
    if (start >= 0 && mayBeMark) return start;
    return text.endsWith('\r') ? text.length - 1 : text.length;
  }
}
