import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

/** Past this many changed lines, or this long, a diff would hold up the server, so it is left out. */
const MAX_CHANGED_LINES = 2000;
const MAX_MS = 1000;

/** A unified diff of one file. `before` is absent for a new one, and `after` for a deleted one. */
export function fileDiff(
  path: string,
  before: string | undefined,
  after: string | undefined,
): string | undefined {
  const name = path.replace(/^\//, '');
  const from = before === undefined ? '/dev/null' : `a/${name}`;
  const to = after === undefined ? '/dev/null' : `b/${name}`;
  // With one side empty there is nothing to search for, so any size is quick.
  const maxEditLength = before && after ? MAX_CHANGED_LINES : Number.POSITIVE_INFINITY;
  return createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
    maxEditLength,
    ...(before && after && { timeout: MAX_MS }),
  });
}
