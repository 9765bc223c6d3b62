import type { DocumentListener, DocumentPlace, Store } from '@harness-runtime/core';
import {
  conversationIsBusy,
  notFound,
  planAppend,
  planCreation,
  resolveAction,
  Subscriptions,
} from '@harness-runtime/core/store';
import type { Execution, ExecutionEvent, Json } from '@harness-runtime/protocol';
import type { Database, Transaction } from './database.ts';
import { hasProgressed, progressOf, toExecution } from './execution-rows.ts';
import { GroupCommit } from './group-commit.ts';
import { prepareQueries } from './queries.ts';
import { createReads, findConversation, findExecution } from './reads.ts';
import { escaped, eventKey, unescaped } from './tables.ts';
import { saveUsage, sumUsage } from './usage.ts';

interface Head {
  tenant: string;
  position: number;
  execution: Execution;
}

export function createSqlStore(database: Database): Store {
  const queries = prepareQueries(database.builder);
  const subscriptions = new Subscriptions();
  const watchers = new Subscriptions<Parameters<DocumentListener>[0]>();
  /** Live executions as the last append left them, which spares each append a read. */
  const heads = new Map<string, Head>();
  const writes = new GroupCommit(database, () => heads.clear());

  async function requireConversation(transaction: Transaction, tenant: string, id: string): Promise<void> {
    const [row] = await transaction.rows(queries.conversation(escaped(tenant), escaped(id)));
    if (!row) throw notFound('conversation', id);
  }

  async function readHead(transaction: Transaction, tenant: string, id: string): Promise<Head> {
    const [row] = await transaction.rows(queries.execution(escaped(tenant), escaped(id)));
    if (!row) throw notFound('execution', id);
    return { tenant, position: row.position, execution: toExecution(row) };
  }

  async function insertEvents(
    transaction: Transaction,
    { tenant, position }: Head,
    events: ExecutionEvent[],
  ): Promise<void> {
    for (const event of events) {
      const { sequence, type, time } = event;
      const data = JSON.stringify(event.data);
      await transaction.run(queries.insertEvent(eventKey(position, sequence), sequence, type, time, data));
      if (event.type === 'action.required' || event.type === 'artifact.created') {
        const insert = event.type === 'action.required' ? queries.insertAction : queries.insertArtifact;
        await transaction.run(
          insert(escaped(tenant), escaped(event.data.id), escaped(event.executionId), data),
        );
      } else if (event.type === 'action.responded' || event.type === 'action.withdrawn') {
        const id = escaped(event.data.actionId);
        const [row] = await transaction.rows(queries.action(escaped(tenant), id));
        const action = resolveAction(JSON.parse(row?.record ?? ''), event);
        await transaction.run(queries.updateAction(id, action.state, JSON.stringify(action)));
      }
    }
  }

  function putDocument(
    transaction: Transaction,
    tenant: string,
    { collection, id, conversationId }: DocumentPlace & { conversationId?: string },
    value: Json,
  ): Promise<void> {
    const owner = conversationId === undefined ? null : escaped(conversationId);
    return transaction.run(
      queries.saveDocument(escaped(tenant), escaped(collection), escaped(id), owner, JSON.stringify(value)),
    );
  }

  async function remove(transaction: Transaction, id: string): Promise<void> {
    const executions = await transaction.rows(queries.executionsOfConversation(escaped(id)));
    if (executions.some(({ ended_at }) => ended_at === null)) throw conversationIsBusy(id);
    for (const { position } of executions) {
      await transaction.run(
        queries.deleteEvents(eventKey(position, 0), eventKey(position, Number.POSITIVE_INFINITY)),
      );
    }
    for (const statement of queries.deleteConversation) await transaction.run(statement(escaped(id)));
  }

  return {
    ...createReads(database, queries),
    persistent: true,
    subscribe: (id, listener) => subscriptions.add(id, listener),

    createConversation: (tenant, conversation, key) =>
      writes.add(async (transaction) => {
        const original = key && (await findConversation(transaction, queries, tenant, key));
        if (original) return original;
        const { id, createdAt } = conversation;
        const record = JSON.stringify(conversation);
        await transaction.run(
          queries.insertConversation(
            escaped(tenant),
            escaped(id),
            key?.key ?? null,
            key?.fingerprint ?? null,
            createdAt,
            record,
          ),
        );
        return conversation;
      }),

    deleteConversation: (tenant, id) =>
      writes.add(async (transaction) => {
        await requireConversation(transaction, tenant, id);
        await remove(transaction, id);
      }),

    deleteIdleConversations: (idleSince, limit) =>
      writes.add(async (transaction) => {
        const ids = (await transaction.rows(queries.idleConversations(idleSince, limit))).map(({ id }) =>
          unescaped(id),
        );
        for (const id of ids) await remove(transaction, id);
        return ids;
      }),

    createExecution: (tenant, id, submission, key) =>
      writes.add(async (transaction, afterCommit) => {
        const original = key && (await findExecution(transaction, queries, tenant, key));
        if (original) return original;
        const { conversationId } = submission;
        await requireConversation(transaction, tenant, conversationId);
        const { events, execution } = planCreation(id, submission);
        const [row] = await transaction.rows(
          queries.insertExecution(
            escaped(tenant),
            escaped(id),
            escaped(conversationId),
            key?.key ?? null,
            key?.fingerprint ?? null,
            progressOf(execution),
          ),
        );
        await insertEvents(transaction, { tenant, position: row?.position as number, execution }, events);
        afterCommit(() => subscriptions.announce(id, events));
        return execution;
      }),

    append: (tenant, id, drafts, { ifState, documentsFor } = {}) =>
      writes.add(async (transaction, afterCommit) => {
        const known = heads.get(id);
        const head = known?.tenant === tenant ? known : await readHead(transaction, tenant, id);
        const { events, execution } = planAppend(head.execution, drafts, ifState);
        const { state, endedAt, conversationId } = execution;
        for (const { tenant, value, ...place } of documentsFor?.({ events, execution }) ?? []) {
          await putDocument(transaction, tenant, place, value);
          afterCommit(() => watchers.announce(place.collection, { tenant, id: place.id }));
        }
        await insertEvents(transaction, head, events);
        if (hasProgressed(head.execution, execution)) {
          await transaction.run(
            queries.updateExecution(head.position, state, endedAt ?? null, progressOf(execution)),
          );
        }
        if (endedAt) {
          await transaction.run(queries.touchConversation(escaped(conversationId), endedAt));
          heads.delete(id);
        } else heads.set(id, { ...head, execution });
        afterCommit(() => subscriptions.announce(id, events));
        return execution;
      }),

    saveResumeToken: (tenant, conversationId, providerId, token) =>
      writes.add(async (transaction) => {
        await requireConversation(transaction, tenant, conversationId);
        await transaction.run(
          queries.saveResumeToken(escaped(conversationId), escaped(providerId), JSON.stringify(token)),
        );
      }),

    saveDocument: (tenant, place, value) =>
      writes.add(async (transaction, afterCommit) => {
        if (place.conversationId !== undefined)
          await requireConversation(transaction, tenant, place.conversationId);
        await putDocument(transaction, tenant, place, value);
        afterCommit(() => watchers.announce(place.collection, { tenant, id: place.id }));
      }),

    updateDocument: (tenant, place, change) =>
      writes.add(async (transaction, afterCommit) => {
        const key = [escaped(tenant), escaped(place.collection), escaped(place.id)] as const;
        const [row] = await transaction.rows(queries.document(...key));
        const current = row && JSON.parse(row.record);
        const next = change(current);
        if (next === current) return next;
        if (next === undefined) await transaction.rows(queries.deleteDocument(...key));
        else await putDocument(transaction, tenant, place, next);
        afterCommit(() => watchers.announce(place.collection, { tenant, id: place.id }));
        return next;
      }),

    deleteDocument: (tenant, { collection, id }) =>
      writes.add(async (transaction, afterCommit) => {
        const rows = await transaction.rows(
          queries.deleteDocument(escaped(tenant), escaped(collection), escaped(id)),
        );
        if (rows.length > 0) afterCommit(() => watchers.announce(collection, { tenant, id }));
        return rows.length > 0;
      }),

    watchDocuments: (collection, listener) => watchers.add(collection, listener),

    saveUsage: (tenant, entry) =>
      writes.add((transaction) => saveUsage(database.builder, transaction, tenant, entry)),
    sumUsage: (query) => sumUsage(database, query),

    async close() {
      await writes.close();
      await database.close();
    },
  };
}
