export interface JsonLimits {
  /** Every string, number, boolean, null, array and object counts as one. A key does not. */
  maxJsonValues: number;
  maxJsonDepth: number;
}

const [QUOTE, BACKSLASH, COMMA, SPACE] = [0x22, 0x5c, 0x2c, 0x20];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const NEAR = 32;

/**
 * Measures JSON as its bytes arrive, before anything is built from them. Three bytes of text can become an object of a
 * hundred, so a limit on bytes alone bounds neither memory nor time. It does not check the syntax.
 */
export class JsonGauge {
  /** The first limit that the text has passed. Nothing is measured after that. */
  passed: keyof JsonLimits | undefined;
  readonly #limits: JsonLimits;
  #state = { values: 0, depth: 0, isInString: false, isEscaped: false, awaitsValue: true };

  constructor(limits: JsonLimits) {
    this.#limits = limits;
  }

  get values(): number {
    return this.#state.values;
  }

  add(bytes: Uint8Array): void {
    const { maxJsonValues, maxJsonDepth } = this.#limits;
    let { values, depth, isInString, isEscaped, awaitsValue } = this.#state;
    for (let at = 0; at < bytes.length && !this.passed; at++) {
      const byte = bytes[at] as number;
      if (isEscaped) isEscaped = false;
      else if (isInString) {
        if (byte === QUOTE) isInString = false;
        else if (byte === BACKSLASH) isEscaped = true;
        else at = lastPlainByte(bytes, at);
      } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
        depth--;
        awaitsValue = false;
      } else if (byte > SPACE) {
        // A member of an object is counted where its key begins.
        if (awaitsValue && ++values > maxJsonValues) this.passed = 'maxJsonValues';
        const opens = byte === OPEN_ARRAY || byte === OPEN_OBJECT;
        if (opens && ++depth > maxJsonDepth) this.passed = 'maxJsonDepth';
        awaitsValue = opens || byte === COMMA;
        isInString = byte === QUOTE;
      }
    }
    this.#state = { values, depth, isInString, isEscaped, awaitsValue };
  }
}

/** From a byte inside a string, the last that can be passed over: all up to the backslashes before the next quote. */
function lastPlainByte(bytes: Uint8Array, from: number): number {
  // A search is slow to start, and most strings are short.
  let end = from + 1;
  for (const near = Math.min(from + NEAR, bytes.length); end < near && bytes[end] !== QUOTE; ) end++;
  if (end === from + NEAR) end = bytes.indexOf(QUOTE, end);
  let last = (end < 0 ? bytes.length : end) - 1;
  while (bytes[last] === BACKSLASH) last--;
  return last;
}
