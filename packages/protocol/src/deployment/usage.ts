import type { Route } from '../routes.ts';

export const USAGE_ROUTES = {} as const satisfies Record<string, Route>;
