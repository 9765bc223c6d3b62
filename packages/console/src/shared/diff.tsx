import { Button } from '@radix-ui/themes';
import { type ReactNode, useState } from 'react';
import { Exact } from './exact.tsx';

const FIRST_LINES = 1000;

/** A unified diff. Unless it must be `whole`, a long one shows its beginning, and says how much more there is. */
export function Diff({ diff, whole = false }: { diff: string; whole?: boolean }): ReactNode {
  const [isWhole, setWhole] = useState(whole);
  const lines = diff.replace(/\n$/, '').split('\n');
  const shown = isWhole ? lines : lines.slice(0, FIRST_LINES);
  return (
    <div className="code diff">
      {shown.map((line, index) => (
        <div key={index} data-line={kindOf(lines, index)}>
          <Exact text={line || ' '} />
        </div>
      ))}
      {shown.length < lines.length && (
        <Button type="button" size="1" variant="soft" m="2" onClick={() => setWhole(true)}>
          Show {lines.length - shown.length} more lines
        </Button>
      )}
    </div>
  );
}

function kindOf(lines: string[], index: number): string | undefined {
  const line = lines[index] ?? '';
  const isFileHeader = (at: number): boolean =>
    Boolean(lines[at]?.startsWith('--- ') && lines[at + 1]?.startsWith('+++ '));
  if (/^(@@|diff |index )/.test(line) || isFileHeader(index) || isFileHeader(index - 1)) return 'header';
  if (line.startsWith('+')) return 'added';
  return line.startsWith('-') ? 'removed' : undefined;
}
