import { Flex, Heading, Text } from '@radix-ui/themes';
import type { ReactNode } from 'react';

interface PageProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

export function Page({ title, description, actions, wide, children }: PageProps): ReactNode {
  return (
    <Flex
      direction="column"
      gap="5"
      p={{ initial: '4', sm: '6' }}
      mx="auto"
      width="100%"
      maxWidth={wide ? undefined : '920px'}
    >
      <title>{`${title} · Harness Runtime`}</title>
      <Flex justify="between" align="start" gap="3" wrap="wrap">
        <Flex direction="column" gap="1">
          <Heading size="6">{title}</Heading>
          {description && (
            <Text as="p" size="2" color="gray">
              {description}
            </Text>
          )}
        </Flex>
        {actions}
      </Flex>
      {children}
    </Flex>
  );
}
