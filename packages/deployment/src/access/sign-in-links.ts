import { createMemoryStore, type Store } from '@harness-runtime/core';
import type { SignInLink } from '@harness-runtime/protocol/deployment';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';
import { digestOf, hasExpired, operatorProofOf, randomHex } from './secrets.ts';

const LINK_MS = 15 * 60_000;
const MAX_LINKS_PER_KEY = 20;

interface SignInLinks {
  create(keyId?: string): Promise<SignInLink>;
  /** Says who made a live link, to one caller on one node, and nothing ever after. */
  use(secret: string): Promise<{ keyId?: string | undefined } | undefined>;
}

export function createSignInLinks(store: Store, adminKey: string): SignInLinks {
  // A single machine keeps them in memory, so that it still starts with a full disk.
  const links = recordsOf(store.cluster ? store : createMemoryStore(), COLLECTIONS.signInLinks);

  async function sweep(keyId: string | undefined): Promise<void> {
    let own = 0;
    for await (const link of links.all()) {
      if (hasExpired(link) || (link.keyId === keyId && ++own > MAX_LINKS_PER_KEY))
        await links.remove(link.digest);
    }
  }

  return {
    async create(keyId) {
      const secret = randomHex(32);
      const digest = digestOf(secret);
      const expiresAt = new Date(Date.now() + LINK_MS).toISOString();
      const maker = keyId ? { keyId } : { operatorProof: operatorProofOf(secret, adminKey) };
      await links.save(digest, { digest, expiresAt, ...maker });
      await sweep(keyId);
      return { path: `/#/sign-in/${secret}`, secret, expiresAt };
    },

    async use(secret) {
      const link = await links.get(digestOf(secret));
      if (!link || !(await links.remove(link.digest)) || hasExpired(link)) return undefined;
      return link.keyId || link.operatorProof === operatorProofOf(secret, adminKey) ? link : undefined;
    },
  };
}
