import type { SignInStatus } from '@harness-runtime/protocol/deployment';
import type { Client } from '@harness-runtime/sdk';
import { createContext, use } from 'react';

export interface Connection {
  client: Client;
  caller: NonNullable<SignInStatus['caller']>;
}

export const ConnectionContext = createContext<Connection | undefined>(undefined);

/** The only way to the server: a plain link or `src` lacks the header that the cookie needs beside it. */
export function useClient(): Client {
  return useConnection().client;
}

export function useCaller(): Connection['caller'] {
  return useConnection().caller;
}

function useConnection(): Connection {
  const connection = use(ConnectionContext);
  if (!connection) throw new Error('This component must be inside <SignedIn>.');
  return connection;
}
