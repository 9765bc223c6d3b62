import { closest } from 'fastest-levenshtein';
import type { z } from 'zod';

export type KeyPath = readonly PropertyKey[];

/** A parsed file that a person wrote, and the means to tell them what is wrong in it. */
export interface WrittenFile<Content> {
  path: string;
  syntax: 'YAML' | 'JSON' | 'TOML';
  content: Content;
  /** Throws an error that names the file and the key. */
  refuse(keys: KeyPath, problem: string): never;
  /** The message of that error. */
  describe(keys: KeyPath, problem: string): string;
  /** Parses the value at these keys, or throws such an error. */
  check<Part>(keys: KeyPath, value: unknown, schema: z.ZodType<Part>): Part;
}

export function unknownKey(key: string, known: string[]): string {
  // Edit distance counts two swapped letters as two slips, and would take "modle" for "module".
  const lettersOf = (word: string): string => [...word].sort().join('');
  const nearest = known.find((each) => lettersOf(each) === lettersOf(key)) ?? closest(key, known);
  return `is not a known key. The nearest is "${nearest}" (known here: ${known.join(', ')})`;
}
