import type { z } from 'zod';
import { RespondToActionRequestSchema } from './action.ts';
import {
  ConversationSchema,
  CreateConversationRequestSchema,
  ForkConversationRequestSchema,
  RewindConversationRequestSchema,
  UpdateConversationRequestSchema,
} from './conversation.ts';
import type { RequestErrorCode } from './errors.ts';
import {
  CancelExecutionRequestSchema,
  ExecutionSchema,
  StartExecutionRequestSchema,
  SteerExecutionRequestSchema,
} from './execution.ts';
import { CapabilitiesSchema, HealthSchema, ProviderStatusSchema, RuntimeInfoSchema } from './manifest.ts';
import {
  ActionPageSchema,
  ActionQuerySchema,
  ArtifactPageSchema,
  ConversationEventPageSchema,
  ConversationEventQuerySchema,
  ConversationPageSchema,
  ConversationQuerySchema,
  EventPageSchema,
  EventQuerySchema,
  ExecutionPageSchema,
  ExecutionQuerySchema,
  PageQuerySchema,
} from './pages.ts';
import { RuleListSchema } from './rules.ts';

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** In OpenAPI form: `{name}` is a parameter, and a trailing `:verb` is literal. `{path}` takes all the rest. */
  path: string;
  tag: string;
  summary: string;
  description: string;
  /** Served without credentials. */
  public?: true;
  /** Served only to an admin. */
  admin?: true;
  /** It stops or answers an agent, which a caller must be able to do however hard its other code polls. */
  neverLimited?: true;
  /** Served only by a server that lists this in `features`. */
  feature?: string;
  query?: z.ZodObject;
  /** An absent body reads as `{}`, so the body is optional wherever `{}` fits. */
  body?: z.ZodType;
  /** Its body is multipart, with one part named `file`. */
  upload?: true;
  /** Its reply is bytes. With `ranges`, it also answers a `Range` header with 206 or 416. */
  download?: { mediaType: string; ranges?: true };
  status: 200 | 201 | 202 | 204;
  reply?: z.ZodType;
  /** Its reply has an `ETag`, and a write honours `If-Match` and `If-None-Match`. */
  versioned?: true;
  /** It may be silent for minutes, and a repeat does no harm. */
  patient?: true;
  /** Also answers as server-sent events. */
  streams?: true;
  /** Also answers as CSV, when the query has `format=csv`. */
  csv?: true;
  /** Beyond those that any route can give. */
  errors?: readonly RequestErrorCode[];
}

/** The portable routes by operation id. The server, the SDK and the OpenAPI document derive from this. */
export const ROUTES = {
  getHealth: {
    method: 'GET',
    path: '/healthz',
    tag: 'Runtime',
    summary: 'Check that the server is up',
    description: 'Needs no credentials, and says nothing about providers.',
    public: true,
    status: 200,
    reply: HealthSchema,
  },
  getRuntime: {
    method: 'GET',
    path: '/v1/runtime',
    tag: 'Runtime',
    summary: 'Describe the server',
    description: 'Gives the protocol version, the providers, the optional features and the limits.',
    status: 200,
    reply: RuntimeInfoSchema,
  },
  getCapabilities: {
    method: 'GET',
    path: '/v1/runtime/capabilities',
    tag: 'Runtime',
    summary: 'List the manifests',
    description: 'Gives the manifest of every provider, whether or not its harness is installed.',
    status: 200,
    reply: CapabilitiesSchema,
  },
  getProvider: {
    method: 'GET',
    path: '/v1/providers/{id}',
    tag: 'Runtime',
    summary: 'Check a provider',
    description: 'Gives its manifest, whether its harness is installed and has credentials, and its models.',
    status: 200,
    reply: ProviderStatusSchema,
    errors: ['PROVIDER_NOT_FOUND'],
  },
  createConversation: {
    method: 'POST',
    path: '/v1/conversations',
    tag: 'Conversations',
    summary: 'Create a conversation',
    description: 'Starts no harness. An equal repeat of an `idempotencyKey` gives the original.',
    body: CreateConversationRequestSchema,
    status: 201,
    reply: ConversationSchema,
    errors: ['NOT_FOUND', 'IDEMPOTENCY_CONFLICT', 'STORAGE_EXHAUSTED', 'CAPABILITY_UNSUPPORTED'],
  },
  listConversations: {
    method: 'GET',
    path: '/v1/conversations',
    tag: 'Conversations',
    summary: 'List conversations',
    description:
      "Gives the caller's conversations, newest first or by last activity. The filters must all hold.",
    query: ConversationQuerySchema,
    status: 200,
    reply: ConversationPageSchema,
    errors: ['CAPABILITY_UNSUPPORTED'],
  },
  getConversation: {
    method: 'GET',
    path: '/v1/conversations/{id}',
    tag: 'Conversations',
    summary: 'Get a conversation',
    description: 'Its executions are listed by `GET /v1/executions?conversationId=`.',
    status: 200,
    reply: ConversationSchema,
    errors: ['NOT_FOUND'],
  },
  updateConversation: {
    method: 'PATCH',
    path: '/v1/conversations/{id}',
    tag: 'Conversations',
    summary: 'Change the title or the metadata',
    description: 'A server without the feature `search` answers 404.',
    feature: 'search',
    body: UpdateConversationRequestSchema,
    status: 200,
    reply: ConversationSchema,
    errors: ['NOT_FOUND', 'STORAGE_EXHAUSTED'],
  },
  deleteConversation: {
    method: 'DELETE',
    path: '/v1/conversations/{id}',
    tag: 'Conversations',
    summary: 'Delete a conversation',
    description:
      'Cancels its live executions and waits for them to stop. Then deletes it with its executions, events, actions, artifacts and idempotency keys.',
    status: 204,
    errors: ['NOT_FOUND'],
  },
  forkConversation: {
    method: 'POST',
    path: '/v1/conversations/{id}:fork',
    tag: 'Conversations',
    summary: 'Fork a conversation',
    description:
      'Copies it as it stood after a finished execution. A server without the feature `fork` answers 404.',
    feature: 'fork',
    body: ForkConversationRequestSchema,
    status: 201,
    reply: ConversationSchema,
    errors: ['NOT_FOUND', 'IDEMPOTENCY_CONFLICT', 'INVALID_STATE', 'STORAGE_EXHAUSTED'],
  },
  rewindConversation: {
    method: 'POST',
    path: '/v1/conversations/{id}:rewind',
    tag: 'Conversations',
    summary: 'Rewind a conversation',
    description:
      "Puts the files, the git state and the agent's memory back to where an execution left them. Later executions stay readable, with `rewoundAt`. It is refused while an execution is live. A server without the feature `rewind` answers 404.",
    feature: 'rewind',
    body: RewindConversationRequestSchema,
    status: 200,
    reply: ConversationSchema,
    errors: ['NOT_FOUND', 'INVALID_STATE', 'STORAGE_EXHAUSTED'],
  },
  listRules: {
    method: 'GET',
    path: '/v1/conversations/{id}/rules',
    tag: 'Actions',
    summary: 'List the remembered rules',
    description:
      'Gives what answers have allowed with `remember`. A server without the feature `rules` answers 404.',
    feature: 'rules',
    status: 200,
    reply: RuleListSchema,
    errors: ['NOT_FOUND'],
  },
  deleteRule: {
    neverLimited: true,
    method: 'DELETE',
    path: '/v1/conversations/{id}/rules/{ruleId}',
    tag: 'Actions',
    summary: 'Revoke a remembered rule',
    description: 'The next call is judged without it, in a running execution too.',
    feature: 'rules',
    status: 204,
    errors: ['NOT_FOUND'],
  },
  startExecution: {
    method: 'POST',
    path: '/v1/executions',
    tag: 'Executions',
    summary: 'Start an execution',
    description:
      'Checks the request against the provider and queues it behind the earlier executions of its conversation. An equal repeat of an `idempotencyKey` gives the original, as it stands now.',
    body: StartExecutionRequestSchema,
    status: 202,
    reply: ExecutionSchema,
    errors: [
      'NOT_FOUND',
      'PROVIDER_NOT_FOUND',
      'IDEMPOTENCY_CONFLICT',
      'STORAGE_EXHAUSTED',
      'CAPABILITY_UNSUPPORTED',
      'BUDGET_EXHAUSTED',
      'PROVIDER_UNAVAILABLE',
    ],
  },
  listExecutions: {
    method: 'GET',
    path: '/v1/executions',
    tag: 'Executions',
    summary: 'List executions',
    description:
      "Gives the caller's executions, newest first. A filter that matches none gives an empty page. A credential for one conversation gets 404 if it names another.",
    query: ExecutionQuerySchema,
    status: 200,
    reply: ExecutionPageSchema,
    errors: ['NOT_FOUND', 'CAPABILITY_UNSUPPORTED'],
  },
  getExecution: {
    method: 'GET',
    path: '/v1/executions/{id}',
    tag: 'Executions',
    summary: 'Get an execution',
    description: 'Gives the fold of its events up to `lastSequence`.',
    status: 200,
    reply: ExecutionSchema,
    errors: ['NOT_FOUND'],
  },
  cancelExecution: {
    neverLimited: true,
    method: 'POST',
    path: '/v1/executions/{id}:cancel',
    tag: 'Executions',
    summary: 'Cancel an execution',
    description:
      'Answers once the cancel is recorded; the work has stopped when the state is `cancelled`. A repeat, or a cancel of a finished execution, changes nothing.',
    body: CancelExecutionRequestSchema,
    status: 200,
    reply: ExecutionSchema,
    errors: ['NOT_FOUND'],
  },
  steerExecution: {
    method: 'POST',
    path: '/v1/executions/{id}:steer',
    tag: 'Executions',
    summary: 'Add input to an execution',
    description:
      'Answers once the input is recorded. The execution never succeeds before the agent has it. It is 409 once the execution has ended or is being cancelled, but for an equal repeat of an `idempotencyKey`.',
    body: SteerExecutionRequestSchema,
    status: 200,
    reply: ExecutionSchema,
    errors: [
      'NOT_FOUND',
      'INVALID_STATE',
      'IDEMPOTENCY_CONFLICT',
      'CAPABILITY_UNSUPPORTED',
      'STORAGE_EXHAUSTED',
    ],
  },
  listEvents: {
    method: 'GET',
    path: '/v1/executions/{id}/events',
    tag: 'Events',
    summary: 'Read or follow the events',
    description:
      'Gives one page, oldest first. With `Accept: text/event-stream` it sends every event after the cursor, follows live, and ends after the terminal event; `limit` does not apply to a stream.',
    query: EventQuerySchema,
    status: 200,
    reply: EventPageSchema,
    streams: true,
    errors: ['NOT_FOUND'],
  },
  listConversationEvents: {
    method: 'GET',
    path: '/v1/conversations/{id}/events',
    tag: 'Events',
    summary: 'Read or follow the events of a conversation',
    description:
      'Gives the logs of its executions one after the other, oldest first. With `Accept: text/event-stream` it stays open for later executions, and resumes from `Last-Event-ID`. A server without the feature `conversationEvents` answers 404.',
    feature: 'conversationEvents',
    query: ConversationEventQuerySchema,
    status: 200,
    reply: ConversationEventPageSchema,
    streams: true,
    errors: ['NOT_FOUND'],
  },
  listArtifacts: {
    method: 'GET',
    path: '/v1/executions/{id}/artifacts',
    tag: 'Artifacts',
    summary: 'List artifacts',
    description: 'Gives the artifacts of an execution, newest first.',
    query: PageQuerySchema,
    status: 200,
    reply: ArtifactPageSchema,
    errors: ['NOT_FOUND'],
  },
  listActions: {
    method: 'GET',
    path: '/v1/actions',
    tag: 'Actions',
    summary: 'List actions',
    description:
      "Gives the caller's actions, newest first. With `state=pending` it is an inbox. A credential for one conversation gets 404 if it names an execution of another.",
    query: ActionQuerySchema,
    status: 200,
    reply: ActionPageSchema,
    errors: ['NOT_FOUND'],
  },
  respondToAction: {
    neverLimited: true,
    method: 'POST',
    path: '/v1/executions/{id}/actions/{actionId}:respond',
    tag: 'Actions',
    summary: 'Answer an action',
    description: 'An action takes one answer. An equal repeat is 200, and a different one is 409.',
    body: RespondToActionRequestSchema,
    status: 200,
    reply: ExecutionSchema,
    errors: ['NOT_FOUND', 'ACTION_NOT_FOUND', 'ACTION_ALREADY_RESOLVED', 'CAPABILITY_UNSUPPORTED'],
  },
} as const satisfies Record<string, Route>;

export type OperationId = keyof typeof ROUTES;

/** Every code that a route can answer with. */
export function errorsOf(route: Route): RequestErrorCode[] {
  const codes: RequestErrorCode[] = ['VALIDATION_ERROR', 'FORBIDDEN', 'RATE_LIMITED', 'INTERNAL_ERROR'];
  if (!route.public) codes.push('UNAUTHENTICATED', 'STORE_UNAVAILABLE');
  if (route.body) codes.push('PAYLOAD_TOO_LARGE');
  if (route.versioned && ['PUT', 'DELETE'].includes(route.method)) codes.push('PRECONDITION_FAILED');
  return [...codes, ...(route.errors ?? [])];
}
