// For the other packages of Harness Runtime. Any release may change it.

export { canonicalJson, digest } from './canonical-json.ts';
export { copyJson } from './copy-json.ts';
export { type DiskRoom, diskFull, diskRoom } from './disk-room.ts';
export { hasCode, messageOf } from './errors.ts';
export { createFairQueue } from './fair-queue.ts';
export { FairScheduler, type QueueEntry } from './fair-scheduler.ts';
export { fillPage } from './fill-page.ts';
export { createMask, type Mask } from './mask.ts';
export { override } from './override.ts';
export { Subscriptions } from './subscriptions.ts';
export { clip, head, tail } from './text.ts';
export { startThread, ThreadPool } from './thread-pool.ts';
export { onAbort, retryWhileUnavailable, settledWithin, untilAborted } from './waiting.ts';
export { Watchdog } from './watchdog.ts';
