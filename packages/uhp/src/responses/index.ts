export { responseRoutes } from './handlers.ts';
export { statusOf } from './outcome.ts';
export { type Turn, TurnSchema } from './response-schemas.ts';
export { RESPONSE_ROUTES } from './routes.ts';
export { type BranchOrigin, branchOriginOf, readTurns } from './turns.ts';
