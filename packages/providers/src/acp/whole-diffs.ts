import type { SessionHost } from '@harness-runtime/core';
import type { Diff } from './messages.ts';

const MAX_BYTES = 1024 * 1024;

/**
 * Turns changes that were made from a call's arguments into changes of whole files, so that a write shows what it
 * replaces and an edit has its true line numbers. Call it before the files change.
 */
export function againstFiles(changes: Diff[], host: Pick<SessionHost, 'readFile'>): Promise<Diff[]> {
  return Promise.all(
    changes.map(async (change) => {
      const { path, oldText, newText } = change;
      const file = await host.readFile(path, MAX_BYTES);
      if (!file || file.size > MAX_BYTES) return change;
      if (typeof oldText !== 'string') return { ...change, oldText: file.text };
      const [before, after, ...others] = file.text.split(oldText, 3);
      const isPlaced = oldText !== '' && after !== undefined && others.length === 0;
      return isPlaced ? { ...change, oldText: file.text, newText: `${before}${newText}${after}` } : change;
    }),
  );
}
