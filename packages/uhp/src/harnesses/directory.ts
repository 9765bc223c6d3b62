import type { TenantRuntime } from '@harness-runtime/core';
import type { ProviderStatus } from '@harness-runtime/protocol';
import type { Call } from '@harness-runtime/server';
import type { UhpContext } from '../context.ts';
import { UhpError } from '../errors.ts';
import type { HarnessDirectory } from '../harness-directory.ts';
import {
  defaultModelOf,
  mayRun,
  modelRefusal,
  readyBases,
  statusOf,
  takesEndpoint,
  UNASKED,
} from './bases.ts';
import {
  findHarness,
  type HarnessRecord,
  idOfProfile,
  idOfProvider,
  recordOfProvider,
} from './harness-record.ts';

/** Checking a provider may start a process, which no task should wait for each time. */
const DEFAULT_HOLDS_MS = 60_000;

export function createHarnessDirectory({ profiles }: UhpContext): HarnessDirectory {
  const lastSeen = new Map<string, ProviderStatus>();
  // What is ready differs between callers.
  let chosen = { byCaller: new Map<string, HarnessRecord>(), until: 0 };

  async function defaultHarness({ runtime, caller }: Call): Promise<HarnessRecord> {
    if (Date.now() >= chosen.until) chosen = { byCaller: new Map(), until: Date.now() + DEFAULT_HOLDS_MS };
    const key = `${caller.admin} ${caller.tenant}`;
    const known = chosen.byCaller.get(key);
    if (known) return known;
    // The mock would report the task as completed, with none of it done.
    const first = (await readyBases(runtime)).find(({ id }) => id !== 'mock');
    if (!first) {
      throw new UhpError(
        'harness_unavailable',
        'No harness is ready on this server. See harness doctor. To try the API without one, set metadata.harness_id to "mock".',
      );
    }
    const record = recordOfProvider(first);
    chosen.byCaller.set(key, record);
    return record;
  }

  /** Only a refusal needs a fresh list. */
  async function assertRuns(runtime: TenantRuntime, base: string, model: string): Promise<void> {
    const known = lastSeen.get(base);
    if (known && mayRun(runtime, known, model)) return;
    const status = await statusOf(runtime, base);
    if (!status) return;
    lastSeen.set(base, status);
    if (!mayRun(runtime, status, model)) throw modelRefusal('model_unavailable', status, model);
  }

  return {
    async resolve(call, harnessId) {
      const { runtime } = call;
      const record =
        harnessId === undefined
          ? await defaultHarness(call)
          : await findHarness(profiles, call, harnessId, 'metadata.harness_id');
      const { id, base, saved } = record;
      const defaultModel = defaultModelOf(runtime, record);
      return {
        id,
        base,
        submit(policy, endpoint) {
          // The deployment judges a profile, whichever API starts it.
          if (saved) return { profileId: saved.profile.id, config: {} };
          if (!policy) profiles.assertMayRunUnasked(base);
          const isKept = endpoint && takesEndpoint(runtime, base, endpoint);
          return {
            providerId: base,
            config: { ...(policy ? { policy } : UNASKED), ...(isKept && { endpoint }) },
          };
        },
        hasTimeLimit: saved?.config.limits?.timeoutMs !== undefined,
        mayWaitForEver: Boolean(saved?.config.tools?.length) && saved?.config.policy?.timeoutMs === undefined,
        async assertRuns(model, endpoint) {
          if (model === defaultModel) return;
          // A base lists the models of its default endpoint alone.
          const isElsewhere = saved ? saved.config.endpoint : endpoint;
          if (!saved || saved.binding?.lenient)
            return isElsewhere ? undefined : assertRuns(runtime, base, model);
          const message = `The harness ${id} is a profile that fixes its model${defaultModel ? ` as ${defaultModel}` : ''}. Name none.`;
          throw new UhpError('model_unavailable', message, { param: 'model' });
        },
      };
    },
    idOf({ providerId, effectiveConfig: { profileId } }) {
      return profileId === undefined ? idOfProvider(providerId) : idOfProfile(profileId);
    },
  };
}
