const HEADER = 'diff --git ';

/**
 * `git apply` 2.39 misreads the header that `git diff` writes for a path through a folder whose name ends in a
 * space, and reads it well in quotes. No line of content can start as a header does.
 */
export async function* quoteAmbiguousHeaders(patch: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  // The newline before a possible header is held back with it, and the first header is lent one.
  let held = '\n';
  let lent = 1;
  for await (const chunk of patch) {
    const text = held + chunk.toString('latin1');
    const lastLine = text.lastIndexOf('\n');
    const mayBeHeader =
      lastLine >= 0 && HEADER.startsWith(text.slice(lastLine + 1, lastLine + 1 + HEADER.length));
    const ready = mayBeHeader ? text.slice(0, lastLine) : text;
    held = text.slice(ready.length);
    if (ready === '') continue;
    yield Buffer.from(ready.replace(/\ndiff --git a\/.* \/.*/g, quote).slice(lent), 'latin1');
    lent = 0;
  }
  yield Buffer.from(held.slice(lent), 'latin1');
}

/** With no renames, both halves of a header name the same path. */
function quote(line: string): string {
  const names = line.slice(1 + HEADER.length);
  const middle = names.length >> 1;
  return `\n${HEADER}"${names.slice(0, middle)}" "${names.slice(middle + 1)}"`;
}
