import type { UsageRow } from '@harness-runtime/protocol/deployment';
import type { Group } from './figures.ts';

const FIGURES = [
  'calls',
  'inputTokens',
  'outputTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
  'estimatedTokens',
  'harnessTokens',
  'unpricedTokens',
  'costUsd',
  'pricedCostUsd',
] as const;

/** The rows on the screen, and no later ones. An unknown value is an empty cell. */
export function csvOf(rows: readonly UsageRow[], group: Group): string {
  const columns = [group, ...FIGURES];
  const lines = [columns, ...rows.map((row) => columns.map((column) => cell(row[column])))];
  return lines.map((line) => `${line.join(',')}\r\n`).join('');
}

function cell(value: string | number | null | undefined): string {
  if (typeof value !== 'string') return String(value ?? '');
  // A spreadsheet would run such text as a formula.
  const text = /^\s*[=+\-@]|^[\t\r\n]/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}
