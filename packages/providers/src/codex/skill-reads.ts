import { isAbsolute } from 'node:path';
import type { Locator } from '../shared/path-names.ts';
import { liesIn } from '../shared/skill-folders.ts';

/** The programs and options that can do nothing but print the files which follow them. */
const READER =
  /^(?:cat(?: -n)?|nl -ba|ls(?: -[1alR]+)?|wc -l|(?:head|tail)(?: -n \+?\d+| -\d+)?|sed -n (?:\d+,\d+p|'\d+,[\d$]+p'|"\d+,\d+p"))(?: --)? /;
/** A word with nothing for a shell to expand. */
const WORD = /^(?:'([^']+)'|"([^"\\$`]+)"|([\w./+@,-]+))(?: +|$)/;

/** Codex has no tool for reading, so it opens a skill with a command. Anything but a plain read is false. */
export async function onlyReads(
  folders: readonly string[],
  command: string,
  cwd: string,
  host: Locator,
): Promise<boolean> {
  const paths = command.split(' && ').map(pathsReadBy);
  for (const path of paths.flat()) {
    if (path === undefined || path.startsWith('-') || path.split('/').includes('..')) return false;
    const absolute = isAbsolute(path) ? path : `${cwd}/${path}`;
    if (!(await Promise.all(folders.map((folder) => liesIn(folder, absolute, host)))).includes(true))
      return false;
  }
  return true;
}

function pathsReadBy(command: string): string[] | undefined {
  const reader = READER.exec(command);
  if (!reader) return undefined;
  const paths: string[] = [];
  let rest = command.slice(reader[0].length);
  do {
    const word = WORD.exec(rest);
    if (!word) return undefined;
    paths.push(word[1] ?? word[2] ?? word[3] ?? '');
    rest = rest.slice(word[0].length);
  } while (rest);
  return paths;
}
