import { isDeepStrictEqual } from 'node:util';
import { type DocumentOf, notFound } from '@harness-runtime/core/internal';
import { IdSchema, validateRequest } from '@harness-runtime/protocol';
import {
  type Environment,
  type EnvironmentPage,
  DEPLOYMENT_ROUTES as ROUTES,
} from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { COLLECTIONS } from '../collections.ts';
import type { DeploymentOptions } from '../options.ts';
import { type Records, recordsOf } from '../records.ts';
import { assertExpected, timesAfter } from '../versions.ts';
import type { SetupCache } from './cache/cache.ts';
import { checkVariables } from './variables.ts';

const PAGE_SIZE = 100;

export type SavedEnvironment = DocumentOf<typeof COLLECTIONS.environments>;

export function environmentHandlers(
  { store, host, role }: Pick<DeploymentOptions, 'store' | 'host' | 'role'>,
  cache: SetupCache,
): RouteHandler[] {
  const records = ({ caller }: Call): Records<SavedEnvironment> =>
    recordsOf(store, COLLECTIONS.environments, caller.tenant);
  const idOf = ({ parameters }: Call): string => parameters.id ?? '';

  async function save(call: Call): Promise<Environment> {
    const id = validateRequest(IdSchema, idOf(call), 'id');
    const draft = validateRequest(ROUTES.saveEnvironment.body, call.body);
    const { setup, env = {}, secrets = {}, network } = draft;
    checkVariables(draft);
    // The sandbox that counts is the worker's, which judges it again.
    if (network && (role !== 'api' || host.sandbox)) host.admitSetupNetwork(network);
    const shown = { id, setup, env, secretNames: Object.keys(secrets), ...(network && { network }) };
    let isChanged = false;
    const { environment } = await records(call).update(id, (before) => {
      assertExpected(call.request.headers, 'environment', id, before?.environment);
      const times = timesAfter(before?.environment);
      const next = { environment: { ...shown, ...times }, secrets };
      isChanged =
        !!before && !isDeepStrictEqual(next, { ...before, environment: { ...before.environment, ...times } });
      return next;
    });
    if (isChanged) await cache.forget(call.caller.tenant, id);
    return environment;
  }

  async function list(call: Call): Promise<EnvironmentPage> {
    const { cursor, limit = PAGE_SIZE } = validateRequest(ROUTES.listEnvironments.query, call.query);
    const { values, nextCursor } = await records(call).page({ cursor, limit: Math.min(limit, PAGE_SIZE) });
    return { environments: values.map(({ environment }) => environment), nextCursor };
  }

  async function get(call: Call): Promise<Environment> {
    return ((await records(call).get(idOf(call))) ?? missing(idOf(call))).environment;
  }

  async function remove(call: Call): Promise<void> {
    const id = idOf(call);
    await records(call).update(id, (before) => {
      assertExpected(call.request.headers, 'environment', id, (before ?? missing(id)).environment);
      return undefined;
    });
    await cache.forget(call.caller.tenant, id);
  }

  return [
    { route: ROUTES.saveEnvironment, handle: save },
    { route: ROUTES.listEnvironments, handle: list },
    { route: ROUTES.getEnvironment, handle: get },
    { route: ROUTES.deleteEnvironment, handle: remove },
  ];
}

function missing(id: string): never {
  throw notFound('environment', id);
}
