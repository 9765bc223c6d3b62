import { type Environments, notFound } from '@harness-runtime/core/internal';
import type { RouteHandler } from '@harness-runtime/server';
import { COLLECTIONS } from '../collections.ts';
import type { Erasable } from '../erasure/steps.ts';
import type { DeploymentOptions } from '../options.ts';
import { recordsOf } from '../records.ts';
import { openSetupCache, type SetupCacheOptions } from './cache/cache.ts';
import { environmentHandlers } from './handlers.ts';
import { finishCutOff, type PrepareOptions, prepare } from './prepare.ts';

type EnvironmentsOptions = SetupCacheOptions &
  Pick<DeploymentOptions, 'host' | 'role'> &
  Pick<PrepareOptions, 'files'>;

export async function openEnvironments(options: EnvironmentsOptions): Promise<{
  environments: Environments;
  handlers: RouteHandler[];
  erasable: Erasable;
  close(): Promise<void>;
}> {
  const cache = await openSetupCache(options);
  const find: PrepareOptions['find'] = (tenant, id) =>
    recordsOf(options.store, COLLECTIONS.environments, tenant).get(id);
  return {
    environments: {
      async admit(tenant, id) {
        if (!(await find(tenant, id))) throw notFound('environment', id);
      },
      prepare: (preparation) => prepare({ ...options, cache, find }, preparation),
      finishCutOff: async (...given) => void (await finishCutOff({ ...options, cache, find }, ...given)),
    },
    handlers: environmentHandlers(options, cache),
    erasable: cache.erasable,
    close: () => cache.close(),
  };
}
