import { Box, Card, Flex, Heading, Text } from '@radix-ui/themes';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ErrorState, Loading } from '../../shared/index.ts';

interface SectionProps {
  title: string;
  about: ReactNode;
  actions?: ReactNode;
  level?: 'h2' | 'h3';
  children?: ReactNode;
}

export function Section({ title, about, actions, level = 'h2', children }: SectionProps): ReactNode {
  return (
    <Flex direction="column" gap="3" mt={level === 'h3' ? '4' : '0'}>
      <Flex justify="between" align="start" gap="3" wrap="wrap">
        <Box flexGrow="1" flexBasis="280px">
          <Heading as={level} size={level === 'h2' ? '4' : '3'} mb="1">
            {title}
          </Heading>
          <Text as="p" size="2" color="gray">
            {about}
          </Text>
        </Box>
        {actions && (
          <Flex gap="2" wrap="wrap">
            {actions}
          </Flex>
        )}
      </Flex>
      {children}
    </Flex>
  );
}

interface RowProps {
  title: string;
  badges?: ReactNode;
  detail: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Row({ title, badges, detail, actions, children }: RowProps): ReactNode {
  return (
    <Card role="group" aria-label={title}>
      <Flex justify="between" align="center" gap="3" wrap="wrap">
        <Box flexGrow="1" flexBasis="240px" minWidth="0">
          <Flex gap="2" align="center" wrap="wrap" mb="1">
            <Text size="2" weight="bold">
              {title}
            </Text>
            {badges}
          </Flex>
          <Text as="div" size="2" color="gray">
            {detail}
          </Text>
        </Box>
        <Flex gap="2">{actions}</Flex>
      </Flex>
      {children}
    </Card>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}

export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />;
}
