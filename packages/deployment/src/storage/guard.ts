import type { Route } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES as ROUTES } from '@harness-runtime/protocol/deployment';
import type { RouteHandler } from '@harness-runtime/server';
import { diskFull } from '@harness-runtime/util/internal';
import type { ProfileLibrary } from '../profiles/library.ts';
import type { TenantLimit } from './limit.ts';

const SAVES: Route[] = [ROUTES.createProfile, ROUTES.saveProfile, ROUTES.saveEnvironment];
/** An admin's are the operator's, and count against no tenant. */
const ENDPOINT_SAVES: Route[] = [ROUTES.createEndpoint, ROUTES.saveEndpoint];

/** Puts the limit before the routes that store something without the core or an upload. */
export function guardHandler({ route, handle }: RouteHandler, limit: TenantLimit): RouteHandler {
  return {
    route,
    async handle(call) {
      if (SAVES.includes(route)) await limit.admit(call.caller.tenant);
      if (ENDPOINT_SAVES.includes(route) && !call.caller.admin) await limit.admit(call.caller.tenant);
      // A token is the server's own record, and each would come out of the database's reserve.
      if (route === ROUTES.createToken && limit.isDiskFull()) throw diskFull();
      return handle(call);
    },
  };
}

export function guardLibrary(library: ProfileLibrary, limit: TenantLimit): ProfileLibrary {
  return {
    ...library,
    async save(tenant, ...rest) {
      await limit.admit(tenant);
      return library.save(tenant, ...rest);
    },
  };
}
