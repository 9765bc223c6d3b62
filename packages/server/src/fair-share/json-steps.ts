import { canonicalJson } from '@harness-runtime/util/internal';
import { costOf, costOfText, STEP_MS } from './cost.ts';
import type { TenantShare } from './loop-share.ts';

const SLICE_LENGTH = 64 * 2 ** 10;

export type Piece = [text: string, costMs: number];

/** Gives `take` the text of `JSON.stringify`, or of `canonicalJson`, a part at a time and with rests between. */
export async function writeJson(
  value: unknown,
  share: Pick<TenantShare, 'spendGathering'>,
  take: (text: string) => void,
  { isCanonical = false } = {},
): Promise<void> {
  for (const [text, costMs] of jsonParts(value, isCanonical)) {
    take(text);
    if (costMs >= STEP_MS) await share.spendGathering(costMs);
  }
}

/** The same text in parts that each take a short step to make. A small value is one part. */
export function* jsonParts(value: unknown, isCanonical = false): Generator<Piece> {
  let [text, costMs] = ['', 0];
  for (const piece of piecesOf(value, isCanonical)) {
    text += piece[0];
    costMs += piece[1];
    if (costMs < STEP_MS) continue;
    yield [text, costMs];
    [text, costMs] = ['', 0];
  }
  if (text) yield [text, costMs];
}

function* piecesOf(value: unknown, isCanonical: boolean): Generator<Piece> {
  const costMs = costOf(value, STEP_MS);
  if (costMs <= STEP_MS || typeof (value as { toJSON?: unknown }).toJSON === 'function') {
    yield [(isCanonical ? canonicalJson(value) : JSON.stringify(value)) || 'null', costMs];
  } else if (typeof value === 'string') yield* slicesOf(value);
  else if (Array.isArray(value)) {
    for (const [at, item] of value.entries()) {
      yield [at === 0 ? '[' : ',', 0];
      yield* piecesOf(item, isCanonical);
    }
    yield [']', 0];
  } else {
    const members = value as Record<string, unknown>;
    const keys = Object.keys(members).filter((key) => members[key] !== undefined);
    yield ['{', 0];
    for (const [at, key] of (isCanonical ? keys.sort() : keys).entries()) {
      yield [`${at === 0 ? '' : ','}${JSON.stringify(key)}:`, costOfText(key.length)];
      yield* piecesOf(members[key], isCanonical);
    }
    yield ['}', 0];
  }
}

function* slicesOf(text: string): Generator<Piece> {
  yield ['"', 0];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + SLICE_LENGTH;
    // Half of a surrogate pair would be written as an escape.
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    yield [JSON.stringify(text.slice(start, end)).slice(1, -1), costOfText(end - start)];
  }
  yield ['"', 0];
}
