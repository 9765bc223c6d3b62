import type { Store, TenantRuntime } from '@harness-runtime/core';
import { type Environments, notFound, type Profiles } from '@harness-runtime/core/internal';
import { checkOutputSchema, checkTools, parseFrontMatterAhead } from '@harness-runtime/formats/internal';
import { type Config, IdSchema, ProtocolError, validateRequest } from '@harness-runtime/protocol';
import { type Profile, DEPLOYMENT_ROUTES as ROUTES } from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { COLLECTIONS } from '../collections.ts';
import { randomId } from '../ids.ts';
import { type Records, recordsOf } from '../records.ts';
import { assertExpected, changedSinceRead, timesAfter } from '../versions.ts';
import { type ConfinementOptions, createConfinement } from './confinement.ts';
import { withKept } from './keep.ts';
import type { ProfileDraft, ProfileLibrary, SavedProfile } from './library.ts';
import { narrow } from './narrow.ts';
import { additionsOf, withPrograms } from './packaged-programs.ts';

const PAGE_SIZE = 100;

type CheckConfig = TenantRuntime['checkConfig'];

interface ProfilesOptions extends ConfinementOptions {
  store: Store;
  environments: Pick<Environments, 'admit'>;
  /** An admin's. */
  checkConfig: CheckConfig;
}

export function createProfiles(options: ProfilesOptions): {
  profiles: Profiles;
  library: ProfileLibrary;
  handlers: RouteHandler[];
} {
  const confinement = createConfinement(options);
  const records = (tenant: string): Records<SavedProfile> =>
    recordsOf(options.store, COLLECTIONS.profiles, tenant);
  const read = async (tenant: string, id: string): Promise<SavedProfile> =>
    (await records(tenant).get(id)) ?? missing(id);

  async function save({ runtime, caller, body, request }: Call, id: string): Promise<Profile> {
    const draft = validateRequest(ROUTES.saveProfile.body, body);
    if (draft.environmentId) await options.environments.admit(caller.tenant, draft.environmentId);
    await checkOutputSchema(caller.tenant, draft.config?.outputSchema);
    await checkTools(caller.tenant, draft.config?.tools);
    await parseFrontMatterAhead(draft.config?.skills ?? [], runtime.share);
    const saved = await records(caller.tenant).update(id, (before) => {
      assertExpected(request.headers, 'profile', id, before?.profile);
      const config = withKept(draft.config ?? {}, before, caller);
      return replacementOf(before, id, { ...draft, config, byAdmin: caller.admin }, runtime.checkConfig);
    });
    return saved.profile;
  }

  async function remove({ caller, request }: Call, id: string): Promise<void> {
    await records(caller.tenant).update(id, (before) => {
      assertExpected(request.headers, 'profile', id, (before ?? missing(id)).profile);
      return undefined;
    });
  }

  async function list({ caller, query }: Call): Promise<unknown> {
    const { cursor, limit = PAGE_SIZE } = validateRequest(ROUTES.listProfiles.query, query);
    const page = await records(caller.tenant).page({ cursor, limit: Math.min(limit, PAGE_SIZE) });
    return { profiles: page.values.map(({ profile }) => profile), nextCursor: page.nextCursor };
  }

  /** At each submit, since the server may have been started without its sandbox since the profile was saved. */
  function assertConfined({ profile, config, binding, unasked }: SavedProfile): void {
    const fallbacks = (config.fallbacks ?? []).map((each) =>
      typeof each === 'string' ? each : each.providerId,
    );
    const [program] = Object.keys(binding?.programs ?? {});
    for (const providerId of [profile.providerId, ...fallbacks]) {
      if (unasked) confinement.assertMayRunUnasked(providerId);
      if (program === undefined || confinement.isSandboxed(providerId)) continue;
      throw new ProtocolError(
        'FORBIDDEN',
        `The MCP server ${program} is a plugin's program, which runs only in a sandbox, and none confines ${providerId} on this server. Make the sandbox work (see harness doctor), or disable the plugin.`,
      );
    }
  }

  const idOf = ({ parameters }: Call): string => parameters.id ?? '';
  return {
    profiles: {
      async resolve(tenant, id, narrowing) {
        const saved = await read(tenant, id);
        assertConfined(saved);
        const own = withPrograms(saved);
        const config = narrow(saved.binding?.lenient ? withDefaultsReplaced(own, narrowing) : own, narrowing);
        const { providerId, environmentId } = saved.profile;
        return { providerId, environmentId, config, additions: additionsOf(saved) };
      },
    },
    library: {
      ...confinement,
      find: (tenant, id) => records(tenant).get(id),
      list: (tenant) => records(tenant).all(),
      save(tenant, id = randomId('prof'), draft, ifUpdatedAt) {
        return records(tenant).update(id, (before) => {
          if (ifUpdatedAt && before?.profile.updatedAt !== ifUpdatedAt)
            throw changedSinceRead('profile', id, before?.profile);
          return replacementOf(before, id, draft, options.checkConfig);
        });
      },
      remove: (tenant, id) => records(tenant).remove(id),
    },
    handlers: [
      { route: ROUTES.createProfile, handle: (call) => save(call, randomId('prof')) },
      {
        route: ROUTES.saveProfile,
        handle: async (call) => save(call, validateRequest(IdSchema, idOf(call), 'id')),
      },
      { route: ROUTES.listProfiles, handle: list },
      {
        route: ROUTES.getProfile,
        handle: async (call) => (await read(call.caller.tenant, idOf(call))).profile,
      },
      { route: ROUTES.deleteProfile, handle: (call) => remove(call, idOf(call)) },
    ],
  };
}

function replacementOf(
  before: SavedProfile | undefined,
  id: string,
  draft: ProfileDraft,
  check: CheckConfig,
): SavedProfile {
  const { name, providerId, environmentId, config = {}, metadata = {}, binding, byAdmin } = draft;
  const shown = check(providerId, withPrograms({ config, binding }));
  const profile = {
    id,
    ...(name && { name }),
    providerId,
    ...(environmentId && { environmentId }),
    config: shown,
    metadata,
    ...timesAfter(before?.profile),
  };
  // Reading such a profile and saving it again is no choice of a policy either.
  const unasked = (draft.unasked ?? before?.unasked) && config.policy?.default === 'allow';
  return {
    profile,
    config,
    ...(binding && { binding }),
    ...(unasked && { unasked }),
    ...(byAdmin && { byAdmin }),
  };
}

function withDefaultsReplaced(own: Config, { model, limits }: Config): Config {
  return { ...own, ...(model && { model }), ...(limits && { limits: { ...own.limits, ...limits } }) };
}

function missing(id: string): never {
  throw notFound('profile', id);
}
