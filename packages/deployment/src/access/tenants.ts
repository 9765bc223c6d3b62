import type { Quotas, Store } from '@harness-runtime/core';
import { notFound } from '@harness-runtime/core/store';
import { validateRequest } from '@harness-runtime/protocol';
import {
  DEPLOYMENT_ROUTES as ROUTES,
  type Tenant,
  TenantIdSchema,
  type TenantSettings,
} from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { recordsOf } from '../records.ts';

export interface Tenants {
  settingsOf(tenant: string): TenantSettings;
  quotas: Quotas;
  handlers: RouteHandler[];
}

export async function createTenants(store: Store, defaults: TenantSettings): Promise<Tenants> {
  const records = recordsOf<{ id: string; settings: TenantSettings }>(store, 'tenants');
  // The scheduler cannot wait for the store, so this mirrors it.
  const inForce = new Map<string, TenantSettings>();
  const listeners: (() => void)[] = [];
  for await (const { id, settings } of records.all()) inForce.set(id, overlay(defaults, settings));

  const settingsOf = (tenant: string): TenantSettings => inForce.get(tenant) ?? defaults;

  async function save({ parameters, body }: Call): Promise<Tenant> {
    const id = validateRequest(TenantIdSchema, parameters.id, 'id');
    const settings = validateRequest(ROUTES.saveTenant.body, body);
    await records.save(id, { id, settings });
    inForce.set(id, overlay(defaults, settings));
    for (const listener of listeners) listener();
    return { id, ...settingsOf(id) };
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
    return { id: validateRequest(TenantIdSchema, id, 'id'), ...settingsOf(id) };
  }

  async function remove({ parameters: { id = '' } }: Call): Promise<void> {
    if (!(await records.remove(id))) throw notFound('saved tenant', id);
    inForce.delete(id);
    for (const listener of listeners) listener();
  }

  return {
    settingsOf,
    quotas: {
      limitsOf: (tenant) => settingsOf(tenant).limits ?? {},
      onChange: (listener) => void listeners.push(listener),
    },
    handlers: [
      { route: ROUTES.saveTenant, handle: save },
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
