import type { Store } from '@harness-runtime/core';
import type { DocumentOf } from '@harness-runtime/core/internal';
import { ProtocolError, validateRequest } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES as ROUTES, type SignInLink } from '@harness-runtime/protocol/deployment';
import type { Call } from '@harness-runtime/server';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';
import type { Keys } from './keys.ts';
import type { Revocations } from './revocations.ts';
import { digestOf, hasExpired, operatorProofOf, randomHex } from './secrets.ts';
import { assertOwnPage, cookiesOf, setCookie } from './sign-in-cookie.ts';
import { createSignInLinks } from './sign-in-links.ts';

export const PAGE_KEY_PREFIX = 'hrp_';
const SIGN_IN_SECONDS = 30 * 86_400;

type SignIn = DocumentOf<typeof COLLECTIONS.signIns>;

export interface SignIns {
  createLink(keyId?: string): Promise<SignInLink>;
  /** Nothing for one that has expired or ended. Whether its key is live is for the caller to check. */
  find(request: Request, pageKey: string): Promise<SignIn | undefined>;
  signIn(call: Call): Promise<Response>;
  signOut(request: Request, id: string | undefined): Promise<Response>;
}

/**
 * A sign-in is two secrets, each worthless alone. Scripts cannot read the cookie, but every port of the host is sent
 * it, an agent's own web server included. The page key lies in the storage of the console's origin, port and all.
 */
export function createSignIns(store: Store, keys: Keys, revocations: Revocations, adminKey = ''): SignIns {
  const records = recordsOf(store, COLLECTIONS.signIns);
  const idOf = (cookie: string, pageKey: string): string => digestOf(`${cookie} ${pageKey}`);
  const links = createSignInLinks(store, adminKey);

  async function sweep(): Promise<void> {
    for await (const saved of records.all()) if (hasExpired(saved)) await records.remove(saved.id);
  }

  return {
    createLink: links.create,

    async find(request, pageKey) {
      assertOwnPage(request);
      for (const cookie of cookiesOf(request)) {
        const saved = await records.get(idOf(cookie, pageKey));
        if (
          saved &&
          !hasExpired(saved) &&
          (saved.keyId || saved.operatorProof === operatorProofOf(pageKey, adminKey))
        )
          return saved;
      }
      return undefined;
    },

    async signIn({ request, body }) {
      assertOwnPage(request);
      const link = await links.use(validateRequest(ROUTES.signIn.body, body).secret);
      if (!link || (link.keyId && !(await keys.isLive(link.keyId)))) {
        throw new ProtocolError(
          'UNAUTHENTICATED',
          'This sign-in link has been used, has expired or is incomplete. Get a new one with `harness console`.',
        );
      }
      const [cookie, pageKey] = [randomHex(32), PAGE_KEY_PREFIX + randomHex(32)];
      const id = idOf(cookie, pageKey);
      const expiresAt = new Date(Date.now() + SIGN_IN_SECONDS * 1000).toISOString();
      const owner = link.keyId
        ? { keyId: link.keyId }
        : { operatorProof: operatorProofOf(pageKey, adminKey) };
      await records.save(id, { id, expiresAt, ...owner });
      // What a failed sweep leaves is refused all the same.
      sweep().catch(() => {});
      const headers = {
        'set-cookie': setCookie(request, cookie, SIGN_IN_SECONDS),
        'cache-control': 'no-store',
      };
      return Response.json({ pageKey, expiresAt }, { status: ROUTES.signIn.status, headers });
    },

    async signOut(request, id) {
      if (id === undefined) return new Response(null, { status: 204 });
      await records.remove(id);
      revocations.announce(id);
      return new Response(null, { status: 204, headers: { 'set-cookie': setCookie(request, '', 0) } });
    },
  };
}
