import type { Runtime, Store } from '@harness-runtime/core';
import type { ProfileLibrary } from '@harness-runtime/deployment/internal';
import type { Dialect, RouteHandler } from '@harness-runtime/server';
import { nativeCaller, type UhpContext } from './context.ts';
import { envelopeOf } from './errors.ts';
import { createHarnessDirectory, HARNESS_ROUTES, harnessRoutes } from './harnesses/index.ts';
import { RESPONSE_ROUTES, responseRoutes } from './responses/index.ts';
import { BASE_PATH, type UhpRoute } from './route.ts';
import { SESSION_ROUTES, sessionRoutes } from './sessions/index.ts';
import { servedVersion, VERSION_HEADER } from './versions.ts';

export interface UhpOptions {
  runtime: Pick<Runtime, 'forTenant'>;
  /** The deployment's. */
  store: Store;
  /** The deployment's, through which files are reached. */
  handlers: readonly RouteHandler[];
  /** The deployment's, which also say whether an agent may run unasked. */
  profiles: ProfileLibrary;
}

export interface Uhp {
  handlers: RouteHandler[];
  dialect: Dialect;
}

/** Every route, by operation id. */
export const UHP_ROUTES: Record<string, UhpRoute> = {
  ...HARNESS_ROUTES,
  ...RESPONSE_ROUTES,
  ...SESSION_ROUTES,
};

/**
 * The Unified Harness Protocol under `/uhp`, on the runtime of a deployment.
 *
 * @example
 * const { runtime, authenticate, store, handlers, profiles } = await createDeployment(options);
 * const uhp = createUhp({ runtime, store, handlers, profiles });
 * createApp(runtime, { authenticate, handlers: [...handlers, ...uhp.handlers], dialects: [uhp.dialect] });
 */
export function createUhp({ runtime, store, handlers, profiles }: UhpOptions): Uhp {
  const context: UhpContext = { runtime, store, native: nativeCaller(handlers), profiles };
  const harnesses = createHarnessDirectory(context);
  return {
    handlers: [
      ...harnessRoutes(context),
      ...responseRoutes(context, harnesses),
      ...sessionRoutes(context, harnesses),
    ],
    dialect: {
      basePath: BASE_PATH,
      headers: { [VERSION_HEADER]: servedVersion },
      refusalOf: envelopeOf,
    },
  };
}
