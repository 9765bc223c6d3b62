export { type ExecutionSummary, executionsOf } from './executions.ts';
export { responseRoutes } from './handlers.ts';
export { secondsOf, statusOf } from './outcome.ts';
export { isDeleted, type Scope } from './reader.ts';
export { type Turn, TurnSchema } from './response-schemas.ts';
export { RESPONSE_ROUTES } from './routes.ts';
export { type BranchOrigin, branchOriginOf, readTurns } from './turns.ts';
