import type { Quotas } from '@harness-runtime/core/internal';
import { ProtocolError, type Route, validateRequest } from '@harness-runtime/protocol';
import {
  DEPLOYMENT_ROUTES,
  type SignInLink,
  type SignInStatus,
  type TenantSettings,
  TenantSettingsSchema,
} from '@harness-runtime/protocol/deployment';
import type { Admission, Authenticate, Call, RouteHandler } from '@harness-runtime/server';
import { beingErased, TenantGate } from '../erasure/gate.ts';
import { gated } from '../erasure/gated-admission.ts';
import type { DeploymentOptions } from '../options.ts';
import { type Identity, identifier } from './credentials.ts';
import { createKeys } from './keys.ts';
import { createRateLimiter } from './rate-limiter.ts';
import { followRevocations, Revocations } from './revocations.ts';
import { createSignIns } from './sign-ins.ts';
import { createTenants } from './tenants.ts';
import { createTokens } from './tokens.ts';

type AccessOptions = Pick<
  DeploymentOptions,
  'store' | 'logger' | 'adminKey' | 'authenticate' | 'tenantDefaults'
>;

interface Access {
  authenticate: Authenticate;
  quotas: Quotas;
  gate: TenantGate;
  /** Those in force, as far as this node has heard. */
  settingsOf(tenant: string): Promise<TenantSettings>;
  /** Those in force, the saved ones over the defaults, as the store has them now. */
  readSettings(tenant: string): Promise<TenantSettings>;
  createOperatorLink(): Promise<SignInLink>;
  handlers: RouteHandler[];
  close(): Promise<void>;
}

/** API keys, tenants' settings, browser tokens and sign-ins, and the routes that manage them. */
export async function createAccess(options: AccessOptions): Promise<Access> {
  const { store, logger, adminKey, authenticate: hook, tenantDefaults = {} } = options;
  if (adminKey === '') throw new TypeError('adminKey is empty. Give a key, or leave it out.');
  const tenants = await createTenants(
    store,
    validateRequest(TenantSettingsSchema, tenantDefaults, 'tenantDefaults'),
    logger,
  );
  const revocations = new Revocations();
  const stopFollowing = followRevocations(revocations, store, logger);
  const keys = createKeys(store, revocations);
  const tokens = createTokens(store, adminKey);
  const signIns = createSignIns(store, keys, revocations, adminKey);
  const gate = new TenantGate(store);
  const findCaller = identifier({ store, keys, tokens, signIns, revocations, adminKey, hook });
  const takeRequest = createRateLimiter(store);
  // By request, since a hook may give its callers any id, even that of a key.
  const identities = new WeakMap<Request, Identity>();

  async function identify(request: Request, route: Route): Promise<Identity> {
    const identity = await findCaller(request, route);
    if (await gate.isClosed(identity.admission.tenant)) throw beingErased(identity.admission.tenant);
    return identity;
  }

  async function authenticate(request: Request, route: Route): Promise<Admission> {
    const hasClosed = gate.fromNow();
    const identity = await identify(request, route);
    const { admission } = identity;
    const { tenant, admin, review = (call: Call): Call => call } = admission;
    if (!admin && !route.neverLimited) {
      const perMinute = (await tenants.settingsOf(tenant)).limits?.requestsPerMinute;
      if (perMinute !== undefined) await takeRequest(tenant, perMinute);
    }
    if (route.tag === 'Access') identities.set(request, identity);
    return gated(gate, route, { ...admission, review: (call) => review(withoutToken(call)) }, hasClosed);
  }

  async function createToken(call: Call): Promise<unknown> {
    const minter = identities.get(call.request)?.minter;
    if (!minter) throw new ProtocolError('FORBIDDEN', 'This caller cannot make browser tokens. Use a key.');
    return tokens.mint(call, minter);
  }

  async function createSignInLink({ request }: Call): Promise<SignInLink> {
    const minter = identities.get(request)?.minter;
    // Nothing would end the sign-in when the hook stops admitting its caller.
    if (!minter || minter.kind === 'hook')
      throw new ProtocolError('FORBIDDEN', 'This caller cannot make sign-in links. Use a key.');
    return signIns.createLink(minter.kind === 'key' ? minter.keyId : undefined);
  }

  async function getSignIn({ request }: Call): Promise<SignInStatus> {
    try {
      const { admission, minter, signInId } = await identify(request, DEPLOYMENT_ROUTES.getSignIn);
      const via = signInId ? 'sign-in' : minter?.kind === 'hook' ? 'other' : 'key';
      return { caller: { tenant: admission.tenant, admin: admission.admin, via } };
    } catch (error) {
      if (error instanceof ProtocolError && [401, 403].includes(error.status)) return {};
      throw error;
    }
  }

  return {
    authenticate,
    createOperatorLink: () => signIns.createLink(),
    quotas: tenants.quotas,
    gate,
    settingsOf: tenants.settingsOf,
    readSettings: tenants.readSettings,
    close: async () => void (await Promise.all([tenants.close(), stopFollowing()])),
    handlers: [
      ...keys.handlers,
      ...tenants.handlers,
      { route: DEPLOYMENT_ROUTES.createToken, handle: createToken },
      { route: DEPLOYMENT_ROUTES.createSignInLink, handle: createSignInLink },
      { route: DEPLOYMENT_ROUTES.signIn, handle: signIns.signIn },
      { route: DEPLOYMENT_ROUTES.getSignIn, handle: getSignIn },
      {
        route: DEPLOYMENT_ROUTES.signOut,
        handle: ({ request }) => signIns.signOut(request, identities.get(request)?.signInId),
      },
    ],
  };
}

/** `token` is a credential, and no route's parameter. */
function withoutToken(call: Call): Call {
  if (!call.query) return call;
  const { token: _, ...query } = call.query as Record<string, unknown>;
  return { ...call, query };
}
