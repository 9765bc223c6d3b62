import type { RawPath } from './raw-paths.ts';
import { readVersions, type Span, type Version, withFiles } from './trees.ts';

/**
 * Gives the snapshot from which `whole.after` differs only in the files that the agent changed. `others` are the spans
 * within it, in order, in which something else was at work. A file that both changed counts as the agent's, whole.
 */
export async function withOthersChanges(
  directory: string,
  whole: Span,
  others: readonly Span[],
): Promise<string> {
  if (others.length === 0) return whole.before;
  const leftByAgent = new Map<RawPath, Version | undefined>();
  let since = whole.before;
  for (const span of [...others, { before: whole.after, after: whole.after }]) {
    for (const [path, { after }] of await readVersions(directory, since, span.before))
      leftByAgent.set(path, after);
    since = span.after;
  }
  const theirs = new Map<RawPath, Version | undefined>();
  for (const [path, { before, after }] of await readVersions(directory, whole.before, whole.after))
    if (!leftByAgent.has(path) || leftByAgent.get(path) === before) theirs.set(path, after);
  return withFiles(directory, whole.before, theirs);
}
