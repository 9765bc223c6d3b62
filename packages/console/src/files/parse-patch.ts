export interface FileChange {
  path: string;
  change: 'added' | 'deleted' | 'modified';
  binary: boolean;
  additions: number;
  deletions: number;
  /** Its hunks as git wrote them, each line with its leading mark. */
  lines: string[];
}

const HEADER = 'diff --git ';
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Reads the server's patches, which have no renames. A patch that was cut short gives what it holds. */
export function parsePatch(patch: string): FileChange[] {
  const files: FileChange[] = [];
  for (const line of patch.split('\n')) {
    const file = files.at(-1);
    if (line.startsWith(HEADER)) {
      const path = pathOf(line.slice(HEADER.length));
      files.push({ path, change: 'modified', binary: false, additions: 0, deletions: 0, lines: [] });
    } else if (file && line !== '' && !file.binary) addLine(file, line);
  }
  return files;
}

function addLine(file: FileChange, line: string): void {
  if (file.lines.length > 0 || line.startsWith('@@')) {
    file.lines.push(line);
    if (line.startsWith('+')) file.additions++;
    if (line.startsWith('-')) file.deletions++;
  } else if (line.startsWith('new file')) file.change = 'added';
  else if (line.startsWith('deleted file')) file.change = 'deleted';
  else if (line === 'GIT binary patch') file.binary = true;
}

/** Both halves name the same path, so the middle is found whatever the name holds. */
function pathOf(halves: string): string {
  const half = halves.slice(0, (halves.length - 1) / 2);
  if (!half.startsWith('"')) return half.slice('a/'.length);
  return half
    .slice('"a/'.length, -1)
    .replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal: string | undefined, letter: string) => {
      if (!octal) return ESCAPES[letter] ?? letter;
      const bytes = Uint8Array.from(octal.split('\\').slice(1), (digits) => Number.parseInt(digits, 8));
      return new TextDecoder().decode(bytes);
    });
}
