export type { Attachment, BegunExecution, Caller, EndedExecution, Files, Profiles } from './deployment.ts';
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
export type {
  ActionOptions,
  Answers,
  Approval,
  McpServer,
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
export { checkSkill, skillNameOf } from './skills.ts';
export { createMemoryStore } from './store/memory-store.ts';
export type { DocumentPlace, IdempotencyKey, Paged, Store, UnfinishedExecution } from './store/store.ts';
export type { TenantRuntime } from './tenant-runtime.ts';
