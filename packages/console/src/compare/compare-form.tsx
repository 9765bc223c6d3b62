import type { Workspace } from '@harness-runtime/sdk';
import { Button, Checkbox, CheckboxCards, Flex, Select, Text, TextArea, TextField } from '@radix-ui/themes';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { Empty, ErrorState, useClient } from '../shared/index.ts';
import { isReady, type Targets } from '../shared/use-targets.ts';
import { type ComparisonRequest, MAX_COLUMNS, pathOf, startComparison } from './comparison.ts';

interface CandidateOption {
  value: string;
  detail: string;
  candidate: ComparisonRequest['candidates'][number];
}

function optionsOf({ providers, profiles }: Targets): CandidateOption[] {
  const isShared = (name: string): boolean =>
    [...providers, ...profiles].filter((each) => each.name === name).length > 1;
  return [
    ...providers.filter(isReady).map(({ id, name }) => ({
      value: `provider:${id}`,
      detail: 'Harness',
      candidate: { providerId: id, label: name },
    })),
    ...profiles
      .toSorted((a, b) => (a.name ?? a.id).localeCompare(b.name ?? b.id))
      .map(({ id, name, providerId, config }) => ({
        value: `profile:${id}`,
        detail: [`Profile on ${providerId}`, config.model].filter(Boolean).join(' · '),
        candidate: { profileId: id, label: name && !isShared(name) ? name : id },
      })),
  ];
}

function workspaceOf(kind: string, place: string): Workspace | undefined {
  if (kind === 'empty') return undefined;
  if (kind === 'path') return { path: place };
  const [url = '', ref] = place.split(/#(.+)/);
  return { git: { url, ref } };
}

export function CompareForm({ targets }: { targets: Targets }): ReactNode {
  const client = useClient();
  const queries = useQueryClient();
  const id = useId();
  const [, navigate] = useLocation();
  const [input, setInput] = useState('');
  const [picked, setPicked] = useState<string[]>([]);
  const [kind, setKind] = useState('empty');
  const [place, setPlace] = useState('');
  const [allowsAll, setAllowsAll] = useState(false);
  const options = optionsOf(targets);
  const start = useMutation({
    async mutationFn() {
      if (!input.trim()) throw new Error('Write the task first.');
      if (picked.length < 2) throw new Error('Choose at least two to compare.');
      const { started, refusals } = await startComparison(client, {
        candidates: options.filter(({ value }) => picked.includes(value)).map(({ candidate }) => candidate),
        input,
        workspace: workspaceOf(kind, place.trim()),
        policy: allowsAll ? { default: 'allow' } : undefined,
      });
      if (started.length === 0)
        throw new Error(refusals.map(({ label, message }) => `${label}: ${message}`).join(' '));
      void queries.invalidateQueries({ queryKey: ['conversations'] });
      // What never started has no record on the server. The history entry keeps it through a reload.
      navigate(pathOf(started), { state: refusals });
    },
  });

  if (options.length < 2)
    return (
      <Empty
        title="It takes two to compare"
        action={
          <Button asChild variant="soft">
            <Link href="/">Set up a harness</Link>
          </Button>
        }
      >
        Fewer than two harnesses or profiles are ready. Install another harness, or save a profile in
        Settings.
      </Empty>
    );
  return (
    <form
      className="compare-form"
      onSubmit={(event) => {
        event.preventDefault();
        start.mutate();
      }}
    >
      <div>
        <Text as="label" size="2" weight="medium" htmlFor={`${id}-task`}>
          Task
        </Text>
        <TextArea
          id={`${id}-task`}
          rows={4}
          resize="vertical"
          placeholder="What should each of them do?"
          value={input}
          onChange={(event) => setInput(event.target.value)}
        />
      </div>
      <div>
        <Text id={`${id}-who`} size="2" weight="medium">
          Harnesses and profiles{' '}
          <Text color="gray" weight="regular">
            (2 to {MAX_COLUMNS})
          </Text>
        </Text>
        <CheckboxCards.Root
          size="1"
          gap="2"
          aria-labelledby={`${id}-who`}
          value={picked}
          onValueChange={setPicked}
        >
          {options.map(({ value, detail, candidate }) => (
            <CheckboxCards.Item
              key={value}
              value={value}
              disabled={picked.length >= MAX_COLUMNS && !picked.includes(value)}
            >
              <Flex direction="column" className="wrap">
                <Text weight="medium">{candidate.label}</Text>
                <Text size="1" color="gray">
                  {detail}
                </Text>
              </Flex>
            </CheckboxCards.Item>
          ))}
        </CheckboxCards.Root>
      </div>
      <div>
        <Text as="label" size="2" weight="medium" htmlFor={`${id}-start`}>
          Each starts from
        </Text>
        <Flex gap="2" wrap="wrap">
          <Select.Root value={kind} onValueChange={setKind}>
            <Select.Trigger id={`${id}-start`} />
            <Select.Content position="popper">
              <Select.Item value="empty">An empty workspace</Select.Item>
              <Select.Item value="git">A clone of a repository</Select.Item>
              <Select.Item value="path">A copy of a server directory</Select.Item>
            </Select.Content>
          </Select.Root>
          {kind !== 'empty' && (
            <TextField.Root
              required
              className="compare-place"
              aria-label={kind === 'git' ? 'Repository' : 'Directory'}
              placeholder={
                kind === 'git' ? 'https://example.com/app.git#branch' : 'A path under workspaces.roots'
              }
              value={place}
              onChange={(event) => setPlace(event.target.value)}
            />
          )}
        </Flex>
      </div>
      <Text as="label" size="2">
        <Flex gap="2">
          <Checkbox checked={allowsAll} onCheckedChange={(checked) => setAllowsAll(checked === true)} />
          Let the harnesses call tools without asking. Profiles keep their own policy.
        </Flex>
      </Text>
      {start.error && <ErrorState error={start.error} />}
      <Flex>
        <Button loading={start.isPending}>Start comparison</Button>
      </Flex>
    </form>
  );
}
