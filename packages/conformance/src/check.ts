import { inspect, isDeepStrictEqual } from 'node:util';

const MAX_SHOWN_CHARACTERS = 2000;

/** What a case throws when the subject breaks a rule. */
export class Mismatch extends Error {
  override readonly name = 'Mismatch';
  readonly expected: string;
  readonly seen: string;

  constructor(expected: string, seen: unknown) {
    const shown = show(seen);
    super(`expected ${expected}, saw ${shown}`);
    this.expected = expected;
    this.seen = shown;
  }
}

/** `expected` completes the sentence "expected ...". */
export function check(holds: unknown, expected: string, seen: unknown): asserts holds {
  if (!holds) throw new Mismatch(expected, seen);
}

/** Compares deeply. `subject` completes the sentence "expected ... to be". */
export function checkEqual(seen: unknown, wanted: unknown, subject: string): void {
  if (!isDeepStrictEqual(seen, wanted)) throw new Mismatch(`${subject} to be ${show(wanted)}`, seen);
}

export function show(value: unknown): string {
  const text =
    value instanceof Error
      ? describeError(value)
      : inspect(value, { depth: 8, breakLength: Number.POSITIVE_INFINITY, compact: true });
  return text.length > MAX_SHOWN_CHARACTERS ? `${text.slice(0, MAX_SHOWN_CHARACTERS)}... (cut)` : text;
}

function describeError(error: Error): string {
  const label = 'code' in error && typeof error.code === 'string' ? error.code : error.name;
  const cause = error.cause instanceof Error ? ` (${error.cause.message})` : '';
  return `${label}: ${error.message}${cause}`;
}
