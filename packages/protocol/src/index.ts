export {
  type Action,
  type ActionResponse,
  ActionSchema,
  type ActionState,
  type ApprovalAction,
  type InputAction,
  type Question,
  type ToolAction,
} from './action.ts';
export type { ConversationStreamOptions, RuntimeApi, StreamOptions } from './api.ts';
export { type Artifact, ArtifactSchema } from './artifact.ts';
export {
  IdSchema,
  type Json,
  type JsonObject,
  JsonObjectSchema,
  PROTOCOL_VERSION,
} from './common.ts';
export {
  type Check,
  type Config,
  ConfigSchema,
  type Decision,
  type EffectiveConfig,
  type Effort,
  type Policy,
  type Tool,
} from './config.ts';
export {
  type Conversation,
  ConversationSchema,
  type CreateConversationRequest,
  type ForkConversationRequest,
  type RewindConversationRequest,
  type UpdateConversationRequest,
  type Workspace,
} from './conversation.ts';
export {
  type ErrorCode,
  EXECUTION_ERRORS,
  type ExecutionError,
  type ExecutionErrorCode,
  type Problem,
  ProblemSchema,
  ProtocolError,
  REQUEST_ERRORS,
  type RequestErrorCode,
} from './errors.ts';
export {
  EVENT_TYPES,
  type EventData,
  type EventDraft,
  EventSchema,
  type EventType,
  type ExecutionEvent,
  isKnownEvent,
  type UnknownEvent,
} from './events.ts';
export {
  type CancelExecutionRequest,
  type Execution,
  ExecutionSchema,
  type ExecutionState,
  type Input,
  type StartExecutionRequest,
  type SteerExecutionRequest,
  type Submission,
  type Usage,
} from './execution.ts';
export type { Skill, SkillFile } from './extensions.ts';
export { applyEvent, foldEvents } from './fold.ts';
export {
  CAPABILITIES,
  type Capabilities,
  type Capability,
  type CapabilityLevel,
  type Manifest,
  ManifestSchema,
  type Model,
  type ProviderStatus,
  type Readiness,
  type RuntimeInfo,
  supports,
} from './manifest.ts';
export { MockOptionsSchema, type MockStep } from './mock-script.ts';
export type {
  ActionPage,
  ActionQuery,
  ArtifactPage,
  ConversationEventPage,
  ConversationEventQuery,
  ConversationPage,
  ConversationQuery,
  EventPage,
  EventQuery,
  ExecutionPage,
  ExecutionQuery,
  PageQuery,
} from './pages.ts';
export { cursorOf } from './pages.ts';
export { type OperationId, ROUTES, type Route } from './routes.ts';
export type { RememberedRule, Rule, RuleList } from './rules.ts';
export { isTerminalEvent, isTerminalState, TRANSITIONS } from './state-machine.ts';
export { type ToolCall, type ToolKind, ToolKindSchema } from './tool-call.ts';
export { validateRequest } from './validate.ts';
