import { createClient } from '@harness-runtime/sdk';
import type { ReactNode } from 'react';
import { ConnectionContext } from '../shared/client.ts';

const connection = {
  client: createClient({ baseUrl: location.origin }),
  caller: { tenant: 'default', admin: true },
};

export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  return <ConnectionContext value={connection}>{children}</ConnectionContext>;
}
