import type { ComparisonRow, ExecutionEvent } from '@harness-runtime/sdk';
import { exactName, indent, oneLine, printable, table } from './text.ts';
import { summarizeCall } from './tool-call.ts';
import { rerouting } from './transcript.ts';

const HEADINGS = [
  'CANDIDATE',
  'OUTCOME',
  'TIME',
  'TOKENS IN',
  'TOKENS OUT',
  'COST',
  'TOOL CALLS',
  'CHANGED FILES',
];
const NAMED_FILES = 10;

/** Several agents share the terminal, so each gets whole lines, and only for its steps. */
export function progressLine({ type, data }: ExecutionEvent): string | undefined {
  switch (type) {
    case 'run.starting':
      return 'Starting.';
    case 'tool.started':
      return `> ${summarizeCall(data)}`;
    case 'notice':
      return `Note: ${oneLine(data.message, 300)}`;
    case 'run.rerouted':
      return rerouting(data);
    case 'run.completed':
    case 'run.failed':
    case 'run.cancelled':
      return 'Ended.';
    default:
      return undefined;
  }
}

type Row = ComparisonRow & { patch?: string };

export function comparisonText(rows: Row[], { withIds }: { withIds: boolean }): string {
  const details = rows.flatMap((row) => {
    const lines = detailsOf(row, withIds);
    return lines.length > 0 ? `${row.label}\n${indent(lines.join('\n'), '  ')}` : [];
  });
  return [...details, table([HEADINGS, ...rows.map(cellsOf)])].join('\n\n');
}

function cellsOf(row: Row): string[] {
  const { label, outcome, durationMs, inputTokens, outputTokens, costUsd, toolCalls, changedFiles } = row;
  const time = durationMs === undefined ? undefined : `${(durationMs / 1000).toFixed(1)} s`;
  const cost = costUsd === undefined ? undefined : `$${costUsd.toFixed(4)}`;
  return [label, outcome, time, inputTokens, outputTokens, cost, toolCalls, changedFiles].map((cell) =>
    String(cell ?? '-'),
  );
}

function detailsOf({ error, execution, artifacts, patch }: Row, withIds: boolean): string[] {
  const names = artifacts.slice(0, NAMED_FILES).map(({ name }) => exactName(name));
  if (artifacts.length > names.length) names.push(`and ${artifacts.length - names.length} more`);
  return [
    execution?.finalOutput && indent(printable(execution.finalOutput), '| '),
    execution?.finalOutputTruncated && 'The answer is cut here. Its events hold all of it.',
    error && `Error: ${printable(error.message)}${error.code ? ` (${error.code})` : ''}`,
    names.length > 0 && `Made or changed: ${names.join(', ')}`,
    patch && `Patch: ${exactName(patch)}`,
    withIds && execution && `Execution ${execution.id} in conversation ${execution.conversationId}`,
  ].filter((line): line is string => Boolean(line));
}
