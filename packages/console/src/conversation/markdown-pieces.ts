/** A piece ends at the first break between blocks after this many characters. */
const SOFT_LENGTH = 600;
/** A block longer than this is cut at the end of a line, and a line longer than this is cut too. */
const HARD_LENGTH = 4000;

const FENCE = /^\s*(`{3,}|~{3,})(.*)$/s;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

/**
 * Cuts a growing message into pieces that each parse alone, so that only the last is parsed again for a delta.
 * The cuts depend on the text alone, not on how it arrived.
 */
export class MarkdownPieces {
  readonly sealed: string[] = [];
  #lines = '';
  #partial = '';
  #previousLine = '';
  #fence: { marker: string; opening: string } | undefined;
  #tableHead = '';

  /** The piece that may still grow. */
  get open(): string {
    return this.#lines + this.#partial;
  }

  append(text: string): void {
    let rest = this.#partial + text;
    for (;;) {
      const length = lineLength(rest);
      if (length === 0) break;
      this.#take(rest.slice(0, length));
      rest = rest.slice(length);
    }
    this.#partial = rest;
  }

  #take(line: string): void {
    const beginsBlock = !this.#fence && this.#previousLine.trim() === '' && /^\S/.test(line);
    if (beginsBlock && this.#lines.length >= SOFT_LENGTH) this.#seal('');
    else if (this.#lines.length >= HARD_LENGTH && !this.#closesFence(line)) {
      this.#seal(this.#fence?.opening ?? (line.trim() === '' ? '' : this.#tableHead));
    }
    this.#track(line);
    this.#lines += line;
    this.#previousLine = line;
    if (!line.endsWith('\n')) this.#seal(this.#fence?.opening ?? '');
  }

  #track(line: string): void {
    if (this.#fence) {
      if (this.#closesFence(line)) this.#fence = undefined;
      return;
    }
    const [, marker, info = ''] = FENCE.exec(line) ?? [];
    if (marker && !(marker.startsWith('`') && info.includes('`'))) {
      this.#fence = { marker, opening: `${marker}\n` };
    } else if (line.trim() === '') this.#tableHead = '';
    else if (!this.#tableHead && TABLE_RULE.test(line.trim())) this.#tableHead = this.#previousLine + line;
  }

  #closesFence(line: string): boolean {
    if (!this.#fence) return false;
    const [, marker, info] = FENCE.exec(line) ?? [];
    return marker?.startsWith(this.#fence.marker) === true && info?.trim() === '';
  }

  /** `reopening` carries a code fence or the head of a table over the cut. */
  #seal(reopening: string): void {
    this.sealed.push(this.#lines);
    this.#lines = reopening;
  }
}

/** The length of the first whole line, or of the part of an overlong one up to a space; 0 while it may grow. */
function lineLength(text: string): number {
  const start = text.slice(0, HARD_LENGTH);
  const end = start.indexOf('\n');
  if (end >= 0 || start.length < HARD_LENGTH) return end + 1;
  const space = start.lastIndexOf(' ');
  if (space > HARD_LENGTH / 2) return space + 1;
  return /[\ud800-\udbff]$/.test(start) ? HARD_LENGTH - 1 : HARD_LENGTH;
}
