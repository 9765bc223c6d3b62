import type { WebhookDelivery } from '@harness-runtime/protocol/deployment';
import { Flex, Separator, Text } from '@radix-ui/themes';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { when } from '../shared/figures.ts';
import { useClient } from '../shared/index.ts';
import { Loaded } from './parts/section.tsx';

const SHOWN = 50;

export function WebhookDeliveries({ id }: { id: string }): ReactNode {
  return (
    <Flex direction="column" gap="2" mt="3">
      <Separator size="4" />
      <Deliveries id={id} state="pending" title="Still owed" />
      <Deliveries id={id} state="abandoned" title="Given up" />
      <Text size="1" color="gray">
        Deliveries that the receiver accepted are not kept.
      </Text>
    </Flex>
  );
}

interface DeliveriesProps {
  id: string;
  state: 'pending' | 'abandoned';
  title: string;
}

function Deliveries({ id, state, title }: DeliveriesProps): ReactNode {
  const client = useClient();
  const page = useQuery({
    queryKey: ['settings', 'deliveries', id, state],
    queryFn: () => client.listWebhookDeliveries(id, { state, limit: SHOWN }),
    refetchInterval: 5000,
  });
  return (
    <Loaded query={page}>
      {({ deliveries, nextCursor }) => (
        <>
          <Text size="2" weight="medium">
            {title}: {nextCursor ? `more than ${SHOWN}, the newest first` : deliveries.length || 'none'}
          </Text>
          {deliveries.map((delivery) => (
            <details key={delivery.id} className="settings-fold">
              <summary>{describe(delivery)}</summary>
              <pre className="code">{JSON.stringify(delivery.payload, null, 2)}</pre>
            </details>
          ))}
        </>
      )}
    </Loaded>
  );
}

function describe({ payload, attempts, nextAttemptAt, lastFailure }: WebhookDelivery): string {
  return [
    `${payload.type}, ${when(payload.timestamp)}`,
    lastFailure && `attempt ${attempts} failed: ${lastFailure.message.replace(/\.$/, '')}`,
    nextAttemptAt && `next due ${when(nextAttemptAt)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
