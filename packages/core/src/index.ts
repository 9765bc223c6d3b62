export type { Caller } from './caller.ts';
export type {
  Command,
  CommandResult,
  Host,
  HostLimits,
  HostProcess,
  HostScope,
  ProcessExit,
  SessionHost,
} from './host.ts';
export type { RuntimeLimits } from './limits.ts';
export type { Logger } from './logger.ts';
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
export { createRuntime, type Runtime, type RuntimeOptions } from './runtime.ts';
export type { RuntimeStatus } from './status.ts';
export { planAppend, planCreation, resolveAction } from './store/append-plan.ts';
export { createMemoryStore } from './store/memory-store.ts';
export type {
  Appended,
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
export type { UsageAmounts, UsageEntry, UsageField, UsageSum, UsageSumQuery } from './store/usage.ts';
export type { TenantRuntime } from './tenant-runtime.ts';
