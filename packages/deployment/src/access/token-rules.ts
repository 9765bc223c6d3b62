import { notFound } from '@harness-runtime/core/internal';
import {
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
type Confine = (call: Call, grant: Grant) => Call | Promise<Call>;

/** All that a browser token can do. An operation that is not here is refused. */
const RULES: Partial<Record<OperationId | DeploymentOperationId, [TokenScope, Confine]>> = {
  getConversation: ['read', byConversation],
  listWorkspace: ['read', byConversation],
  downloadWorkspaceFile: ['read', byConversation],
  downloadArchive: ['read', byConversation],
  listExecutions: ['read', byConversationFilter],
  getExecution: ['read', byExecution],
  listEvents: ['read', byExecution],
  listArtifacts: ['read', byExecution],
  downloadArtifact: ['read', byExecution],
  downloadPatch: ['read', byExecution],
  listActions: ['read', byExecutionFilter],
  respondToAction: ['respond', byExecution],
  startExecution: ['send', byStartRequest],
  cancelExecution: ['send', byExecution],
};

const ALL_ROUTES: Record<string, Route> = { ...ROUTES, ...DEPLOYMENT_ROUTES };
const RULE_OF_ROUTE = new Map(Object.entries(RULES).map(([name, rule]) => [ALL_ROUTES[name], rule]));

/** Throws FORBIDDEN unless the token's scopes cover the route. */
export function confinementFor(route: Route, { scopes }: Grant): Confine {
  const rule = RULE_OF_ROUTE.get(route);
  if (!rule)
    throw forbidden(`cannot call ${route.method} ${route.path}. Call it from your server, with a key`);
  const [scope, confine] = rule;
  if (!scopes.includes(scope)) throw forbidden(`needs the scope ${scope} for ${route.method} ${route.path}`);
  return confine;
}

function byConversation(call: Call, grant: Grant): Call {
  assertOwnConversation(call.parameters.id ?? '', grant);
  return call;
}

async function byExecution(call: Call, grant: Grant): Promise<Call> {
  await assertOwnExecution(call, call.parameters.id ?? '', grant);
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
  await assertOwnExecution(call, executionId, grant);
  return call;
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
    // A tenant's keys are shared by all its conversations, so a page could otherwise probe them or use them up.
    idempotencyKey: idempotencyKey && digestOf(`browser ${conversationId} ${idempotencyKey}`),
  };
  return { ...call, body };
}

function withPinnedProfile(body: unknown, { profileId }: Grant): unknown {
  const isObject = typeof body === 'object' && body !== null && !Array.isArray(body);
  return profileId && isObject && !('providerId' in body) ? { profileId, ...body } : body;
}

function assertOwnConversation(id: string, grant: Grant): void {
  if (id !== grant.conversationId) throw notFound('conversation', id);
}

async function assertOwnExecution({ runtime }: Call, id: string, grant: Grant): Promise<void> {
  if ((await runtime.getExecution(id)).conversationId !== grant.conversationId)
    throw notFound('execution', id);
}

function forbidden(why: string): ProtocolError {
  return new ProtocolError('FORBIDDEN', `A browser token ${why}.`);
}
