import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, Route, Router, Switch } from 'wouter';
import { useHashLocation } from 'wouter/use-hash-location';
import { ComparePage } from './compare/index.tsx';
import { ConversationPage } from './conversation/index.tsx';
import { SettingsPage } from './settings/index.tsx';
import { Empty } from './shared/index.ts';
import { HomePage } from './shell/home-page.tsx';
import { InboxPage } from './shell/inbox-page.tsx';
import { Layout } from './shell/layout.tsx';
import { SignedIn } from './shell/signed-in.tsx';
import { Themed } from './shell/theme.tsx';

// The SDK retries what is worth retrying, and a server on this machine answers with no network.
const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});

export function App(): ReactNode {
  return (
    <Themed>
      <QueryClientProvider client={queries}>
        <Router hook={useHashLocation}>
          <SignedIn>
            <Layout>
              <Switch>
                <Route path="/" component={HomePage} />
                <Route path="/inbox" component={InboxPage} />
                <Route path="/new">
                  <ConversationPage key="new" />
                </Route>
                <Route path="/conversations/:id/*?">
                  {({ id }) => <ConversationPage key={id} id={id} />}
                </Route>
                <Route path="/compare/*?">
                  <ComparePage />
                </Route>
                <Route path="/settings/*?">
                  <SettingsPage />
                </Route>
                <Route>
                  <Empty title="There is no such page" action={<Link href="/">Go to the start</Link>} />
                </Route>
              </Switch>
            </Layout>
          </SignedIn>
        </Router>
      </QueryClientProvider>
    </Themed>
  );
}
