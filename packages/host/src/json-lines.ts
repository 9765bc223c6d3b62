import { ProtocolError } from '@harness-runtime/protocol';

export const MAX_LINE_BYTES = 32 * 1024 * 1024;

const EXCERPT_LENGTH = 200;
const LINE_FEED = 0x0a;

/** `invalid` is a short printable excerpt of a line that is not JSON. */
export type JsonLine = { value: unknown } | { invalid: string };

/**
 * Yields the lines that each chunk completes, never an empty batch. Only a line feed ends a line: `readline`
 * also splits at U+2028, which JSON allows inside a string. Lines before an overlong one are still delivered.
 */
export async function* readJsonLines(
  chunks: AsyncIterable<Uint8Array>,
  { maxLineBytes = MAX_LINE_BYTES }: { maxLineBytes?: number } = {},
): AsyncGenerator<JsonLine[]> {
  const partial = new PartialLine(maxLineBytes);
  for await (const chunk of chunks) {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    const batch: JsonLine[] = [];
    let overlong = false;
    for (let start = 0; start < bytes.length; ) {
      const lineFeed = bytes.indexOf(LINE_FEED, start);
      const end = lineFeed < 0 ? bytes.length : lineFeed;
      overlong = partial.length + end - start > maxLineBytes;
      if (overlong) break;
      if (lineFeed >= 0 && partial.length === 0) {
        parseInto(batch, bytes.toString('utf8', start, end));
      } else {
        partial.append(bytes.subarray(start, end));
        if (lineFeed >= 0) parseInto(batch, partial.take());
      }
      start = end + 1;
    }
    if (batch.length > 0) yield batch;
    if (overlong) {
      throw new ProtocolError(
        'LIMIT_EXCEEDED',
        `The harness wrote a line longer than the limit of ${maxLineBytes} bytes. Ask for smaller pieces of output.`,
        { details: { limit: 'lineBytes' } },
      );
    }
  }
  const last: JsonLine[] = [];
  parseInto(last, partial.take());
  if (last.length > 0) yield last;
}

function parseInto(batch: JsonLine[], line: string): void {
  const text = line.trim();
  if (text === '') return;
  try {
    batch.push({ value: JSON.parse(text) });
  } catch {
    const excerpt = text.slice(0, EXCERPT_LENGTH).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, '\uFFFD');
    batch.push({ invalid: text.length > EXCERPT_LENGTH ? `${excerpt}…` : excerpt });
  }
}

/** One doubling buffer, since a list of chunks would cost far more than its bytes when they come one by one. */
class PartialLine {
  length = 0;
  #bytes = Buffer.alloc(0);
  readonly #maxBytes: number;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  append(bytes: Buffer): void {
    const needed = this.length + bytes.length;
    if (needed > this.#bytes.length) {
      const larger = Buffer.allocUnsafe(Math.min(needed * 2, this.#maxBytes));
      this.#bytes.copy(larger, 0, 0, this.length);
      this.#bytes = larger;
    }
    this.length += bytes.copy(this.#bytes, this.length);
  }

  take(): string {
    const text = this.#bytes.toString('utf8', 0, this.length);
    this.#bytes = Buffer.alloc(0);
    this.length = 0;
    return text;
  }
}
