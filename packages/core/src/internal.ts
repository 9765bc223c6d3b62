// For the other packages of Harness Runtime. Any release may change it.

export { allowsEverything } from '@harness-runtime/policy/internal';
export { notFound, shuttingDown, toExecutionError } from './errors.ts';
export { eventAt } from './log/append-plan.ts';
export { isFreeText, withoutFreeText } from './log/free-text.ts';
export { executionsOf } from './log/lineage.ts';
export { LogReader } from './log/log-reader.ts';
export { hasSideEffects, Progress } from './log/progress.ts';
export {
  assertRewindable,
  assertSameRequest,
  conversationIsBusy,
  cursorAt,
  EVENT_PAGE_LENGTH,
  leaseLost,
  positionOf,
  tenantHasConversations,
  withChange,
} from './memory/store-support.ts';
export { DEFAULT_TENANT } from './ports/caller.ts';
export {
  CORE_COLLECTIONS,
  type Collection,
  type DocumentOf,
  type Documents,
  documentsOf,
  trusted,
} from './ports/collections.ts';
export type {
  Admission,
  Attachment,
  EndedExecution,
  FileRewind,
  Files,
  ProfileAdditions,
  Profiles,
  Quotas,
  StorageLimit,
} from './ports/deployment.ts';
export type { Cluster, Dispatcher, ExecutionKey } from './ports/dispatcher.ts';
export type { Environments, Preparation } from './ports/environments.ts';
export type { EndpointChoice, Gateway, Meter, MeteredWork, ModelWatch } from './ports/gateway.ts';
export type { NetworkSetting } from './ports/host.ts';
export type { Crash, Lease, Outcome, Parked } from './ports/lease.ts';
export { ERRORS_TO_CONSOLE } from './ports/logger.ts';
export type { Commit, ConversationChange, Observer } from './ports/observer.ts';
export type { Pace } from './ports/pace.ts';
export type { ProofContext } from './ports/provider.ts';
export {
  AUDIT,
  AUDIT_CHANGES,
  AUDIT_REASONS,
  ROW_BYTES,
  type StorageCounts,
  type StorageUse,
} from './ports/storage.ts';
export { type AllDocuments, SYSTEM_TENANT } from './ports/store.ts';
export { USAGE_AMOUNTS, usageAmounts } from './ports/usage.ts';
export { isReady, needOf, providerIdIn } from './providers/readiness.ts';
export { emulatedFor, hasNoAgent } from './providers/registry.ts';
export { guardsApplicationCall } from './requests/control.ts';
export type { ConversationEraser } from './requests/erase-conversations.ts';
// The declared type of the deployment's list of collections names it.
export type { Extensions } from './requests/extensions.ts';
export {
  DEFAULT_PAGE_SIZE,
  MAX_BODY_BYTES,
  MAX_JSON_VALUES,
  MAX_PAGE_SIZE,
  RuntimeLimitsSchema,
} from './requests/limits.ts';
export { assertQueueHasRoom, spareSlots } from './requests/queue-limits.ts';
export { saveResumeToken } from './run/resume-tokens.ts';
export { runExecution } from './run/run.ts';
export { type ActivityRank, cursorAtRank, rankOf, stampOf, timeOf } from './search/activity.ts';
export { pairsOf } from './search/pairs.ts';
export { wordsAskedBy, wordsOf } from './search/words.ts';
export type { Services } from './services.ts';
