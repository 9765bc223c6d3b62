import type { Route } from '../routes.ts';

export const ACCESS_ROUTES = {} as const satisfies Record<string, Route>;
