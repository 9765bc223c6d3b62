import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

/** Past this many changed lines a diff would hold up the server, so it is left out. */
const MAX_CHANGED_LINES = 2000;

/** A unified diff of one file. `before` is absent for a new one. */
export function fileDiff(path: string, before: string | undefined, after: string): string | undefined {
  const name = path.replace(/^\//, '');
  const from = before === undefined ? '/dev/null' : `a/${name}`;
  // With one side empty there is nothing to search for, so any size is quick.
  const maxEditLength = before && after ? MAX_CHANGED_LINES : Number.POSITIVE_INFINITY;
  return createTwoFilesPatch(from, `b/${name}`, before ?? '', after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
    maxEditLength,
  });
}
