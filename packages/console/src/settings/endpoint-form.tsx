import type { Endpoint } from '@harness-runtime/protocol/deployment';
import type { Client } from '@harness-runtime/sdk';
import { Callout, TextField } from '@radix-ui/themes';
import { type ReactNode, useState } from 'react';
import { useClient } from '../shared/index.ts';
import { messageOf } from '../shared/message-of.ts';
import { Field, Form, Picker, Tick } from './parts/form.tsx';
import { useRefresh } from './parts/lists.ts';

export const API_NAMES: Record<Endpoint['api'], string> = {
  anthropic: 'Anthropic Messages',
  openai: 'OpenAI Responses',
  'openai-chat': 'OpenAI Chat Completions',
  gemini: 'Gemini',
};

interface EndpointFormProps {
  /** The one to edit. A new one is made if absent. */
  endpoint?: Endpoint | undefined;
  /** Called once it is saved and, unless the person chose otherwise, has passed its test. */
  onSaved?: ((endpoint: Endpoint) => void) | undefined;
  onCancel?: (() => void) | undefined;
}

export async function testEndpoint(client: Client, id: string): Promise<string> {
  const { models } = await client.listEndpointModels(id);
  return `It answered, and lists ${models.length} ${models.length === 1 ? 'model' : 'models'}.`;
}

export function EndpointForm({ endpoint, onSaved, onCancel }: EndpointFormProps): ReactNode {
  const client = useClient();
  const refresh = useRefresh();
  // After a failed test, the next save mends the same endpoint and makes no second one.
  const [saved, setSaved] = useState(endpoint);
  const [api, setApi] = useState(endpoint?.api ?? 'anthropic');
  const [text, setText] = useState({
    name: endpoint?.name ?? '',
    baseUrl: endpoint?.baseUrl ?? '',
    apiKey: '',
    providers: endpoint?.providers?.join(', ') ?? '',
  });
  const [removesKey, setRemovesKey] = useState(false);
  const [tests, setTests] = useState(true);
  const [outcome, setOutcome] = useState('');
  const bind = (name: keyof typeof text): TextField.RootProps => ({
    value: text[name],
    onChange: ({ target }) => setText({ ...text, [name]: target.value }),
    spellCheck: false,
  });

  async function save(): Promise<void> {
    setOutcome('');
    const providers = text.providers.split(/[\s,]+/).filter(Boolean);
    const request = {
      api,
      name: text.name.trim() || undefined,
      baseUrl: text.baseUrl.trim() || undefined,
      apiKey: removesKey ? null : text.apiKey.trim() || undefined,
      // An empty list means that no harness uses it unasked, and reads as an empty field too.
      providers: providers.length > 0 || saved?.providers?.length === 0 ? providers : undefined,
    };
    const result = await (saved ? client.saveEndpoint(saved.id, request) : client.createEndpoint(request));
    setSaved(result);
    try {
      setOutcome(`Saved. ${tests ? await testEndpoint(client, result.id) : ''}`);
    } catch (cause) {
      throw new Error(`It is saved, but its test failed. ${messageOf(cause)}`, { cause });
    }
    refresh();
    onSaved?.(result);
  }

  return (
    <Form onSubmit={save} onCancel={onCancel} action={tests ? 'Save and test' : 'Save'}>
      <Field label="API">
        {(control) => (
          <Picker
            {...control}
            value={api}
            onChange={setApi}
            options={Object.entries(API_NAMES) as [Endpoint['api'], string][]}
          />
        )}
      </Field>
      <Field
        label="Base URL"
        hint="As the vendor's own SDK takes it. Leave it empty for the vendor's address."
      >
        {(control) => <TextField.Root {...control} {...bind('baseUrl')} type="url" />}
      </Field>
      <Field
        label="API key"
        hint={
          saved?.hasApiKey
            ? 'Leave it empty to keep the saved key. A new address needs the key again.'
            : 'Stored encrypted and never shown again. Harnesses never see it.'
        }
      >
        {(control) => (
          <TextField.Root
            {...control}
            {...bind('apiKey')}
            type="password"
            autoComplete="new-password"
            disabled={removesKey}
          />
        )}
      </Field>
      {(saved?.hasApiKey || removesKey) && (
        <Tick label="Remove the saved key" checked={removesKey} onChange={setRemovesKey} />
      )}
      <Field label="Name (optional)">{(control) => <TextField.Root {...control} {...bind('name')} />}</Field>
      <Field
        label="Only for these harnesses (optional)"
        hint="Ids with commas between, such as claude-code, codex."
      >
        {(control) => <TextField.Root {...control} {...bind('providers')} />}
      </Field>
      <Tick label="Test it by asking for its models" checked={tests} onChange={setTests} />
      {outcome && (
        <Callout.Root color="green" size="1" role="status" highContrast>
          <Callout.Text>{outcome}</Callout.Text>
        </Callout.Root>
      )}
    </Form>
  );
}
