import type { Endpoint } from '@harness-runtime/protocol/deployment';
import { Badge, Button, Flex, Text } from '@radix-ui/themes';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { EndpointForm } from '../settings/index.tsx';
import { ErrorState, Loading, useCaller, useClient } from '../shared/index.ts';

export function EndpointStep(): ReactNode {
  const client = useClient();
  const { admin } = useCaller();
  const [isAdding, setAdding] = useState(false);
  const { data, error, isPending, refetch } = useQuery({
    queryKey: ['endpoints', 'first-run'],
    queryFn: () => client.listEndpoints({ limit: 100 }),
    enabled: admin,
  });
  if (!admin)
    return (
      <Text as="p" size="2" color="gray">
        An admin of this server connects models for every tenant.
      </Text>
    );
  if (isPending) return <Loading />;
  if (error) return <ErrorState error={error} onRetry={refetch} />;
  return (
    <>
      <Text as="p" size="2" color="gray">
        An endpoint is a model API and its key. The key stays on the server, and no agent sees it.
      </Text>
      {data.endpoints.length > 0 && (
        <ul className="rows">
          {data.endpoints.map((endpoint) => (
            <Row key={endpoint.id} endpoint={endpoint} />
          ))}
        </ul>
      )}
      {isAdding ? (
        <EndpointForm onSaved={() => setAdding(false)} onCancel={() => setAdding(false)} />
      ) : (
        <Flex>
          <Button variant={data.endpoints.length > 0 ? 'soft' : 'solid'} onClick={() => setAdding(true)}>
            <Plus size={14} /> Add an endpoint
          </Button>
        </Flex>
      )}
    </>
  );
}

function Row({ endpoint: { id, name, api, baseUrl } }: { endpoint: Endpoint }): ReactNode {
  const client = useClient();
  const test = useMutation({ mutationFn: () => client.listEndpointModels(id) });
  return (
    <li>
      <Text size="2" weight="medium" className="wrap">
        {name ?? api}{' '}
        <Text size="1" color="gray" weight="regular">
          {baseUrl}
        </Text>
      </Text>
      <Flex align="center" gap="2" role="status">
        {test.data && (
          <Badge color="green" highContrast>
            Works. Models: {test.data.models.length}
          </Badge>
        )}
        <Button
          size="1"
          variant="soft"
          color="gray"
          aria-label={`Test ${name ?? api}`}
          loading={test.isPending}
          onClick={() => test.mutate()}
        >
          Test
        </Button>
      </Flex>
      {test.error && <ErrorState error={test.error} />}
    </li>
  );
}
