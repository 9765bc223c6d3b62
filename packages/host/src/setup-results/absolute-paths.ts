// A virtual environment, a shim or a compiled file holds the absolute path at which it was made.
import { pathToFileURL } from 'node:url';
import { rawOf } from '../snapshots/raw-paths.ts';
import type { Folders } from './format.ts';

/** Each folder as a path, and as in a URL. */
export function spellingsOf({ workspace, home }: Folders): string[] {
  return [workspace, home].flatMap((path) => (path ? [rawOf(path), pathToFileURL(path).pathname] : []));
}

/** A path in a binary file can only be replaced by one of its length. Where this is equal, each can. */
export function pathLengthsOf(folders: Folders): string {
  return spellingsOf(folders)
    .map(({ length }) => length)
    .join();
}

/** Gives a function that replaces the paths in a text with one character for each byte. */
export function relocation(from: Folders, to: Folders): (text: string) => string {
  const [olds, news] = [spellingsOf(from), spellingsOf(to)];
  const pattern = new RegExp(olds.map((old) => old.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'g');
  return (text) => text.replace(pattern, (old) => news[olds.indexOf(old)] ?? old);
}

/** Python compiles it again if it is missing. */
export function isBytecode(path: string): boolean {
  return /\/__pycache__\/[^/]+\.pyc$/.test(path);
}
