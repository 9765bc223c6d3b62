import type { Store } from '@harness-runtime/core';
import { notFound } from '@harness-runtime/core/internal';
import { validateRequest } from '@harness-runtime/protocol';
import { type CreatedKey, type Key, DEPLOYMENT_ROUTES as ROUTES } from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';
import type { Revocations } from './revocations.ts';
import { digestOf, isSameDigest, randomHex } from './secrets.ts';

export const KEY_PREFIX = 'hrk_';
/** A secret begins with its key's id, so that one read finds it. */
const SECRET = /^hrk_([0-9a-f]{24})_[0-9a-f]{64}$/;

export interface Keys {
  /** The key that has this secret, revoked or not. */
  find(secret: string): Promise<Key | undefined>;
  get(id: string): Promise<Key | undefined>;
  isLive(id: string): Promise<boolean>;
  handlers: RouteHandler[];
}

export function createKeys(store: Store, revocations: Revocations): Keys {
  const records = recordsOf(store, COLLECTIONS.keys);

  async function create({ body }: Call): Promise<CreatedKey> {
    const { tenant = 'default', name, admin = false } = validateRequest(ROUTES.createKey.body, body);
    const serial = randomHex(12);
    const secret = `${KEY_PREFIX}${serial}_${randomHex(32)}`;
    const key = { id: `key_${serial}`, tenant, name, admin, createdAt: new Date().toISOString() };
    await records.save(key.id, { key, digest: digestOf(secret) });
    return { ...key, secret };
  }

  async function list({ query }: Call): Promise<unknown> {
    const { values, nextCursor } = await records.page(validateRequest(ROUTES.listKeys.query, query));
    return { keys: values.map(({ key }) => key), nextCursor };
  }

  /** The record stays, so that an id in the audit record still has a name. */
  async function revoke({ parameters: { id = '' } }: Call): Promise<void> {
    await records.update(id, (saved) => {
      if (!saved) throw notFound('key', id);
      return { ...saved, key: { revokedAt: new Date().toISOString(), ...saved.key } };
    });
    revocations.announce(id);
  }

  return {
    async find(secret) {
      const serial = SECRET.exec(secret)?.[1];
      const saved = serial === undefined ? undefined : await records.get(`key_${serial}`);
      return saved && isSameDigest(saved.digest, digestOf(secret)) ? saved.key : undefined;
    },
    get: async (id) => (await records.get(id))?.key,
    async isLive(id) {
      const saved = await records.get(id);
      return saved !== undefined && saved.key.revokedAt === undefined;
    },
    handlers: [
      { route: ROUTES.createKey, handle: create },
      { route: ROUTES.listKeys, handle: list },
      { route: ROUTES.revokeKey, handle: revoke },
    ],
  };
}
