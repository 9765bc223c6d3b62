import type { Quotas, Store } from '@harness-runtime/core';
import { ProtocolError, type Route, validateRequest } from '@harness-runtime/protocol';
import {
  DEPLOYMENT_ROUTES,
  type TenantSettings,
  TenantSettingsSchema,
} from '@harness-runtime/protocol/deployment';
import type { Admission, Authenticate, Call, RouteHandler } from '@harness-runtime/server';
import { identifier } from './credentials.ts';
import { createKeys } from './keys.ts';
import { RateLimiter } from './rate-limiter.ts';
import { Revocations } from './revocations.ts';
import { createTenants } from './tenants.ts';
import { createTokens, type Minter } from './tokens.ts';

export interface AccessOptions {
  store: Store;
  /** The operator's own key: an admin of the tenant `default`, with the id `admin`. */
  adminKey?: string | undefined;
  /** Your own authentication, asked about a request that carries no key or browser token of this server. */
  authenticate?: Authenticate | undefined;
  /** For each tenant, wherever its saved settings are silent. No limits by default. */
  tenantDefaults?: TenantSettings | undefined;
}

export interface Access {
  authenticate: Authenticate;
  quotas: Quotas;
  /** Those in force: the saved ones over the defaults. */
  settingsOf(tenant: string): TenantSettings;
  handlers: RouteHandler[];
}

/** API keys, tenants' settings and browser tokens, and the routes that manage them. */
export async function createAccess(options: AccessOptions): Promise<Access> {
  const { store, adminKey, authenticate: hook, tenantDefaults = {} } = options;
  if (adminKey === '') throw new TypeError('adminKey is empty. Give a key, or leave it out.');
  const tenants = await createTenants(
    store,
    validateRequest(TenantSettingsSchema, tenantDefaults, 'tenantDefaults'),
  );
  const revocations = new Revocations();
  const keys = createKeys(store, revocations);
  const tokens = createTokens(store, adminKey);
  const identify = identifier({ keys, tokens, revocations, adminKey, hook });
  const limiter = new RateLimiter();
  // By request, since a hook may give its callers any id, even that of a key.
  const minters = new WeakMap<Request, Minter>();

  async function authenticate(request: Request, route: Route): Promise<Admission> {
    const { admission, minter } = await identify(request, route);
    const { tenant, admin, review = (call: Call): Call => call } = admission;
    const perMinute = tenants.settingsOf(tenant).limits?.requestsPerMinute;
    if (perMinute !== undefined && !admin && !route.neverLimited) limiter.take(tenant, perMinute);
    if (minter && route === DEPLOYMENT_ROUTES.createToken) minters.set(request, minter);
    return { ...admission, review: (call) => review(withoutToken(call)) };
  }

  async function createToken(call: Call): Promise<unknown> {
    const minter = minters.get(call.request);
    if (!minter) throw new ProtocolError('FORBIDDEN', 'This caller cannot make browser tokens. Use a key.');
    return tokens.mint(call, minter);
  }

  return {
    authenticate,
    quotas: tenants.quotas,
    settingsOf: tenants.settingsOf,
    handlers: [
      ...keys.handlers,
      ...tenants.handlers,
      { route: DEPLOYMENT_ROUTES.createToken, handle: createToken },
    ],
  };
}

/** `token` is a credential, and no route's parameter. */
function withoutToken(call: Call): Call {
  if (!call.query) return call;
  const { token: _, ...query } = call.query as Record<string, unknown>;
  return { ...call, query };
}
