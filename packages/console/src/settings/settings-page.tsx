import { Box, TabNav } from '@radix-ui/themes';
import { Lock } from 'lucide-react';
import { type ComponentType, lazy, type ReactNode, Suspense } from 'react';
import { Link, Redirect, useRoute } from 'wouter';
import { Empty, Loading, Page, useCaller } from '../shared/index.ts';
import { Endpoints } from './endpoints.tsx';
import { Keys } from './keys.tsx';
import { Profiles } from './profiles/profiles.tsx';
import { Usage } from './usage/usage.tsx';
import { Webhooks } from './webhooks.tsx';

const Reference = lazy(async () => ({ default: (await import('./reference/reference.tsx')).Reference }));

const SECTIONS: { path: string; title: string; View: ComponentType; admin?: true }[] = [
  { path: 'profiles', title: 'Profiles', View: Profiles },
  { path: 'endpoints', title: 'Endpoints', View: Endpoints },
  { path: 'keys', title: 'Keys', View: Keys, admin: true },
  { path: 'webhooks', title: 'Webhooks', View: Webhooks },
  { path: 'usage', title: 'Usage', View: Usage },
  { path: 'api', title: 'API reference', View: Reference },
];

export function SettingsPage(): ReactNode {
  const caller = useCaller();
  const [, parameters] = useRoute('/settings/:section/*?');
  const current = SECTIONS.find(({ path }) => path === parameters?.section);
  if (!current) return <Redirect to="/settings/profiles" replace />;
  const allowed = SECTIONS.filter(({ admin }) => caller.admin || !admin);
  return (
    <Page title="Settings">
      <TabNav.Root aria-label="Settings" wrap="wrap">
        {allowed.map(({ path, title }) => (
          <TabNav.Link key={path} asChild active={path === current.path}>
            <Link href={`/settings/${path}`}>{title}</Link>
          </TabNav.Link>
        ))}
      </TabNav.Root>
      <Box className="settings">
        {allowed.includes(current) ? (
          <Suspense fallback={<Loading />}>
            <current.View />
          </Suspense>
        ) : (
          <Empty title={`${current.title} are for admins`} icon={<Lock />}>
            You are signed in for the tenant {caller.tenant}. Ask whoever runs this server, or sign in with an
            admin key.
          </Empty>
        )}
      </Box>
    </Page>
  );
}
