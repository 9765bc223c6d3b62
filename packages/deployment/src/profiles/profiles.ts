import { randomUUID } from 'node:crypto';
import type { Profiles, Store } from '@harness-runtime/core';
import { notFound } from '@harness-runtime/core/store';
import { type Config, IdSchema, type Json, validateRequest } from '@harness-runtime/protocol';
import { type Profile, DEPLOYMENT_ROUTES as ROUTES } from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { narrow } from './narrow.ts';

const collection = 'profiles';
const PAGE_SIZE = 100;

interface Saved {
  /** What callers are shown. */
  profile: Profile;
  /** As it was given, with its secrets and the files of its skills. */
  config: Config;
}

export function createProfiles(store: Store): { profiles: Profiles; handlers: RouteHandler[] } {
  const find = async (tenant: string, id: string): Promise<Saved | undefined> =>
    (await store.getDocument(tenant, { collection, id })) as Saved | undefined;

  async function read(tenant: string, id: string): Promise<Saved> {
    return (await find(tenant, id)) ?? missing(id);
  }

  async function save({ runtime, caller, body }: Call, id: string): Promise<Profile> {
    const { name, providerId, config = {}, metadata = {} } = validateRequest(ROUTES.saveProfile.body, body);
    const shown = runtime.checkConfig(providerId, config);
    const updatedAt = new Date().toISOString();
    const createdAt = (await find(caller.tenant, id))?.profile.createdAt ?? updatedAt;
    const profile = { id, ...(name && { name }), providerId, config: shown, metadata, createdAt, updatedAt };
    await store.saveDocument(caller.tenant, { collection, id }, { profile, config } as Json);
    return profile;
  }

  async function list({ caller, query }: Call): Promise<unknown> {
    const { cursor, limit = PAGE_SIZE } = validateRequest(ROUTES.listProfiles.query, query);
    const { values, nextCursor } = await store.listDocuments(caller.tenant, collection, {
      cursor,
      limit: Math.min(limit, PAGE_SIZE),
    });
    return { profiles: (values as unknown as Saved[]).map(({ profile }) => profile), nextCursor };
  }

  const idOf = ({ parameters }: Call): string => parameters.id ?? '';
  return {
    profiles: {
      async resolve(tenant, id, narrowing) {
        const { profile, config } = await read(tenant, id);
        return { providerId: profile.providerId, config: narrow(config, narrowing) };
      },
    },
    handlers: [
      {
        route: ROUTES.createProfile,
        handle: (call) => save(call, `prof_${randomUUID().replaceAll('-', '')}`),
      },
      {
        route: ROUTES.saveProfile,
        handle: async (call) => save(call, validateRequest(IdSchema, idOf(call), 'id')),
      },
      { route: ROUTES.listProfiles, handle: list },
      {
        route: ROUTES.getProfile,
        handle: async (call) => (await read(call.caller.tenant, idOf(call))).profile,
      },
      {
        route: ROUTES.deleteProfile,
        handle: async (call) =>
          (await store.deleteDocument(call.caller.tenant, { collection, id: idOf(call) })) ||
          missing(idOf(call)),
      },
    ],
  };
}

function missing(id: string): never {
  throw notFound('profile', id);
}
