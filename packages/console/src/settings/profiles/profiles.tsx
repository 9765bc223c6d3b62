import type { Profile } from '@harness-runtime/sdk';
import { Badge, Button } from '@radix-ui/themes';
import type { ReactNode } from 'react';
import { Link, Route, Switch } from 'wouter';
import { Empty, useClient } from '../../shared/index.ts';
import { CopyAsCode } from '../copy-as-code.tsx';
import { Confirm } from '../parts/confirm.tsx';
import { useList, useRefresh } from '../parts/lists.ts';
import { Loaded, Row, Section } from '../parts/section.tsx';
import { DECISIONS } from './policy-fields.tsx';
import { ProfileEditor, SavedProfileEditor } from './profile-editor.tsx';

export function Profiles(): ReactNode {
  return (
    <Switch>
      <Route path="/settings/profiles/new">
        <ProfileEditor />
      </Route>
      <Route path="/settings/profiles/edit/:id">{({ id }) => <SavedProfileEditor key={id} id={id} />}</Route>
      <Route component={ProfileList} />
    </Switch>
  );
}

function ProfileList(): ReactNode {
  const profiles = useList<'profiles', Profile>('profiles', useClient().listProfiles);
  return (
    <Section
      title="Profiles"
      about="A harness with its model, instructions, skills, MCP servers and policy, saved under one name."
      actions={
        <Button asChild>
          <Link href="/settings/profiles/new">New profile</Link>
        </Button>
      }
    >
      <Loaded query={profiles}>
        {(all) =>
          all.length === 0 ? (
            <Empty title="No profiles yet">
              Save one, then choose it in place of a harness for any task.
            </Empty>
          ) : (
            all.map((profile) => <ProfileRow key={profile.id} profile={profile} />)
          )
        }
      </Loaded>
    </Section>
  );
}

function ProfileRow({ profile: { id, name = id, providerId, config } }: { profile: Profile }): ReactNode {
  const client = useClient();
  const refresh = useRefresh();
  const counted = (length: number, noun: string): string =>
    length === 0 ? '' : `${length} ${noun}${length === 1 ? '' : 's'}`;
  const facts = [
    id !== name && id,
    config.model,
    counted(config.skills?.length ?? 0, 'skill'),
    counted(Object.keys(config.mcpServers ?? {}).length, 'MCP server'),
    `${DECISIONS[config.policy?.default ?? 'ask']} by default`,
  ];
  return (
    <Row
      title={name}
      badges={<Badge color="gray">{providerId}</Badge>}
      detail={facts.filter(Boolean).join(' · ')}
      actions={
        <>
          <CopyAsCode request={{ profileId: id, input: 'Describe the task here.' }} />
          <Button asChild variant="soft" color="gray">
            <Link href={`/settings/profiles/edit/${id}`}>Edit</Link>
          </Button>
          <Confirm
            verb="Delete"
            what={name}
            consequence="Its skills and secrets are erased, and requests that name it fail. This cannot be undone."
            onConfirm={() => client.deleteProfile(id).then(refresh)}
          />
        </>
      }
    />
  );
}
