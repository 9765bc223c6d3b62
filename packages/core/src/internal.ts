// For the other packages of Harness Runtime. Any release may change it.

export { DEFAULT_TENANT } from './caller.ts';
export { canonicalJson } from './canonical-json.ts';
export { copyJson } from './copy-json.ts';
export type {
  Admission,
  Attachment,
  EndedExecution,
  Files,
  ProfileAdditions,
  Profiles,
  Quotas,
  StorageLimit,
} from './deployment.ts';
export { type DiskRoom, diskFull, diskRoom } from './disk-room.ts';
export { notFound } from './errors.ts';
export type { CallEnding, CallOutline, Gateway, Meter, MeteredWork } from './gateway.ts';
export {
  DEFAULT_PAGE_SIZE,
  MAX_BODY_BYTES,
  MAX_JSON_VALUES,
  MAX_PAGE_SIZE,
  RuntimeLimitsSchema,
} from './limits.ts';
export { ERRORS_TO_CONSOLE } from './logger.ts';
export { type FaultKind, faultError, type ModelFault } from './model-faults.ts';
export type { Commit, Observer } from './observer.ts';
export { checkOutputSchema } from './output-schema/check.ts';
export { override } from './override.ts';
export type { Pace } from './pace.ts';
export { matchesGlob } from './policy/glob.ts';
export { importHistory } from './prompt/transcript.ts';
export type { ProofContext } from './provider.ts';
export { hasNoAgent } from './provider-registry.ts';
export { eventAt } from './store/append-plan.ts';
export { fillPage } from './store/fill-page.ts';
export { isFreeText, withoutFreeText } from './store/free-text.ts';
export { AUDIT, AUDIT_REASONS, ROW_BYTES, type StorageCounts, type StorageUse } from './store/storage.ts';
export { SYSTEM_TENANT } from './store/store.ts';
export {
  assertSameRequest,
  conversationIsBusy,
  cursorAt,
  EVENT_PAGE_LENGTH,
  leaseLost,
  positionOf,
  Subscriptions,
} from './store/store-support.ts';
export { USAGE_AMOUNTS, usageAmounts } from './store/usage.ts';
export type { Advert, Claim, Handover, Offer, UnmetDemand, WorkQueue } from './store/work-queue.ts';
export { clip } from './text.ts';
export { createFairQueue } from './threads/fair-queue.ts';
export { parseFrontMatterAhead } from './threads/front-matter.ts';
export { ThreadPool } from './threads/thread-pool.ts';
export { settledWithin } from './waiting.ts';
