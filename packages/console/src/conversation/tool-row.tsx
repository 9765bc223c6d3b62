import type { ToolCall } from '@harness-runtime/protocol';
import { Badge, Spinner, Text } from '@radix-ui/themes';
import { Check, FilePen, FileText, Globe, Plug, Terminal, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { between } from '../shared/figures.ts';
import { Diff, Exact } from '../shared/index.ts';
import { Folded, LongText } from './folded.tsx';
import type { ToolContent } from './rows.ts';

const ICONS = { read: FileText, edit: FilePen, execute: Terminal, fetch: Globe, mcp: Plug, other: Wrench };
const BADGES = {
  waiting: ['amber', 'Waiting'],
  failed: ['red', 'Failed'],
  denied: ['red', 'Denied'],
  cancelled: ['gray', 'Cancelled'],
} as const;
const SHORT_DIFF = 2000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes begin with ESC
const COLOUR_CODES = /\x1b\[[0-9;]*m/g;

/** The one argument that says most about a call. */
export function subjectOf({ input }: ToolCall): string {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return '';
  const { command, path, paths, url, pattern, query, description, title } = input;
  const subject = command ?? path ?? paths ?? url ?? pattern ?? query ?? description ?? title ?? [];
  return [subject]
    .flat()
    .filter((part) => typeof part === 'string')
    .join(' ')
    .slice(0, 300);
}

export function ToolRow({ id, tool }: { id: string; tool: ToolContent }): ReactNode {
  const { call, status, output, diff, startedAt, endedAt } = tool;
  const Icon = ICONS[call.kind];
  const summary = (
    <>
      <Icon size={14} />
      <span className="tool-name">
        <Exact text={call.name} />
      </span>
      <code className="subject">
        <Exact text={subjectOf(call)} />
      </code>
      {endedAt && <span className="aside">{between(startedAt, endedAt)}</span>}
      <Status status={status} />
    </>
  );
  const isWorthSeeing = status === 'failed' || (status === 'running' && output !== '');
  const hasShortDiff = diff !== undefined && diff.length < SHORT_DIFF;
  return (
    <div className="tool">
      <Folded id={id} summary={summary} startsOpen={isWorthSeeing || hasShortDiff}>
        {() => (
          <>
            {diff && <Diff diff={diff} />}
            {output && <LongText text={output.replace(COLOUR_CODES, '')} fromEnd={call.kind === 'execute'} />}
            {!diff && !output && (
              <Text size="1" color="gray">
                {endedAt ? 'No output.' : 'No output yet.'}
              </Text>
            )}
            <Folded id={`${id}:input`} summary="Input">
              {() => <LongText text={JSON.stringify(call.input, null, 2)} />}
            </Folded>
          </>
        )}
      </Folded>
    </div>
  );
}

function Status({ status }: Pick<ToolContent, 'status'>): ReactNode {
  if (status === 'running') return <Spinner size="1" role="img" aria-label="Running" />;
  if (status === 'succeeded') return <Check size={14} color="var(--green-11)" role="img" aria-label="Done" />;
  const [color, label] = BADGES[status];
  return (
    <Badge color={color} highContrast>
      {label}
    </Badge>
  );
}
