import type { Key } from '@harness-runtime/protocol/deployment';
import { Badge, Button, TextField } from '@radix-ui/themes';
import { type ReactNode, useState } from 'react';
import { when } from '../shared/figures.ts';
import { Empty, useClient } from '../shared/index.ts';
import { Confirm } from './parts/confirm.tsx';
import { SecretOnce } from './parts/copyable.tsx';
import { Field, Form, Modal, Tick } from './parts/form.tsx';
import { useList, useRefresh } from './parts/lists.ts';
import { Loaded, Row, Section } from './parts/section.tsx';

export function Keys(): ReactNode {
  const client = useClient();
  const keys = useList<'keys', Key>('keys', client.listKeys);
  const [isAdding, setAdding] = useState(false);
  return (
    <Section
      title="API keys"
      about="A key lets a program act for one tenant. The operator's own key is not listed."
      actions={<Button onClick={() => setAdding(true)}>Create key</Button>}
    >
      <Loaded query={keys}>
        {(all) =>
          all.length === 0 ? (
            <Empty title="No keys yet">Create one for each program that calls this server.</Empty>
          ) : (
            all.map((key) => <KeyRow key={key.id} apiKey={key} />)
          )
        }
      </Loaded>
      {isAdding && <NewKey onClose={() => setAdding(false)} />}
    </Section>
  );
}

function KeyRow({ apiKey }: { apiKey: Key }): ReactNode {
  const client = useClient();
  const { id, name, tenant, admin, createdAt, revokedAt } = apiKey;
  const refresh = useRefresh();
  return (
    <Row
      title={name}
      badges={
        <>
          {admin && <Badge highContrast>Admin</Badge>}
          {revokedAt && <Badge color="gray">Revoked {when(revokedAt)}</Badge>}
        </>
      }
      detail={`Tenant ${tenant} · created ${when(createdAt)} · ${id}`}
      actions={
        !revokedAt && (
          <Confirm
            verb="Revoke"
            what={name}
            consequence="The key stops working at once, with the browser tokens and sign-ins that it made. Its executions go on. This cannot be undone."
            onConfirm={() => client.revokeKey(id).then(refresh)}
          />
        )
      }
    />
  );
}

function NewKey({ onClose }: { onClose(): void }): ReactNode {
  const client = useClient();
  const refresh = useRefresh();
  const [name, setName] = useState('');
  const [tenant, setTenant] = useState('default');
  const [admin, setAdmin] = useState(false);
  const [secret, setSecret] = useState('');
  async function create(): Promise<void> {
    setSecret((await client.createKey({ name: name.trim(), tenant: tenant.trim(), admin })).secret);
    refresh();
  }
  if (secret)
    return (
      <SecretOnce title="Your new key" use="Send it as a bearer token." secret={secret} onDone={onClose} />
    );
  return (
    <Modal title="Create key" description="Its secret is shown once." onClose={onClose}>
      <Form onSubmit={create} onCancel={onClose} action="Create">
        <Field label="Name" hint="What the key is for.">
          {(control) => (
            <TextField.Root {...control} required value={name} onChange={(e) => setName(e.target.value)} />
          )}
        </Field>
        <Field label="Tenant" hint="Whose records it reaches. A new name makes a new tenant.">
          {(control) => (
            <TextField.Root
              {...control}
              required
              value={tenant}
              onChange={(e) => setTenant(e.target.value)}
            />
          )}
        </Field>
        <Tick
          label="Admin: may make keys for any tenant and run programs on the server"
          checked={admin}
          onChange={setAdmin}
        />
      </Form>
    </Modal>
  );
}
