export type {
  Attachment,
  BegunExecution,
  Caller,
  EndedExecution,
  Files,
  Moving,
  ProfileAdditions,
  Profiles,
  Quotas,
} from './deployment.ts';
export type { Gateway, Meter, MeteredWork } from './gateway.ts';
export type {
  Command,
  CommandResult,
  Host,
  HostProcess,
  HostScope,
  ProcessExit,
  SessionHost,
} from './host.ts';
export { MAX_BODY_BYTES, type RuntimeLimits, RuntimeLimitsSchema } from './limits.ts';
export type { Logger } from './logger.ts';
export type { Commit, Observer } from './observer.ts';
export type {
  PackagedProgram,
  ProfileDraft,
  ProfileLibrary,
  SavedProfile,
} from './profile-library.ts';
export type {
  ActionOptions,
  Answers,
  Approval,
  McpServer,
  ModelApi,
  ModelEndpoint,
  Probe,
  Provider,
  ProviderEvent,
  ProviderSettings,
  Session,
  SessionConfig,
  SessionContext,
  Turn,
  TurnImage,
  TurnResult,
} from './provider.ts';
export { createRuntime, type Runtime, type RuntimeOptions, type RuntimeStatus } from './runtime.ts';
export { checkSkill, faultAmongPaths, skillDescriptionOf, skillNameOf } from './skills.ts';
export { createMemoryStore } from './store/memory-store.ts';
export type {
  AppendOptions,
  DocumentListener,
  DocumentPlace,
  Fence,
  IdempotencyKey,
  Paged,
  Store,
  StoredDocument,
  UnfinishedExecution,
} from './store/store.ts';
export type { UsageAmounts, UsageEntry, UsageSum, UsageSumQuery } from './store/usage.ts';
export type { Advert, Claim, Claims, Handover, Offer, WorkQueue } from './store/work-queue.ts';
export type { TenantRuntime } from './tenant-runtime.ts';
