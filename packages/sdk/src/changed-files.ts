/** Holds two paths of the longest kind, with every byte escaped. */
const MAX_HEADER_LENGTH = 40_000;

/** Artifacts say nothing of deleted files, so the patch is counted. It streams by, however large it is. */
export async function countChangedFiles(patch: Response): Promise<number> {
  const reader = patch.body?.getReader();
  const decoder = new TextDecoder();
  let count = 0;
  let unfinished = '';
  let lastHeader: string | undefined;
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (unfinished + decoder.decode(chunk.value, { stream: true })).split('\n');
    unfinished = (lines.pop() ?? '').slice(0, MAX_HEADER_LENGTH);
    for (const line of lines) {
      // A file that became a link has the same header twice.
      if (!line.startsWith('diff --git ') || line === lastHeader) continue;
      lastHeader = line;
      count++;
    }
  }
  return count;
}
