import {
  type Action,
  type Artifact,
  type Conversation,
  type Execution,
  type ExecutionEvent,
  isTerminalState,
  type Json,
} from '@harness-runtime/protocol';
import { Subscriptions } from '@harness-runtime/util/internal';
import { notFound } from '../errors.ts';
import { planAppend, planCreation, resolveAction } from '../log/append-plan.ts';
import {
  type Appended,
  type DocumentKey,
  type DocumentListener,
  type IdempotencyKey,
  type Store,
  SYSTEM_TENANT,
} from '../ports/store.ts';
import { rewindInMemory } from './memory-rewind.ts';
import { MemorySearch, metadataFilter } from './memory-search.ts';
import { MemoryTable } from './memory-table.ts';
import { createMemoryUsage } from './memory-usage.ts';
import {
  assertSameRequest,
  conversationIsBusy,
  EVENT_PAGE_LENGTH,
  tenantHasConversations,
  withChange,
} from './store-support.ts';

type KeyUses = Map<string, { id: string; fingerprint: string }>;

/** Keeps everything in this process until its conversation is deleted, and nothing after the process ends. */
export function createMemoryStore(): Store {
  const conversations = new MemoryTable<Conversation>();
  const search = new MemorySearch(conversations);
  const executions = new MemoryTable<Execution>();
  const watchers = new Subscriptions<Parameters<DocumentListener>[0]>();
  const actions = new MemoryTable<Action>();
  const artifacts = new MemoryTable<Artifact>();
  const documents = new MemoryTable<{
    id: string;
    collection: string;
    documentId: string;
    conversationId?: string | undefined;
    value: Json;
  }>();
  const logs = new Map<string, string[]>();
  const conversationKeys: KeyUses = new Map();
  const executionKeys: KeyUses = new Map();
  const subscriptions = new Subscriptions<readonly ExecutionEvent[]>();
  const { eraseFreeText, eraseUsage, ...usage } = createMemoryUsage();

  function requireConversation(tenant: string, id: string): Conversation {
    const conversation = conversations.get(tenant, id);
    if (!conversation) throw notFound('conversation', id);
    return conversation;
  }

  function commit(tenant: string, { events, execution }: Appended): Execution {
    const lines = events.map((event) => JSON.stringify(event));
    const log = logs.get(execution.id) ?? [];
    logs.set(execution.id, log);
    for (const line of lines) log.push(line);
    for (const event of events) index(tenant, execution.conversationId, event);
    if (executions.get(tenant, execution.id)?.state !== execution.state) search.noteState(tenant, execution);
    executions.put(tenant, execution);
    subscriptions.announce(execution.id, events);
    return execution;
  }

  function index(tenant: string, conversationId: string, event: ExecutionEvent): void {
    if (event.type === 'run.queued' || event.type === 'input.received')
      search.addInput(conversationId, event.data.input);
    if (event.type === 'artifact.created') artifacts.put(tenant, structuredClone(event.data));
    if (event.type === 'action.required') actions.put(tenant, structuredClone(event.data));
    if (event.type === 'action.responded' || event.type === 'action.withdrawn') {
      actions.put(tenant, resolveAction(actions.get(tenant, event.data.actionId) as Action, event));
    }
  }

  function putDocument(tenant: string, place: DocumentKey & { conversationId?: string }, value: Json): void {
    const { collection, conversationId } = place;
    documents.put(tenant, {
      id: documentKey(tenant, place),
      collection,
      documentId: place.id,
      conversationId,
      value: structuredClone(value),
    });
    announceDocument(tenant, place);
  }

  function removeDocument(tenant: string, place: DocumentKey): boolean {
    const existed = documents.delete(tenant, documentKey(tenant, place));
    if (existed) announceDocument(tenant, place);
    return existed;
  }

  function removeDocuments(tenant: string, isChosen: (place: DocumentKey, value: Json) => boolean): void {
    for (const { value: saved } of documents.where((_, owner) => owner === tenant)) {
      const place = { collection: saved.collection, id: saved.documentId };
      if (isChosen(place, saved.value)) removeDocument(tenant, place);
    }
  }

  /** Once the whole write is done, of which the document may be a part. */
  function announceDocument(tenant: string, { collection, id }: DocumentKey): void {
    queueMicrotask(() => watchers.announce(collection, { tenant, id }));
  }

  function remove(id: string): void {
    const owned = executions.where(({ conversationId }) => conversationId === id).map(({ value }) => value);
    if (owned.some(({ state }) => !isTerminalState(state))) throw conversationIsBusy(id);
    const ids = new Set([id, ...owned.map((execution) => execution.id)]);
    for (const table of [conversations, executions]) table.deleteWhere((record) => ids.has(record.id));
    for (const table of [actions, artifacts]) table.deleteWhere(({ executionId }) => ids.has(executionId));
    for (const uses of [conversationKeys, executionKeys]) {
      for (const [key, use] of uses) if (ids.has(use.id)) uses.delete(key);
    }
    for (const execution of owned) logs.delete(execution.id);
    documents.deleteWhere(({ conversationId }) => conversationId === id);
    eraseFreeText(id);
    search.forget(id);
    subscriptions.announce(id, []);
  }

  return {
    ...usage,
    persistent: false,

    async createConversation(tenant, conversation, key) {
      const original = findOriginal(conversations, conversationKeys, tenant, key);
      if (original) return original;
      const { updatedAt } = search.put(tenant, structuredClone(conversation), conversation.createdAt);
      rememberKey(conversationKeys, tenant, key, conversation.id);
      return { ...conversation, updatedAt };
    },
    findConversation: async (tenant, key) => findOriginal(conversations, conversationKeys, tenant, key),
    getConversation: async (tenant, id) => structuredClone(conversations.get(tenant, id)),
    listConversations: async (tenant, query) => search.list(tenant, query),
    async updateConversation(tenant, id, change) {
      const changed = withChange(requireConversation(tenant, id), structuredClone(change));
      return structuredClone(search.put(tenant, changed, new Date().toISOString()));
    },
    async rewindConversation(tenant, id, rewind) {
      const saved = rewind.documents.map(({ tenant, change, ...place }) => {
        const current = structuredClone(documents.get(tenant, documentKey(tenant, place))?.value);
        return { tenant, place, value: change(current) };
      });
      const conversation = rewindInMemory({ conversations, executions, search }, tenant, id, rewind);
      documents.deleteWhere((each) => each.conversationId === id && rewind.clears.includes(each.collection));
      for (const { tenant, place, value } of saved) putDocument(tenant, place, value);
      return conversation;
    },
    async deleteConversation(tenant, id) {
      requireConversation(tenant, id);
      remove(id);
    },
    async deleteIdleConversations(idleSince, limit) {
      const active = executions.where(({ endedAt = idleSince }) => endedAt >= idleSince);
      const kept = new Set(active.map(({ value }) => value.conversationId));
      const idle = conversations.where(({ id, createdAt }) => createdAt < idleSince && !kept.has(id));
      const ids = idle.slice(0, limit).map(({ value }) => value.id);
      for (const id of ids) remove(id);
      return ids;
    },

    async createExecution(tenant, id, submission, key) {
      const original = findOriginal(executions, executionKeys, tenant, key);
      if (original) return original;
      requireConversation(tenant, submission.conversationId);
      rememberKey(executionKeys, tenant, key, id);
      const execution = commit(tenant, planCreation(id, submission));
      subscriptions.announce(submission.conversationId, []);
      return structuredClone(execution);
    },
    async nextExecutionId(tenant, conversationId, afterId) {
      const ids = executions
        .where((execution, owner) => owner === tenant && execution.conversationId === conversationId)
        .map(({ value }) => value.id);
      if (afterId === undefined) return ids[0];
      return ids.includes(afterId) ? ids[ids.indexOf(afterId) + 1] : undefined;
    },
    findExecution: async (tenant, key) => findOriginal(executions, executionKeys, tenant, key),
    getExecution: async (tenant, id) => structuredClone(executions.get(tenant, id)),
    async listExecutions(tenant, { conversationId, state, metadata, ...query }) {
      const [page, nextCursor] = executions.page(
        tenant,
        query,
        { conversationId, state },
        metadataFilter(metadata),
      );
      return { executions: page, nextCursor };
    },
    listUnfinished: async () =>
      executions
        .where(({ state }) => !isTerminalState(state))
        .map(({ tenant, value: { id, conversationId, state, lastSequence } }) => ({
          tenant,
          id,
          conversationId,
          state,
          lastSequence,
        })),

    async append(tenant, id, drafts, { ifState, documentsFor } = {}) {
      const execution = executions.get(tenant, id);
      if (!execution) throw notFound('execution', id);
      const plan = planAppend(execution, drafts, ifState);
      for (const { tenant, value, ...place } of documentsFor?.(plan) ?? []) putDocument(tenant, place, value);
      return commit(tenant, plan);
    },
    async readEvents(tenant, id, after, limit) {
      const events: ExecutionEvent[] = [];
      let length = 0;
      for (const line of (executions.get(tenant, id) && logs.get(id)?.slice(after, after + limit)) ?? []) {
        events.push(JSON.parse(line));
        length += line.length;
        if (length >= EVENT_PAGE_LENGTH) break;
      }
      return events;
    },
    subscribe: (id, listener) => subscriptions.add(id, listener),

    getAction: async (tenant, id) => structuredClone(actions.get(tenant, id)),
    async listActions(tenant, { executionId, state, kind, ...query }) {
      const isListed = (action: Action): boolean => (kind ? action.kind === kind : action.kind !== 'tool');
      const [page, nextCursor] = actions.page(tenant, query, { executionId, state }, isListed);
      return { actions: page, nextCursor };
    },
    async listArtifacts(tenant, executionId, query) {
      const [page, nextCursor] = artifacts.page(tenant, query, { executionId });
      return { artifacts: page, nextCursor };
    },

    async saveDocument(tenant, place, value) {
      if (place.conversationId !== undefined) requireConversation(tenant, place.conversationId);
      putDocument(tenant, place, value);
    },
    getDocument: async (tenant, place) =>
      structuredClone(documents.get(tenant, documentKey(tenant, place))?.value),
    async listDocuments(tenant, collection, query) {
      const [page, nextCursor] = documents.page(tenant, query, { collection });
      return { values: page.map(({ value }) => value), nextCursor };
    },
    deleteDocument: async (tenant, place) => removeDocument(tenant, place),
    async updateDocument(tenant, place, change) {
      if (place.conversationId !== undefined) requireConversation(tenant, place.conversationId);
      const current = structuredClone(documents.get(tenant, documentKey(tenant, place))?.value);
      const next = change(current);
      if (next === undefined) removeDocument(tenant, place);
      else if (next !== current) putDocument(tenant, place, next);
      return next;
    },
    watchDocuments: (collection, listener) => watchers.add(collection, listener),

    async eraseTenant(tenant, shared, signal) {
      signal?.throwIfAborted();
      if (conversations.where((_, owner) => owner === tenant).length > 0) throw tenantHasConversations();
      removeDocuments(tenant, () => true);
      eraseUsage(tenant);
      removeDocuments(SYSTEM_TENANT, ({ collection, id }, value) =>
        shared.some((each) => each.collection === collection && each.isChosen(value, id)),
      );
    },

    async close() {},
  };
}

function documentKey(tenant: string, { collection, id }: DocumentKey): string {
  return JSON.stringify([tenant, collection, id]);
}

function findOriginal<Value extends { id: string }>(
  table: MemoryTable<Value>,
  uses: KeyUses,
  tenant: string,
  key: IdempotencyKey | undefined,
): Value | undefined {
  const use = key && uses.get(JSON.stringify([tenant, key.key]));
  if (!key || !use) return undefined;
  assertSameRequest(use.fingerprint, key);
  return structuredClone(table.get(tenant, use.id));
}

function rememberKey(uses: KeyUses, tenant: string, key: IdempotencyKey | undefined, id: string): void {
  if (key) uses.set(JSON.stringify([tenant, key.key]), { id, fingerprint: key.fingerprint });
}
