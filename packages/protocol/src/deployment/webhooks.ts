import type { Route } from '../routes.ts';

export const WEBHOOK_ROUTES = {} as const satisfies Record<string, Route>;
