export {
  type Action,
  type ActionResponse,
  type ApprovalAction,
  type Artifact,
  applyEvent,
  type Check,
  type Config,
  type Conversation,
  cursorOf,
  type Execution,
  type ExecutionEvent,
  foldEvents,
  type InputAction,
  isTerminalState,
  type Json,
  type Policy,
  ProtocolError,
  type RuntimeApi,
  type Skill,
  type ToolAction,
  type Workspace,
} from '@harness-runtime/protocol';
export type {
  Environment,
  FetchResult,
  Profile,
  PushRequest,
  PushResult,
  SaveEnvironmentRequest,
  SaveProfileRequest,
  UploadedFile,
} from '@harness-runtime/protocol/deployment';
export { type Client, createClient } from './client.ts';
export { ClientError } from './client-error.ts';
export type { Candidate, CompareOptions, ComparisonRow } from './compare.ts';
export type { DownloadOptions } from './deployment.ts';
export type { ConditionalOptions } from './derived-methods.ts';
export type { PortConnection } from './port-connection.ts';
export type { ApprovalDecision, Run, RunOptions } from './run.ts';
export type { ServeToolsOptions } from './serve-tools.ts';
export {
  defineTools,
  describeTools,
  type ToolContext,
  type ToolDeclaration,
  type ToolDefinition,
  type Tools,
} from './tools.ts';
export type { ClientOptions, RequestOptions } from './transport.ts';
