import { type Client, createClient } from '@harness-runtime/sdk';
import type { Connection } from '../shared/client.ts';

const STORAGE_KEY = 'harness.pageKey';
const LINK = /^#\/sign-in\/(.*)$/;

export const baseUrl = new URL('.', location.href).href.replace(/\/$/, '');

/** Takes the secret of a sign-in link out of the address bar and the history. */
export function takeLinkSecret(): string | undefined {
  const secret = LINK.exec(location.hash)?.[1];
  if (secret !== undefined) location.replace('#/');
  return secret || undefined;
}

export async function signIn(secret: string): Promise<void> {
  const { pageKey } = await createClient({ baseUrl }).signIn({ secret });
  localStorage.setItem(STORAGE_KEY, pageKey);
}

/** The key is sent once, for a link, and is not kept. */
export async function signInWithKey(apiKey: string): Promise<void> {
  if (!/^[ -~]+$/.test(apiKey)) throw new Error('That is not a key: a key is plain ASCII.');
  await signIn((await createClient({ baseUrl, apiKey }).createSignInLink()).secret);
}

export async function signOut(client: Client): Promise<void> {
  await client.signOut();
  localStorage.removeItem(STORAGE_KEY);
  location.reload();
}

/** Null if this browser is not signed in. `onRefused` tells that it may no longer be. */
export async function connect(onRefused: () => void): Promise<Connection | null> {
  // With no page key last, for a server that has since been started with --no-auth.
  for (const apiKey of new Set([localStorage.getItem(STORAGE_KEY) ?? undefined, undefined])) {
    const client = createClient({
      baseUrl,
      apiKey,
      async fetch(request) {
        const response = await fetch(request);
        if (response.status === 401) onRefused();
        return response;
      },
    });
    const { caller } = await client.getSignIn();
    if (caller) return { client, caller };
  }
  return null;
}
