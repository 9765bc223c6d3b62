import type { UsageEntry } from '../ports/usage.ts';

const MAX_NAME_WORDS = 4;
/** For scripts that are written without spaces. */
const MAX_NAME_IDEOGRAPHS = 16;
const IDEOGRAPHS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

/**
 * Whether a label of the ledger is something that a person wrote, and so goes with its conversation. What a bill is
 * made out to is a name or an id, which stays. The ledger of 0.1.0 also holds titles, which are the start of a prompt.
 */
export function isFreeText(name: string, value: string): boolean {
  return (
    name === 'title' ||
    value.trim().split(/\s+/).length > MAX_NAME_WORDS ||
    (value.match(IDEOGRAPHS)?.length ?? 0) > MAX_NAME_IDEOGRAPHS
  );
}

export function withoutFreeText(entry: UsageEntry): UsageEntry {
  const labels = Object.entries(entry.labels).filter(([name, value]) => !isFreeText(name, value));
  return { ...entry, labels: Object.fromEntries(labels) };
}
