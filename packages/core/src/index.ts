export type {
  Command,
  CommandResult,
  Host,
  HostProcess,
  HostScope,
  ProcessExit,
  SessionHost,
} from './host.ts';
export type {
  ActionOptions,
  Answers,
  Approval,
  Probe,
  Provider,
  ProviderEvent,
  ProviderSettings,
  Session,
  SessionConfig,
  SessionContext,
  Turn,
  TurnResult,
} from './provider.ts';
export type { IdempotencyKey, Paged, ResumePoint, Store } from './store.ts';
