import type { Store } from '@harness-runtime/core';
import { notFound } from '@harness-runtime/core/internal';
import { validateRequest } from '@harness-runtime/protocol';
import { type BrowserToken, DEPLOYMENT_ROUTES as ROUTES } from '@harness-runtime/protocol/deployment';
import type { Call } from '@harness-runtime/server';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';
import { digestOf, hasExpired, operatorProofOf, randomHex } from './secrets.ts';

export const TOKEN_PREFIX = 'hrt_';
const SWEEP_INTERVAL_MS = 10 * 60_000;

/** Who made a token. It lasts no longer than they do. */
export type Minter = { kind: 'key'; keyId: string } | { kind: 'operator' } | { kind: 'hook' };

/** What a token allows. */
export interface Grant extends Omit<BrowserToken, 'token'> {
  tenant: string;
  minter: Minter;
}

export interface Tokens {
  /** Expired or not. */
  find(token: string): Promise<Grant | undefined>;
  mint(call: Call, minter: Minter): Promise<BrowserToken>;
}

export function createTokens(store: Store, adminKey = ''): Tokens {
  const records = recordsOf(store, COLLECTIONS.tokens);
  let sweptAt = Number.NEGATIVE_INFINITY;

  async function sweep(): Promise<void> {
    sweptAt = Date.now();
    for await (const { digest, grant } of records.all()) {
      if (hasExpired(grant)) await records.remove(digest);
    }
  }

  return {
    async find(token) {
      const saved = await records.get(digestOf(token));
      if (saved?.grant.minter.kind === 'operator' && saved.operatorProof !== operatorProofOf(token, adminKey))
        return undefined;
      return saved?.grant;
    },

    async mint({ runtime, caller: { tenant }, parameters: { id: conversationId = '' }, body }, minter) {
      const { scopes, ttlSeconds, profileId } = validateRequest(ROUTES.createToken.body, body);
      await runtime.getConversation(conversationId);
      if (profileId && !(await recordsOf(store, COLLECTIONS.profiles, tenant).get(profileId)))
        throw notFound('profile', profileId);
      const shown = {
        id: `tok_${randomHex(12)}`,
        conversationId,
        scopes,
        ...(profileId && { profileId }),
        expiresAt: new Date(Date.now() + ttlSeconds * 1000).toISOString(),
      };
      const token = TOKEN_PREFIX + randomHex(32);
      const digest = digestOf(token);
      await records.save(digest, {
        digest,
        grant: { ...shown, tenant, minter },
        ...(minter.kind === 'operator' && { operatorProof: operatorProofOf(token, adminKey) }),
      });
      // What a failed sweep leaves is refused all the same, and the next sweep takes it.
      if (Date.now() - sweptAt >= SWEEP_INTERVAL_MS) sweep().catch(() => {});
      return { ...shown, token };
    },
  };
}
