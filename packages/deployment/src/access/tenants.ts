import { isDeepStrictEqual } from 'node:util';
import type { Logger, Store } from '@harness-runtime/core';
import { notFound, type Quotas } from '@harness-runtime/core/internal';
import { validateRequest } from '@harness-runtime/protocol';
import {
  DEPLOYMENT_ROUTES as ROUTES,
  type Tenant,
  TenantIdSchema,
  type TenantSettings,
} from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { COLLECTIONS } from '../collections.ts';
import { follow } from '../follow.ts';
import { recordsOf } from '../records.ts';

interface Tenants {
  /** With every change that this node has heard of, and at no cost to the store. */
  settingsOf(tenant: string): Promise<TenantSettings>;
  /** From the store, so with every change that any node has made. */
  readSettings(tenant: string): Promise<TenantSettings>;
  quotas: Quotas;
  handlers: RouteHandler[];
  close(): Promise<void>;
}

export async function createTenants(
  store: Store,
  defaults: TenantSettings,
  logger: Logger | undefined,
): Promise<Tenants> {
  const records = recordsOf(store, COLLECTIONS.tenants);
  // The scheduler cannot wait for the store, so this mirrors it.
  const inForce = new Map<string, TenantSettings>();
  const listeners: (() => void)[] = [];
  const mirror = follow({
    store,
    logger,
    collection: COLLECTIONS.tenants,
    idOf: ({ id }) => id,
    known: () => inForce.keys(),
    apply(id, saved) {
      const settings = saved && overlay(defaults, saved.settings);
      if (isDeepStrictEqual(settings, inForce.get(id))) return;
      if (settings) inForce.set(id, settings);
      else inForce.delete(id);
      for (const listener of listeners) listener();
    },
  });
  await mirror.refresh().catch(async (error) => {
    await mirror.stop();
    throw error;
  });

  const mirrored = (tenant: string): TenantSettings => inForce.get(tenant) ?? defaults;
  const readSettings = async (tenant: string): Promise<TenantSettings> =>
    overlay(defaults, (await records.get(tenant))?.settings ?? {});

  async function save({ parameters, body }: Call): Promise<Tenant> {
    const id = validateRequest(TenantIdSchema, parameters.id, 'id');
    const settings = validateRequest(ROUTES.saveTenant.body, body);
    await records.save(id, { id, settings });
    await mirror.caughtUp();
    return { id, ...overlay(defaults, settings) };
  }

  async function update({ parameters, body }: Call): Promise<Tenant> {
    const id = validateRequest(TenantIdSchema, parameters.id, 'id');
    const { limits, budget } = validateRequest(ROUTES.updateTenant.body, body);
    const { settings } = await records.update(id, ({ settings: saved } = { id, settings: {} }) => ({
      id,
      settings: overlay(saved, {
        limits,
        budget: budget && { ...(saved.budget ?? defaults.budget), ...budget },
      }),
    }));
    await mirror.caughtUp();
    return { id, ...overlay(defaults, settings) };
  }

  async function list({ query }: Call): Promise<unknown> {
    const { values, nextCursor } = await records.page(validateRequest(ROUTES.listTenants.query, query));
    return {
      tenants: values.map(({ id, settings }) => ({ id, ...overlay(defaults, settings) })),
      nextCursor,
    };
  }

  async function get({ caller, parameters: { id = '' } }: Call): Promise<Tenant> {
    if (!caller.admin && id !== caller.tenant) throw notFound('tenant', id);
    return { id: validateRequest(TenantIdSchema, id, 'id'), ...(await readSettings(id)) };
  }

  async function remove({ parameters: { id = '' } }: Call): Promise<void> {
    if (!(await records.remove(id))) throw notFound('saved tenant', id);
    await mirror.caughtUp();
  }

  return {
    settingsOf: (tenant) => mirror.caughtUp().then(() => mirrored(tenant)),
    readSettings,
    close: mirror.stop,
    quotas: {
      limitsOf: (tenant) => mirrored(tenant).limits ?? {},
      onChange: (listener) => void listeners.push(listener),
    },
    handlers: [
      { route: ROUTES.saveTenant, handle: save },
      { route: ROUTES.updateTenant, handle: update },
      { route: ROUTES.listTenants, handle: list },
      { route: ROUTES.getTenant, handle: get },
      { route: ROUTES.deleteTenant, handle: remove },
    ],
  };
}

function overlay(defaults: TenantSettings, saved: TenantSettings): TenantSettings {
  return {
    ...((defaults.limits || saved.limits) && { limits: { ...defaults.limits, ...saved.limits } }),
    ...((defaults.budget || saved.budget) && { budget: saved.budget ?? defaults.budget }),
  };
}
