import type { RouteHandler } from '@harness-runtime/server';
import type { UhpContext } from '../context.ts';
import type { HarnessDirectory } from '../harness-directory.ts';
import type { UhpRoute } from '../route.ts';

export const RESPONSE_ROUTES = {} as const satisfies Record<string, UhpRoute>;

export function responseRoutes(_context: UhpContext, _harnesses: HarnessDirectory): RouteHandler[] {
  return [];
}
