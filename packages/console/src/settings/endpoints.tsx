import type { Endpoint } from '@harness-runtime/protocol/deployment';
import { Badge, Box, Button, Text } from '@radix-ui/themes';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Empty, ErrorState, useCaller, useClient } from '../shared/index.ts';
import { API_NAMES, EndpointForm, testEndpoint } from './endpoint-form.tsx';
import { Confirm } from './parts/confirm.tsx';
import { Modal } from './parts/form.tsx';
import { useList, useRefresh } from './parts/lists.ts';
import { Loaded, Row, Section } from './parts/section.tsx';

const SOURCES = { config: 'From the config file', environment: 'From the environment' };

export function Endpoints(): ReactNode {
  const client = useClient();
  const { admin } = useCaller();
  const endpoints = useList<'endpoints', Endpoint>('endpoints', client.listEndpoints);
  const [editing, setEditing] = useState<{ endpoint?: Endpoint }>();
  const refresh = useRefresh();
  const close = (): void => {
    setEditing(undefined);
    refresh();
  };
  return (
    <Section
      title="Endpoints"
      about={
        admin
          ? 'Where model calls go. They serve every tenant.'
          : "Your tenant's own keys. They come before the operator's."
      }
      actions={<Button onClick={() => setEditing({})}>Add endpoint</Button>}
    >
      <Loaded query={endpoints}>
        {(all) =>
          all.length === 0 ? (
            <Empty title="No endpoints yet">
              {admin
                ? 'Add one to give the harnesses a model.'
                : 'Add one to pay for models with a key of your own.'}
            </Empty>
          ) : (
            all.map((endpoint) => (
              <EndpointRow
                key={`${endpoint.id} ${endpoint.updatedAt}`}
                endpoint={endpoint}
                onEdit={() => setEditing({ endpoint })}
              />
            ))
          )
        }
      </Loaded>
      {editing && (
        <Modal
          title={editing.endpoint ? 'Edit endpoint' : 'Add endpoint'}
          description="It takes effect on the next model call."
          onClose={close}
        >
          <EndpointForm endpoint={editing.endpoint} onSaved={close} onCancel={close} />
        </Modal>
      )}
    </Section>
  );
}

function EndpointRow({ endpoint, onEdit }: { endpoint: Endpoint; onEdit(): void }): ReactNode {
  const client = useClient();
  const { id, api, baseUrl, hasApiKey, providers, source } = endpoint;
  const name = endpoint.name ?? (source === 'saved' ? new URL(baseUrl).host : id);
  const refresh = useRefresh();
  const test = useMutation({ mutationFn: () => testEndpoint(client, id) });
  return (
    <Row
      title={name}
      badges={
        <>
          <Badge color="gray">{API_NAMES[api]}</Badge>
          {!hasApiKey && <Badge color="gray">No key</Badge>}
          {source !== 'saved' && <Badge color="gray">{SOURCES[source]}</Badge>}
        </>
      }
      detail={[baseUrl, providers?.length && `only for ${providers.join(', ')}`, id !== name && id]
        .filter(Boolean)
        .join(' · ')}
      actions={
        <>
          <Button variant="soft" color="gray" loading={test.isPending} onClick={() => test.mutate()}>
            Test
          </Button>
          {source === 'saved' && (
            <>
              <Button variant="soft" color="gray" onClick={onEdit}>
                Edit
              </Button>
              <Confirm
                verb="Delete"
                what={name}
                consequence={`Its key is erased, and harnesses can no longer call it. Calls under way finish.${endpoint.tenant ? " Later tasks that name no endpoint may run on the operator's key." : ''}`}
                onConfirm={() =>
                  (endpoint.tenant ? client.releaseEndpoint(id) : client.deleteEndpoint(id)).then(refresh)
                }
              />
            </>
          )}
        </>
      }
    >
      <Box mt={test.data || test.error ? '2' : '0'}>
        <Text as="p" size="2" color="green" highContrast role="status">
          {test.data}
        </Text>
        {test.error && <ErrorState error={test.error} />}
      </Box>
    </Row>
  );
}
