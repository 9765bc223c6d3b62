import type { Report, Summary, TrialRow } from '../eval/report.ts';
import { dollars, seconds } from './figures.ts';
import { exactName, indent, printable, table } from './text.ts';

const HEADINGS = ['PASSED', 'RATE', 'FAULTS', 'MEAN COST', 'COST/PASS', 'MEAN TIME'];

export function reportText({ candidates, tasks, trials }: Report): string {
  const byTask = tasks.flatMap((task) =>
    task.candidates.map((row) => [task.name, task.commit?.slice(0, 7) ?? '-', row.name, ...cellsOf(row)]),
  );
  const tables = [
    [['TASK', 'COMMIT', 'CANDIDATE', ...HEADINGS], ...byTask],
    [['CANDIDATE', ...HEADINGS], ...candidates.map((row) => [row.name, ...cellsOf(row)])],
  ];
  return [...faultsOf(trials), ...tables.map((rows) => table(rows.map((row) => row.map(exactName))))].join(
    '\n\n',
  );
}

function cellsOf(summary: Summary): string[] {
  const { passed, failed, faults, passRate, meanCostUsd, costPerPassUsd, meanWorkMs } = summary;
  const rate = passRate === undefined ? undefined : `${Number((passRate * 100).toFixed(1))}%`;
  const measures = [dollars(meanCostUsd), dollars(costPerPassUsd), seconds(meanWorkMs)];
  return [`${passed}/${passed + failed}`, rate, faults, ...measures].map((cell) => String(cell ?? '-'));
}

/** One example of each code, since a fault tends to strike many trials alike. */
function faultsOf(trials: TrialRow[]): string[] {
  const examples = new Map<string, TrialRow>();
  for (const row of trials) if (row.outcome === 'fault' && row.error) examples.set(row.error.code, row);
  return [...examples].map(([code, { task, candidate, error }]) => {
    const heading = exactName(`Fault ${code}, as in ${task} on ${candidate}:`);
    return `${heading}\n${indent(printable(error?.message ?? ''), '  | ')}`;
  });
}
