import type { UsageRow } from '@harness-runtime/protocol/deployment';
import type { ReactNode } from 'react';
import { count } from '../../shared/figures.ts';
import { costOf, type Group, labelOf } from './figures.ts';

const HEADINGS: Record<Group, string> = {
  day: 'Day',
  provider: 'Harness',
  model: 'Model',
  paidBy: 'Paid by',
  tenant: 'Tenant',
};
const COUNTS = [
  ['calls', 'Calls'],
  ['inputTokens', 'Input'],
  ['outputTokens', 'Output'],
  ['estimatedTokens', 'Estimated'],
  ['harnessTokens', 'Self-reported'],
  ['unpricedTokens', 'Unpriced'],
] as const;

export function UsageTable({ rows, group }: { rows: UsageRow[]; group: Group }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section className="usage-table" aria-label="Usage figures" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {[HEADINGS[group], 'Cost', ...COUNTS.map(([, heading]) => heading)].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={JSON.stringify(row[group])}>
              <th scope="row">{labelOf(row, group)}</th>
              <td>{costOf(row)}</td>
              {COUNTS.map(([figure]) => (
                <td key={figure}>{count(row[figure])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
