import type { Store } from '@harness-runtime/core';
import { guardsApplicationCall, notFound } from '@harness-runtime/core/internal';
import {
  type Execution,
  type OperationId,
  ProtocolError,
  ROUTES,
  type Route,
  type StartExecutionRequest,
  validateRequest,
} from '@harness-runtime/protocol';
import {
  DEPLOYMENT_ROUTES,
  type DeploymentOperationId,
  type TokenScope,
} from '@harness-runtime/protocol/deployment';
import type { Call } from '@harness-runtime/server';
import { digestOf } from './secrets.ts';
import type { Grant } from './tokens.ts';

/** Gives the call as it may be answered within the token's conversation, or throws. */
type Confine = (call: Call, grant: Grant, store: Store) => Call | Promise<Call>;

/** All that a browser token can do. An operation that is not here is refused. */
const RULES: Partial<Record<OperationId | DeploymentOperationId, [TokenScope, Confine]>> = {
  getConversation: ['read', byConversation],
  listConversationEvents: ['read', byConversation],
  listRules: ['read', byConversation],
  listWorkspace: ['read', byConversation],
  downloadWorkspaceFile: ['read', byConversation],
  downloadConversationPatch: ['read', byConversation],
  downloadArchive: ['read', byConversation],
  listExecutions: ['read', byConversationFilter],
  getExecution: ['read', byExecution],
  listEvents: ['read', byExecution],
  listArtifacts: ['read', byExecution],
  downloadArtifact: ['read', byExecution],
  downloadPatch: ['read', byExecution],
  listActions: ['read', byExecutionFilter],
  respondToAction: ['answer', byResponse],
  startExecution: ['send', byStartRequest],
  steerExecution: ['send', bySteerRequest],
  cancelExecution: ['send', byExecution],
};

const USE_A_KEY = 'Do that from your server, with a key';
const ALL_ROUTES: Record<string, Route> = { ...ROUTES, ...DEPLOYMENT_ROUTES };
const RULE_OF_ROUTE = new Map(Object.entries(RULES).map(([name, rule]) => [ALL_ROUTES[name], rule]));

/** Throws FORBIDDEN unless the token's scopes cover the route. */
export function confinementFor(route: Route, { scopes }: Grant): Confine {
  const rule = RULE_OF_ROUTE.get(route);
  if (!rule)
    throw forbidden(`cannot call ${route.method} ${route.path}. Call it from your server, with a key`);
  const [scope, confine] = rule;
  const enough: TokenScope[] = scope === 'answer' ? ['respond', 'answer'] : [scope];
  if (!enough.some((each) => scopes.includes(each)))
    throw forbidden(`needs the scope ${enough.join(' or ')} for ${route.method} ${route.path}`);
  return confine;
}

function byConversation(call: Call, grant: Grant): Call {
  assertOwnConversation(call.parameters.id ?? '', grant);
  return call;
}

async function byExecution(call: Call, grant: Grant): Promise<Call> {
  await ownExecution(call, call.parameters.id ?? '', grant);
  return call;
}

function byConversationFilter(call: Call, grant: Grant): Call {
  const query = validateRequest(ROUTES.listExecutions.query, call.query);
  const { conversationId = grant.conversationId } = query;
  assertOwnConversation(conversationId, grant);
  return { ...call, query: { ...query, conversationId } };
}

async function byExecutionFilter(call: Call, grant: Grant): Promise<Call> {
  const { executionId } = validateRequest(ROUTES.listActions.query, call.query);
  if (executionId === undefined)
    throw forbidden('lists the actions of one execution at a time. Give executionId');
  await ownExecution(call, executionId, grant);
  return call;
}

/** The page says yes or no to what the agent asked. The application alone speaks for its own tools. */
async function byResponse(call: Call, grant: Grant, store: Store): Promise<Call> {
  const { id = '', actionId = '' } = call.parameters;
  const execution = await ownExecution(call, id, grant);
  const { approved, remember, input } = validateRequest(ROUTES.respondToAction.body, call.body);
  const action = await store.getAction(grant.tenant, actionId);
  // The core refuses an action that the execution does not have.
  if (action?.executionId !== id || action.kind === 'input') return call;
  if (action.kind === 'tool') throw forbidden(`cannot give the result of a tool. ${USE_A_KEY}`);
  if (approved && guardsApplicationCall(action, execution))
    throw forbidden(`cannot approve a call of the application's tool. ${USE_A_KEY}`);
  if (!grant.scopes.includes('respond')) throw forbidden('needs the scope respond for an approval');
  if (remember?.length) throw forbidden(`cannot set remember, since a rule would outlast it. ${USE_A_KEY}`);
  if (input !== undefined) throw forbidden(`cannot change the input of a call. ${USE_A_KEY}`);
  return call;
}

async function bySteerRequest(call: Call, grant: Grant): Promise<Call> {
  const { effectiveConfig } = await ownExecution(call, call.parameters.id ?? '', grant);
  // A steer is a task too, and would otherwise run with whatever the execution was allowed.
  if (grant.profileId && effectiveConfig.profileId !== grant.profileId)
    throw forbidden(
      `that was made for the profile ${grant.profileId} can steer executions of that profile alone`,
    );
  const { input, idempotencyKey } = validateRequest(ROUTES.steerExecution.body, call.body);
  return { ...call, body: { input, idempotencyKey: keptApart(idempotencyKey, grant) } };
}

/** The page gives the task. How it runs, and whom it is billed to, is for the token's maker to say. */
function byStartRequest(call: Call, grant: Grant): Call {
  const request = validateRequest(ROUTES.startExecution.body, withPinnedProfile(call.body, grant));
  const { conversationId, providerId, profileId, input, requiredCapabilities, idempotencyKey } = request;
  assertOwnConversation(conversationId, grant);
  if (profileId !== grant.profileId) {
    throw forbidden(
      grant.profileId
        ? `that was made for the profile ${grant.profileId} can start executions with that profile alone`
        : 'cannot choose a profile. Give profileId when you make the token',
    );
  }
  for (const field of ['config', 'metadata'] as const) {
    if (Object.keys(request[field] ?? {}).length > 0) throw forbidden(`cannot set ${field}. Leave it out`);
  }
  if (typeof input !== 'string' && input.some((part) => 'fileId' in part))
    throw forbidden(
      'cannot name an upload, which belongs to the whole tenant. Send the file inline, as data',
    );

  const body: StartExecutionRequest = {
    conversationId,
    providerId,
    profileId,
    input,
    requiredCapabilities,
    idempotencyKey: keptApart(idempotencyKey, grant),
  };
  return { ...call, body };
}

/** A page could otherwise probe the idempotency keys of the tenant's servers, or use them up. */
function keptApart(key: string | undefined, { conversationId }: Grant): string | undefined {
  return key && digestOf(`browser ${conversationId} ${key}`);
}

function withPinnedProfile(body: unknown, { profileId }: Grant): unknown {
  const isObject = typeof body === 'object' && body !== null && !Array.isArray(body);
  return profileId && isObject && !('providerId' in body) ? { profileId, ...body } : body;
}

function assertOwnConversation(id: string, grant: Grant): void {
  if (id !== grant.conversationId) throw notFound('conversation', id);
}

async function ownExecution({ runtime }: Call, id: string, grant: Grant): Promise<Execution> {
  const execution = await runtime.getExecution(id);
  if (execution.conversationId !== grant.conversationId) throw notFound('execution', id);
  return execution;
}

function forbidden(why: string): ProtocolError {
  return new ProtocolError('FORBIDDEN', `A browser token ${why}.`);
}
