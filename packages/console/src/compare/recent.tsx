import type { Execution } from '@harness-runtime/sdk';
import { Card, Flex, Heading, Text } from '@radix-ui/themes';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ErrorState, useClient } from '../shared/index.ts';
import { taskOf } from '../shared/task-of.ts';
import { markOf, pathOf } from './comparison.ts';

const SEARCHED_EXECUTIONS = 100;

export function RecentComparisons(): ReactNode {
  const client = useClient();
  const recent = useQuery({
    queryKey: ['conversations', 'compared'],
    async queryFn() {
      const { executions } = await client.listExecutions({ limit: SEARCHED_EXECUTIONS });
      const positionOf = (execution: Execution): number => markOf(execution)?.position ?? 0;
      const groups = Map.groupBy(executions.filter(markOf), (execution) => markOf(execution)?.id);
      return [...groups.values()].map((group) => group.toSorted((a, b) => positionOf(a) - positionOf(b)));
    },
  });
  if (recent.error) return <ErrorState error={recent.error} onRetry={recent.refetch} />;
  if (!recent.data?.length) return null;
  return (
    <Flex direction="column" gap="2">
      <Heading as="h2" size="3">
        Recent comparisons
      </Heading>
      {recent.data.map((group) => (
        <Card key={pathOf(group)} asChild>
          <Link href={pathOf(group)}>
            <Text as="div" size="2" weight="medium" truncate>
              {group[0] && taskOf(group[0])}
            </Text>
            <Text as="div" size="1" color="gray" truncate>
              {group.map((execution) => markOf(execution)?.label).join(' · ')}
            </Text>
          </Link>
        </Card>
      ))}
    </Flex>
  );
}
