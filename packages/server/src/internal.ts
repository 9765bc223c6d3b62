// For the other packages of Harness Runtime. Any release may change it.

export { isLoopbackHost } from './authenticate.ts';
export { type AdmittedBody, BodyRoom } from './fair-share/body-room.ts';
export { costOf, costOfPassing, costOfText, MAX_SHORT_STEP_MS } from './fair-share/cost.ts';
export { jsonParts, writeJson } from './fair-share/json-steps.ts';
export { LoopShare, type TenantShare } from './fair-share/loop-share.ts';
export { metered } from './fair-share/metered-store.ts';
export { scope, sharesOf } from './fair-share/scope.ts';
export { framesOf } from './frames.ts';
export { limitPipelining } from './pipelining.ts';
export { discardUnreadBodies } from './unread-bodies.ts';
