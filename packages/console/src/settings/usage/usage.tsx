import type { UsageRow } from '@harness-runtime/protocol/deployment';
import { Callout, Card, Flex, Grid, Text } from '@radix-ui/themes';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { count } from '../../shared/figures.ts';
import { DownloadButton, Empty, useCaller, useClient } from '../../shared/index.ts';
import { Picker } from '../parts/form.tsx';
import { Loaded, Section } from '../parts/section.tsx';
import { Chart, type Measure } from './chart.tsx';
import { costOf, type Group, lastDays, tokensOf } from './figures.ts';
import { UsageTable } from './usage-table.tsx';

const GROUPS = [
  ['day', 'By day'],
  ['provider', 'By harness'],
  ['model', 'By model'],
  ['paidBy', 'By whose key paid'],
  ['tenant', 'By tenant'],
] as const;
const PERIODS = ['7', '30', '90'].map((days) => [days, `Last ${days} days`] as const);
const MEASURES = [
  ['tokens', 'Tokens'],
  ['cost', 'Cost'],
] as const;

export function Usage(): ReactNode {
  const client = useClient();
  const { admin } = useCaller();
  const [group, setGroup] = useState<Group>('day');
  const [period, setPeriod] = useState('30');
  const [measure, setMeasure] = useState<Measure>('tokens');
  const days = lastDays(Number(period));
  const from = days[0];
  const report = useQuery({
    queryKey: ['settings', 'usage', group, from],
    async queryFn() {
      const [all, groups] = await Promise.all([
        client.getUsage({ from }),
        client.getUsage({ from, groupBy: group }),
      ]);
      return { total: all.rows[0], rows: groups.rows };
    },
  });

  return (
    <Section
      title="Usage"
      about={`Tokens and cost of ${admin ? 'every tenant' : 'your tenant'}. Days are in UTC.`}
      actions={
        <DownloadButton
          name={`usage-by-${group}-from-${from}.csv`}
          download={() => client.downloadUsage({ from, groupBy: group })}
        >
          Download CSV
        </DownloadButton>
      }
    >
      <Flex gap="2" wrap="wrap">
        <Picker aria-label="Measure" value={measure} options={MEASURES} onChange={setMeasure} />
        <Picker
          aria-label="Grouping"
          value={group}
          options={GROUPS.filter(([each]) => admin || each !== 'tenant')}
          onChange={setGroup}
        />
        <Picker aria-label="Period" value={period} options={PERIODS} onChange={setPeriod} />
      </Flex>
      <Loaded query={report}>
        {({ total, rows }) =>
          total && rows.length > 0 ? (
            <>
              <Totals total={total} />
              <Card size="2">
                <Chart rows={rows} group={group} measure={measure} days={days} />
              </Card>
              <UsageTable rows={group === 'day' ? rows.toReversed() : rows} group={group} />
            </>
          ) : (
            <Empty title="No use in this period">Model calls show here as soon as they end.</Empty>
          )
        }
      </Loaded>
    </Section>
  );
}

function Totals({ total }: { total: UsageRow }): ReactNode {
  const figures = { Cost: costOf(total), Tokens: count(tokensOf(total)), 'Model calls': count(total.calls) };
  const doubts = [
    [
      total.unpricedTokens,
      "have no price, so the cost leaves them out. Prices are set in the server's config file.",
    ],
    [total.estimatedTokens, 'are estimated, since the endpoint did not state their use.'],
    [total.harnessTokens, "are a harness's own count, since it used its own sign-in."],
  ] as const;
  const lines = doubts
    .filter(([tokens]) => tokens > 0)
    .map(([tokens, why]) => `${count(tokens)} tokens ${why}`);
  return (
    <>
      <Grid columns={{ initial: '2', xs: '3' }} gap="3">
        {Object.entries(figures).map(([name, value]) => (
          <Card key={name}>
            <Text as="div" size="2" color="gray">
              {name}
            </Text>
            <Text as="div" size={{ initial: '3', xs: '5' }} weight="bold">
              {value}
            </Text>
          </Card>
        ))}
      </Grid>
      {lines.length > 0 && (
        <Callout.Root color="amber" size="1" highContrast>
          {lines.map((line) => (
            <Callout.Text key={line}>{line}</Callout.Text>
          ))}
        </Callout.Root>
      )}
    </>
  );
}
