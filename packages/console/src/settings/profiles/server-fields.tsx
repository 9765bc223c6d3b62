import { ConfigSchema, validateRequest } from '@harness-runtime/protocol';
import { Button, TextArea, TextField } from '@radix-ui/themes';
import { type ReactNode, useState } from 'react';
import { useCaller } from '../../shared/index.ts';
import { Confirm } from '../parts/confirm.tsx';
import { Field, Form, Modal, Picker, type TextBinding } from '../parts/form.tsx';
import { Row, Section } from '../parts/section.tsx';
import { type DraftProps, parsePairs, type Server } from './draft.ts';

const TRANSPORTS = [
  ['http', 'Streamable HTTP'],
  ['sse', 'SSE'],
  ['stdio', 'A program on the server'],
] as const;

export function ServerFields({ draft: { servers }, change }: DraftProps): ReactNode {
  const [isAdding, setAdding] = useState(false);
  function add(server: Server): void {
    if (servers.some(({ name }) => name === server.name))
      throw new Error(`There is a server ${server.name} already. To replace it, remove it first.`);
    change({ servers: [...servers, server] });
    setAdding(false);
  }
  return (
    <Section
      level="h3"
      title="MCP servers"
      about="More tools for the agent. The policy judges their calls like any other."
      actions={
        <Button type="button" variant="soft" color="gray" onClick={() => setAdding(true)}>
          Add server
        </Button>
      }
    >
      {servers.map(({ name, address, definition }) => (
        <Row
          key={name}
          title={name}
          detail={`${address} · ${Object.keys(definition).length > 0 ? 'Not saved yet' : 'Saved. Its secrets are kept as they are.'}`}
          actions={
            <Confirm
              verb="Remove"
              what={name}
              consequence="Its address and secrets are erased when you save the profile."
              onConfirm={() => change({ servers: servers.filter((server) => server.name !== name) })}
            />
          }
        />
      ))}
      {isAdding && <NewServer onAdd={add} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function NewServer({ onAdd, onClose }: { onAdd(server: Server): void; onClose(): void }): ReactNode {
  const { admin } = useCaller();
  const [type, setType] = useState<(typeof TRANSPORTS)[number][0]>('http');
  const [text, setText] = useState({ name: '', address: '', args: '', secrets: '' });
  const isProgram = type === 'stdio';
  const bind = (name: keyof typeof text): TextBinding => ({
    value: text[name],
    onChange: ({ target }) => setText({ ...text, [name]: target.value }),
    spellCheck: false,
    autoComplete: 'off',
  });

  function add(): void {
    const [name, address] = [text.name.trim(), text.address.trim()];
    if (!/^[A-Za-z0-9][\w-]{0,31}$/.test(name))
      throw new Error('The name must be 1 to 32 letters, digits, "_" or "-".');
    const definition = isProgram
      ? { command: address, args: text.args.split('\n').filter(Boolean), env: parsePairs(text.secrets, '=') }
      : { type, url: address, headers: parsePairs(text.secrets, ':') };
    validateRequest(ConfigSchema, { mcpServers: { [name]: definition } });
    onAdd({ name, address: isProgram ? address : new URL(address).origin, definition });
  }

  return (
    <Modal
      title="Add MCP server"
      description="Headers, variables, arguments and the path of a URL are stored encrypted and never shown again."
      onClose={onClose}
    >
      <Form onSubmit={add} onCancel={onClose} action="Add">
        <Field label="Name">{(control) => <TextField.Root {...control} {...bind('name')} required />}</Field>
        <Field label="Transport" hint={!admin && 'Only an admin may add a program.'}>
          {(control) => (
            <Picker
              {...control}
              value={type}
              options={TRANSPORTS.filter(([each]) => admin || each !== 'stdio')}
              onChange={setType}
            />
          )}
        </Field>
        <Field label={isProgram ? 'Program' : 'URL'} hint={isProgram && 'Give its absolute path.'}>
          {(control) => (
            <TextField.Root {...control} {...bind('address')} required type={isProgram ? 'text' : 'url'} />
          )}
        </Field>
        {isProgram && (
          <Field label="Arguments" hint="One on each line.">
            {(control) => <TextArea {...control} {...bind('args')} className="settings-mono" />}
          </Field>
        )}
        <Field
          label={isProgram ? 'Variables' : 'Headers'}
          hint={`One on each line, as ${isProgram ? 'NAME=value' : 'Name: value'}.`}
        >
          {(control) => <TextArea {...control} {...bind('secrets')} className="settings-mono" />}
        </Field>
      </Form>
    </Modal>
  );
}
