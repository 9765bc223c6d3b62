import type { Runtime, Store } from '@harness-runtime/core';
import type { ProfileLibrary } from '@harness-runtime/deployment/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES, type DeploymentOperationId } from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import type { z } from 'zod';

type ReplyOf<Route> = Route extends { reply: z.ZodType<infer Reply> }
  ? Reply
  : Route extends { download: object }
    ? Response
    : undefined;

/** Calls a route of the deployment in process, as the same caller. The portable ones are on `call.runtime`. */
export type CallNative = <Operation extends DeploymentOperationId>(
  call: Call,
  operation: Operation,
  given?: Partial<Pick<Call, 'parameters' | 'query' | 'body' | 'request'>>,
) => Promise<ReplyOf<(typeof DEPLOYMENT_ROUTES)[Operation]>>;

/** What every area of the binding is built on. */
export interface UhpContext {
  /** For the one route that has no caller, a share link. Every other acts through `call.runtime`. */
  runtime: Pick<Runtime, 'forTenant'>;
  store: Store;
  native: CallNative;
  profiles: ProfileLibrary;
}

export function nativeCaller(handlers: readonly RouteHandler[]): CallNative {
  return async (call, operation, given) => {
    const handler = handlers.find(({ route }) => route === DEPLOYMENT_ROUTES[operation]);
    if (!handler)
      throw new ProtocolError('CAPABILITY_UNSUPPORTED', `This server does not offer ${operation}.`);
    if (handler.route.admin && !call.caller.admin)
      throw new ProtocolError('FORBIDDEN', 'This needs an admin key.');
    return (await handler.handle({ ...call, parameters: {}, query: {}, body: {}, ...given })) as never;
  };
}
