import { type Route, validateRequest } from '@harness-runtime/protocol';
import type { Call, RouteHandler } from '@harness-runtime/server';
import type { z } from 'zod';
import type { UhpErrorCode } from './errors.ts';
import { negotiateVersion } from './versions.ts';

/** What a client puts before the protocol's `/v1`. */
export const BASE_PATH = '/uhp';

export interface UhpRoute extends Omit<Route, 'path' | 'status' | 'streams' | 'errors'> {
  path: `${typeof BASE_PATH}/${string}`;
  status: 200;
  /** It can answer as server-sent events, each of which fits this. */
  events?: z.ZodType;
  /** The request headers that it reads, beyond `UHP-Version`. */
  headers?: z.ZodObject;
  /** Beyond those that any route can give. */
  refusals?: readonly UhpErrorCode[];
}

type Parsed<Of, Part extends string> = Of extends Record<Part, z.ZodType<infer Value>> ? Value : undefined;

/** A call whose version is agreed, and whose query and body are what the route's schemas make of them. */
export interface UhpCall<Of = UhpRoute> extends Call {
  version: string;
  query: Parsed<Of, 'query'>;
  body: Parsed<Of, 'body'>;
}

/**
 * Binds a row of a route table to its answer. A query or body that misses its schema is 400 `invalid_input`.
 *
 * @example
 * answer(SESSION_ROUTES.getSession, async ({ runtime, parameters: { id = '' } }) => ...)
 */
export function answer<Of extends UhpRoute>(
  route: Of,
  handle: (call: UhpCall<Of>) => Promise<unknown>,
): RouteHandler {
  return {
    route,
    async handle(call) {
      const version = negotiateVersion(call.request);
      const [query, body] = [parse(route.query, call.query), parse(route.body, call.body)];
      return handle({ ...call, version, query, body } as UhpCall<Of>);
    },
  };
}

function parse(schema: z.ZodType | undefined, value: unknown): unknown {
  return schema?.parse(validateRequest(schema, value));
}
