export { planAppend, planCreation, resolveAction } from './log/append-plan.ts';
export { createMemoryStore } from './memory/memory-store.ts';
export type { Caller } from './ports/caller.ts';
export type { RuntimeStatus } from './ports/dispatcher.ts';
export type {
  Command,
  CommandResult,
  Host,
  HostLimits,
  HostProcess,
  HostScope,
  ProcessExit,
  ServedTools,
  SessionHost,
} from './ports/host.ts';
export type { Logger } from './ports/logger.ts';
export type {
  ActionOptions,
  Answers,
  Approval,
  ApprovalOptions,
  McpServer,
  ModelApi,
  ModelEndpoint,
  ModelLimits,
  Probe,
  Provider,
  ProviderEvent,
  ProviderSettings,
  Session,
  SessionConfig,
  SessionContext,
  Steer,
  ToolOutcome,
  Turn,
  TurnImage,
  TurnResult,
} from './ports/provider.ts';
export type {
  Appended,
  AppendOptions,
  DocumentChange,
  DocumentKey,
  DocumentListener,
  IdempotencyKey,
  Paged,
  Rewind,
  SharedDocuments,
  Store,
  StoredDocument,
  UnfinishedExecution,
  WriteOptions,
} from './ports/store.ts';
export type { UsageAmounts, UsageEntry, UsageField, UsageSum, UsageSumQuery } from './ports/usage.ts';
export type { RuntimeLimits } from './requests/limits.ts';
export type { TenantRuntime } from './requests/tenant-runtime.ts';
export { createRuntime, type Runtime, type RuntimeOptions } from './runtime.ts';
