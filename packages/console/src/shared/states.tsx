import { Button, Callout, Flex, Spinner, Text } from '@radix-ui/themes';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from './message-of.ts';

export function Loading({ label = 'Loading' }: { label?: string }): ReactNode {
  return (
    <Flex role="status" align="center" justify="center" gap="2" p="6">
      <Spinner />
      <Text size="2" color="gray">
        {label}…
      </Text>
    </Flex>
  );
}

interface EmptyProps {
  title: string;
  icon?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ title, icon, action, children }: EmptyProps): ReactNode {
  return (
    <Flex direction="column" align="center" gap="2" px="4" py="8">
      {icon && <Text color="gray">{icon}</Text>}
      <Text as="p" weight="medium" align="center">
        {title}
      </Text>
      {children && (
        <Text as="p" size="2" color="gray" align="center" className="measure">
          {children}
        </Text>
      )}
      {action && <Flex mt="2">{action}</Flex>}
    </Flex>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?: () => unknown }): ReactNode {
  return (
    <Callout.Root color="red" role="alert" size="1" highContrast>
      <Callout.Icon>
        <CircleAlert size={16} />
      </Callout.Icon>
      <Callout.Text className="wrap">{messageOf(error)}</Callout.Text>
      {onRetry && (
        <Button
          className="retry"
          type="button"
          size="1"
          variant="soft"
          highContrast
          onClick={() => onRetry()}
        >
          Try again
        </Button>
      )}
    </Callout.Root>
  );
}
