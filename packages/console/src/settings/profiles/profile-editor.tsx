import type { Profile } from '@harness-runtime/sdk';
import { Grid, Text, TextArea, TextField } from '@radix-ui/themes';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { ErrorState, useClient } from '../../shared/index.ts';
import { Field, Form, Picker, type TextBinding } from '../parts/form.tsx';
import { useRefresh } from '../parts/lists.ts';
import { Loaded, Section } from '../parts/section.tsx';
import { type Draft, draftOf, requestOf } from './draft.ts';
import { PolicyFields } from './policy-fields.tsx';
import { ServerFields } from './server-fields.tsx';
import { SkillFields } from './skill-fields.tsx';

export function SavedProfileEditor({ id }: { id: string }): ReactNode {
  const client = useClient();
  const profile = useQuery({
    queryKey: ['settings', 'profile', id],
    queryFn: () => client.getProfile(id),
    gcTime: 0,
  });
  return <Loaded query={profile}>{(loaded) => <ProfileEditor profile={loaded} />}</Loaded>;
}

export function ProfileEditor({ profile }: { profile?: Profile }): ReactNode {
  const client = useClient();
  const refresh = useRefresh();
  const [, navigate] = useLocation();
  const [opened] = useState(profile);
  const [id, setId] = useState(profile?.id ?? '');
  const [draft, setDraft] = useState(() => draftOf(profile));
  const runtime = useQuery({ queryKey: ['settings', 'runtime'], queryFn: () => client.getRuntime() });
  const harnesses = new Map(runtime.data?.providers.map((each) => [each.id, each.name]));
  if (opened && !harnesses.has(opened.providerId)) harnesses.set(opened.providerId, opened.providerId);

  const change = (part: Partial<Draft>): void => setDraft((current) => ({ ...current, ...part }));
  const bind = (name: 'name' | 'model' | 'instructions' | 'more'): TextBinding => ({
    value: draft[name],
    onChange: ({ target }) => change({ [name]: target.value }),
  });
  const leave = (): void => navigate('/settings/profiles');

  async function save(): Promise<void> {
    const request = requestOf(draft, opened);
    // A save replaces the whole profile, so it must not land on one that the person has not seen.
    const ifUpdatedAt = opened?.updatedAt ?? null;
    await (id ? client.saveProfile(id, request, { ifUpdatedAt }) : client.createProfile(request));
    leave();
    refresh();
  }

  return (
    <Section
      title={opened ? `Edit ${opened.name ?? opened.id}` : 'New profile'}
      about="A setting that the harness cannot honour is refused when you save."
    >
      <Form onSubmit={save} onCancel={leave} action="Save profile">
        {runtime.error && <ErrorState error={runtime.error} onRetry={runtime.refetch} />}
        <Grid columns={{ initial: '1', sm: '2' }} gap="4">
          <Field label="Name">{(control) => <TextField.Root {...control} {...bind('name')} />}</Field>
          <Field label="Id" hint={!opened && 'What requests name. One is made if you leave it empty.'}>
            {(control) => (
              <TextField.Root
                {...control}
                readOnly={opened !== undefined}
                value={id}
                onChange={({ target }) => setId(target.value.trim())}
              />
            )}
          </Field>
          <Field label="Harness">
            {(control) => (
              <Picker
                {...control}
                placeholder="Choose a harness"
                value={draft.providerId}
                options={[...harnesses]}
                onChange={(providerId) => change({ providerId })}
              />
            )}
          </Field>
          <Field label="Model">
            {(control) => (
              <TextField.Root {...control} {...bind('model')} placeholder="The harness's default" />
            )}
          </Field>
        </Grid>
        <Field label="Instructions" hint="Added to the harness's system prompt.">
          {(control) => <TextArea {...control} {...bind('instructions')} rows={4} resize="vertical" />}
        </Field>
        <SkillFields draft={draft} change={change} />
        <ServerFields draft={draft} change={change} />
        <PolicyFields draft={draft} change={change} />
        <Field
          label="More settings"
          hint="As JSON: endpoint, check, limits, fallbacks, outputSchema, trustWorkspace, recovery and options."
        >
          {(control) => (
            <TextArea
              {...control}
              {...bind('more')}
              className="settings-mono"
              placeholder='{ "limits": { "maxCostUsd": 2 } }'
              rows={4}
              resize="vertical"
              spellCheck={false}
            />
          )}
        </Field>
        {opened && (
          <Text as="p" size="2" color="gray">
            If UHP gave this profile plugins, disabled entries or disabled tools, they do not show here and
            saving drops them. Edit such a profile through UHP.
          </Text>
        )}
      </Form>
    </Section>
  );
}
