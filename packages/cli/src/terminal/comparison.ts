import type { ComparisonRow, ExecutionEvent } from '@harness-runtime/sdk';
import { dollars, seconds } from './figures.ts';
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
    case 'setup.started':
      return `Setup: ${oneLine(data.command)}`;
    case 'check.completed':
      return `Check ${data.attempt} ${data.passed ? 'passed' : 'failed'}.`;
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
  if (!rows.some(({ execution }) => execution?.effectiveConfig.check))
    return [...details, table([HEADINGS, ...rows.map(cellsOf)])].join('\n\n');
  const cells = [[...HEADINGS, 'CHECK'], ...rows.map((row) => [...cellsOf(row), checkOf(row)])];
  return [...details, table(cells), verdictOf(rows)].join('\n\n');
}

function cellsOf(row: Row): string[] {
  const { label, outcome, durationMs, inputTokens, outputTokens, costUsd, toolCalls, changedFiles } = row;
  const [time, cost] = [seconds(durationMs), dollars(costUsd)];
  return [label, outcome, time, inputTokens, outputTokens, cost, toolCalls, changedFiles].map((cell) =>
    String(cell ?? '-'),
  );
}

function checkOf({ check }: Row): string {
  if (!check) return '-';
  return `${check.passed ? 'passed' : 'failed'}${check.attempts > 1 ? ` (${check.attempts} attempts)` : ''}`;
}

function verdictOf(rows: Row[]): string {
  const passed = rows.filter(({ outcome, check }) => outcome === 'succeeded' && check?.passed);
  const namesAt = (cost: number | undefined): string =>
    passed.flatMap((row) => (!row.cheapest && row.costUsd === cost ? row.label : [])).join(', ');
  const cheapest = passed.find((row) => row.cheapest);
  if (passed.length === 0) return 'No candidate passed the check.';
  if (!cheapest) return `Passed, each at an unknown cost, so none is the cheapest: ${namesAt(undefined)}.`;
  const [tied, unpriced] = [namesAt(cheapest.costUsd), namesAt(undefined)];
  return [
    `Cheapest that passed: ${cheapest.label} (${dollars(cheapest.costUsd) ?? 'the only one, at an unknown cost'}).`,
    tied && `Passed at the same cost: ${tied}.`,
    unpriced && `Passed at an unknown cost, which may be lower: ${unpriced}.`,
  ]
    .filter(Boolean)
    .join('\n');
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
