import { readFileSync, statSync } from 'node:fs';

const MAX_DIFF_BYTES = 1024 * 1024;

/**
 * The content of a call that will change a file. A large file gets none, and so does a change that gives no text.
 * @param {string} path
 * @param {(oldText: string | null) => string | undefined} change
 */
export function diffContent(path, change) {
  const info = statSync(path, { throwIfNoEntry: false });
  if (info && (!info.isFile() || info.size > MAX_DIFF_BYTES)) return [];
  const oldText = info ? readFileSync(path, 'utf8') : null;
  const newText = change(oldText);
  return newText === undefined ? [] : [{ type: 'diff', path, oldText, newText }];
}
