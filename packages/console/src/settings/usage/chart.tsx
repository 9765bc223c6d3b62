import type { UsageRow } from '@harness-runtime/protocol/deployment';
import { Flex, Text } from '@radix-ui/themes';
import type { ReactNode } from 'react';
import { count, dollars } from '../../shared/figures.ts';
import { costOf, type Group, labelOf, tokensOf } from './figures.ts';

const MOST_BARS = 12;

type Part = [look: string, label: string, sizeOf: (row: UsageRow) => number];

const MEASURES = {
  tokens: {
    format: (value: number) => `${count(value)} tokens`,
    describe: (row: UsageRow) => `${count(tokensOf(row))} tokens`,
    parts: [
      ['exact', 'Stated by the endpoint', (row) => tokensOf(row) - row.estimatedTokens - row.harnessTokens],
      ['harness', 'Reported by the harness', (row) => row.harnessTokens],
      ['rough', 'Estimated', (row) => row.estimatedTokens],
    ] as Part[],
  },
  cost: {
    format: dollars,
    describe: costOf,
    parts: [
      ['exact', 'All priced', (row) => row.costUsd ?? 0],
      ['rough', 'Some use has no price', (row) => (row.costUsd === undefined ? (row.pricedCostUsd ?? 0) : 0)],
    ] as Part[],
  },
};
export type Measure = keyof typeof MEASURES;

interface ChartProps {
  rows: UsageRow[];
  group: Group;
  measure: Measure;
  days: string[];
}

export function Chart({ rows, group, measure, days }: ChartProps): ReactNode {
  const { parts, format, describe } = MEASURES[measure];
  const totalOf = (row: UsageRow): number => parts.reduce((sum, [, , sizeOf]) => sum + sizeOf(row), 0);
  const most = Math.max(0, ...rows.map(totalOf));
  // Use with no price has no height, and must still not look like no use.
  const isUnknown = (row: UsageRow): boolean => measure === 'cost' && row.costUsd === undefined;
  const bar = (row: UsageRow): ReactNode =>
    parts.map(
      ([look, , sizeOf]) =>
        (sizeOf(row) > 0 || (look === 'rough' && isUnknown(row))) && (
          <span key={look} data-look={look} style={{ flexBasis: `${(100 * sizeOf(row)) / (most || 1)}%` }} />
        ),
    );
  const byDay = new Map(rows.map((row) => [row.day, row]));
  const largest = rows.toSorted((a, b) => totalOf(b) - totalOf(a)).slice(0, MOST_BARS);

  return (
    <Flex direction="column" gap="3">
      <div role="img" aria-label={`Chart of ${measure} by ${group}. The table below has its figures.`}>
        {group === 'day' ? (
          <>
            <Text size="1" color="gray">
              {most > 0 ? format(most) : 'Nothing to measure'}
            </Text>
            <div className="usage-columns">
              {days.map((day) => {
                const row = byDay.get(day);
                return (
                  <div key={day} title={`${day}: ${row ? describe(row) : 'no use'}`}>
                    {row && bar(row)}
                  </div>
                );
              })}
            </div>
            <Flex justify="between" mt="1">
              {[days[0], days.at(-1)].map((day) => (
                <Text key={day} size="1" color="gray">
                  {day}
                </Text>
              ))}
            </Flex>
          </>
        ) : (
          <Flex direction="column" gap="3">
            {largest.map((row) => (
              <div key={JSON.stringify(row[group])}>
                <Flex justify="between" gap="3">
                  <Text size="2" truncate>
                    {labelOf(row, group)}
                  </Text>
                  <Text size="2" color="gray" wrap="nowrap">
                    {describe(row)}
                  </Text>
                </Flex>
                <div className="usage-bar">{bar(row)}</div>
              </div>
            ))}
          </Flex>
        )}
      </div>
      <Flex gapX="4" gapY="1" wrap="wrap" className="usage-legend">
        {parts.map(([look, label]) => (
          <Text key={look} size="1" color="gray">
            <span data-look={look} /> {label}
          </Text>
        ))}
        {group !== 'day' && rows.length > MOST_BARS && (
          <Text size="1" color="gray">
            The largest {MOST_BARS} of {rows.length}
          </Text>
        )}
      </Flex>
    </Flex>
  );
}
