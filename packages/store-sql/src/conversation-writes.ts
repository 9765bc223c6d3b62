import type { Store } from '@harness-runtime/core';
import { conversationIsBusy } from '@harness-runtime/core/internal';
import type { Database, Transaction } from './database.ts';
import { findConversation } from './reads.ts';
import { lockName } from './sharing.ts';
import { escaped, eventKey, unescaped } from './tables.ts';
import { requireConversation, type WriteContext } from './write-context.ts';

type ConversationWrites = Pick<
  Store,
  'createConversation' | 'deleteConversation' | 'deleteIdleConversations'
>;

export function createConversationWrites(
  { queries, writes }: WriteContext,
  database: Database,
): ConversationWrites {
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
    createConversation: (tenant, conversation, key) =>
      writes.add(
        () => ({ name: key && lockName('conversation key', tenant, key.key) }),
        async (transaction) => {
          const original = key && (await findConversation(transaction, queries, tenant, key));
          if (original) return original;
          await transaction.run(
            queries.insertConversation(
              escaped(tenant),
              escaped(conversation.id),
              key?.key ?? null,
              key?.fingerprint ?? null,
              conversation.createdAt,
              JSON.stringify(conversation),
            ),
          );
          return conversation;
        },
      ),

    async deleteConversation(tenant, id) {
      await writes.add(
        () => ({ conversation: escaped(id) }),
        async (transaction) => {
          await requireConversation(transaction, queries, tenant, id);
          await remove(transaction, id);
        },
      );
      await database.eraseDeleted?.();
    },

    async deleteIdleConversations(idleSince, limit) {
      const deleted = await writes.add(
        () => ({ name: lockName('retention') }),
        async (transaction) => {
          const found = await transaction.rows(queries.idleConversations(idleSince, limit));
          transaction.shared?.lock(found.map(({ id }) => ({ conversation: id })));
          const ids: string[] = [];
          for (const { id } of found) {
            // Another node may have used it before the lock was ours.
            const [idle] = await transaction.rows(queries.idleConversation(id, idleSince));
            if (!idle) continue;
            await remove(transaction, unescaped(id));
            ids.push(unescaped(id));
          }
          return ids;
        },
      );
      if (deleted.length > 0) await database.eraseDeleted?.();
      return deleted;
    },
  };
}
