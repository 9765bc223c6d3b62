import type { Route } from '../routes.ts';

export const OPERATIONS_ROUTES = {} as const satisfies Record<string, Route>;
