import type { Route } from '../routes.ts';

export const ENDPOINT_ROUTES = {} as const satisfies Record<string, Route>;
