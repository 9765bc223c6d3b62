import {
  type Conversation,
  type CreateConversationRequest,
  type Execution,
  type ForkConversationRequest,
  isTerminalState,
  ProtocolError,
  type UpdateConversationRequest,
} from '@harness-runtime/protocol';
import { hasCode } from '@harness-runtime/util/internal';
import { notFound } from '../errors.ts';
import { newId } from '../log/ids.ts';
import { requireConversation, requireExecution } from '../log/records.ts';
import type { Caller } from '../ports/caller.ts';
import { CORE_COLLECTIONS, documentsOf } from '../ports/collections.ts';
import type { Files } from '../ports/deployment.ts';
import type { IdempotencyKey, Store } from '../ports/store.ts';
import { finishedTurns, transcriptOf } from '../prompt/transcript.ts';
import type { Services } from '../services.ts';
import { missingFeature } from './features.ts';
import { keyOf } from './idempotency.ts';
import { unsupportedSetting } from './preflight.ts';
import { markForRemoval, removeBytes, unmark } from './remove-bytes.ts';

/** By tenant and idempotency key, the workspaces that are being made. */
const underWay = new WeakMap<Files, Map<string, Promise<unknown>>>();

/** A client may lose its connection during a long clone. Its repeat waits for that clone, and begins no second one. */
export async function createConversation(
  services: Services,
  caller: Caller,
  request: CreateConversationRequest,
): Promise<Conversation> {
  const { files } = services;
  if (!files || !request.workspace || request.idempotencyKey === undefined)
    return create(services, caller, request);
  const all = underWay.get(files) ?? new Map<string, Promise<unknown>>();
  const key = JSON.stringify([caller.tenant, request.idempotencyKey]);
  const creating = Promise.allSettled([all.get(key)]).then(() => create(services, caller, request));
  underWay.set(files, all.set(key, creating));
  return creating.finally(() => all.get(key) === creating && all.delete(key));
}

async function create(
  services: Services,
  caller: Caller,
  request: CreateConversationRequest,
): Promise<Conversation> {
  const { tenant } = caller;
  const { store, files } = services;
  const { workspace, title, environmentId, metadata = {} } = request;
  if (environmentId !== undefined && !services.environments) throw unsupportedSetting('environmentId');
  if (title !== undefined && !store.updateConversation) throw unsupportedSetting('title');
  const key = await keyOf(withoutCredentials(request), services.pace);
  const conversation = {
    id: newId('conv'),
    ...(title && { title }),
    metadata,
    ...(environmentId && { environmentId }),
    createdAt: new Date().toISOString(),
  };
  const original = await findOriginal(services, tenant, request, key);
  if (original) return original;
  await services.storage?.admit(tenant);
  if (environmentId !== undefined) await services.environments?.admit(tenant, environmentId);
  if (!workspace) return store.createConversation(tenant, conversation, key);
  if (!files) throw unsupportedSetting('workspace');
  return withCleanUp(services, tenant, conversation.id, async () => {
    const git = await files.createWorkspace(conversation.id, workspace, caller);
    return store.createConversation(tenant, { ...conversation, ...(git && { git }) }, key);
  });
}

/** A token may be renewed between two tries of one clone, so it is no part of what makes them equal. */
function withoutCredentials(request: CreateConversationRequest): CreateConversationRequest {
  if (!request.workspace || !('git' in request.workspace)) return request;
  const { credentials: _, ...git } = request.workspace.git;
  return { ...request, workspace: { git: { ...git, url: git.url.replace(/^(https?:\/\/)[^/?#]*@/, '$1') } } };
}

async function findOriginal(
  { store, pace }: Services,
  tenant: string,
  request: CreateConversationRequest,
  key: IdempotencyKey | undefined,
): Promise<Conversation | undefined> {
  const find = async (by?: IdempotencyKey): Promise<Conversation | undefined> =>
    by && store.findConversation(tenant, by);
  return find(key).catch(async (error) => {
    if (!hasCode(error, 'IDEMPOTENCY_CONFLICT')) throw error;
    // The first release stored the fingerprint of the whole request, token included.
    return find(await keyOf(request, pace));
  });
}

export async function updateConversation(
  { store, storage }: Services,
  tenant: string,
  id: string,
  change: UpdateConversationRequest,
): Promise<Conversation> {
  if (!store.updateConversation) throw missingFeature('search');
  await storage?.admit(tenant);
  return store.updateConversation(tenant, id, change);
}

/** The fork gets its own copy of the files and of the history, so it owes nothing to its source afterwards. */
export async function forkConversation(
  services: Services,
  caller: Caller,
  conversationId: string,
  request: ForkConversationRequest,
): Promise<Conversation> {
  const { store, files } = services;
  const { tenant } = caller;
  if (!files) throw missingFeature('fork');
  const key = await keyOf({ ...request, conversationId }, services.pace);
  const original = key && (await store.findConversation(tenant, key));
  if (original) return original;

  const { title, environmentId, metadata, git } = await requireConversation(store, tenant, conversationId);
  await services.storage?.admit(tenant);
  await files.admit?.(conversationId, caller);
  const last = await forkPoint(store, tenant, conversationId, request.executionId);
  const forkedFrom = { conversationId, ...(last && { executionId: last.id }) };
  const history = await transcriptOf(store, tenant, conversationId, { upTo: last?.id ?? null });
  const fork = {
    id: newId('conv'),
    ...(title && { title }),
    metadata,
    ...(git && { git }),
    ...(environmentId && { environmentId }),
    forkedFrom,
    createdAt: new Date().toISOString(),
  };
  return withCleanUp(services, tenant, fork.id, async () => {
    await files.forkWorkspace(fork.id, forkedFrom, tenant);
    // Both writes are made in one tick, so that they share a commit and no fork is ever found without its history.
    const creating = store.createConversation(tenant, fork, key);
    const histories = documentsOf(store, CORE_COLLECTIONS.history, tenant);
    const [created, saved] = await Promise.allSettled([
      creating,
      history && histories.save(fork.id, history, { conversationId: fork.id }),
    ]);
    if (created.status === 'rejected') throw created.reason;
    if (saved.status === 'rejected' && created.value.id === fork.id) {
      await store.deleteConversation(tenant, fork.id);
      throw saved.reason;
    }
    return created.value;
  });
}

/** The last execution that ran, up to the one that is named. One that was cancelled in the queue changed nothing. */
async function forkPoint(
  store: Store,
  tenant: string,
  conversationId: string,
  executionId: string | undefined,
): Promise<Execution | undefined> {
  if (executionId !== undefined) {
    const named = await requireExecution(store, tenant, executionId);
    if (named.conversationId !== conversationId) throw notFound('execution', executionId);
    if (!isTerminalState(named.state)) {
      throw new ProtocolError(
        'INVALID_STATE',
        `Execution ${executionId} is ${named.state}. Fork once it has ended.`,
      );
    }
  }
  for await (const execution of finishedTurns(store, tenant, conversationId, executionId)) return execution;
  return undefined;
}

/** Removes the new conversation's files if it does not come to be: on a failure, a crash, or a repeat that won. */
async function withCleanUp(
  services: Services,
  tenant: string,
  id: string,
  create: () => Promise<Conversation>,
): Promise<Conversation> {
  await markForRemoval(services, id, tenant);
  let created: Conversation | undefined;
  try {
    created = await create();
    return created;
  } finally {
    await (created?.id === id ? unmark(services, id) : removeBytes(services, id));
  }
}
