import { ROW_BYTES } from '@harness-runtime/core/internal';
import { type Database, prepared, type Transaction } from './database.ts';
import { lockName } from './sharing.ts';
import { bytesOf, eventKey } from './tables.ts';
import type { WriteContext } from './write-context.ts';

/** SQLite writes as much as it deletes, and on the event loop. */
const SLICE_BYTES = 2 ** 19;
/** It writes a page for each term that it deletes, which is this many times the term's size. */
const TERM_WEIGHT = 256;
const SLICE_EVENTS = 1000;
const SLICE_LOGS = 100;
const SWEEP_MS = 10_000;

export interface LogPurge {
  /** For conversations whose deletion is committed, with their ids as stored. What it cannot do now, it does later. */
  purge(conversationIds: string[]): Promise<void>;
  /** Removes all that is left of one tenant's, as it is stored, or else rejects. */
  finish(tenant: string): Promise<void>;
  close(): void;
}

/** Removes the events and the terms of deleted executions, which nothing can read any more, a slice to a commit. */
export function startLogPurge({ queries, writes, tally, terms }: WriteContext, database: Database): LogPurge {
  const { builder, noteDeletion } = database;
  const logs = builder.selectFrom('deleted_logs');
  const leftovers = prepared(() => logs.select('conversation_id').distinct());
  const leftoversOf = prepared((tenant: string) =>
    logs.select('conversation_id').distinct().where('tenant', '=', tenant),
  );
  const logsOf = prepared((id: string) =>
    logs
      .select(['position', 'tenant', 'conversation_position'])
      .where('conversation_id', '=', id)
      .limit(SLICE_LOGS),
  );
  const forgetLog = prepared((position: number) =>
    builder.deleteFrom('deleted_logs').where('position', '=', position),
  );
  const sizes = prepared((after: bigint, last: bigint) =>
    builder
      .selectFrom('events')
      .select(['sequence', bytesOf('data')])
      .where('id', '>', after)
      .where('id', '<=', last)
      .orderBy('id')
      .limit(SLICE_EVENTS),
  );
  let isSweeping = false;

  /** Says whether any is left. */
  async function removeSlice(transaction: Transaction, conversationId: string): Promise<boolean> {
    const found = await transaction.rows(logsOf(conversationId));
    let removed = 0;
    let isCut = false;
    for (const [at, { position, tenant, conversation_position: owner }] of found.entries()) {
      const ofInputs =
        at === 0 && owner !== null ? await terms.removeSlice(transaction, tenant, 'conversations', owner) : 0;
      removed +=
        TERM_WEIGHT * (ofInputs + (await terms.removeSlice(transaction, tenant, 'executions', position)));
      isCut = ofInputs > 0 || removed >= SLICE_BYTES;
      if (isCut) break;
      const start = eventKey(position, 0);
      const events = await transaction.rows(sizes(start, eventKey(position, Number.POSITIVE_INFINITY)));
      let last = 0;
      for (const { sequence, bytes } of events) {
        if (removed >= SLICE_BYTES) break;
        removed += bytes + ROW_BYTES;
        tally.add(tenant, -bytes - ROW_BYTES);
        last = sequence;
      }
      await transaction.run(queries.deleteEvents(start, eventKey(position, last)));
      isCut = events.length === SLICE_EVENTS || last < (events.at(-1)?.sequence ?? 0);
      if (isCut) break;
      await transaction.run(forgetLog(position));
    }
    if (noteDeletion) await transaction.run(noteDeletion);
    await transaction.releaseSpace?.(removed);
    return isCut || found.length === SLICE_LOGS;
  }

  async function removeLogs(conversationId: string): Promise<void> {
    for (let isAnyLeft = true; isAnyLeft; ) {
      await database.makeRoom?.();
      isAnyLeft = await writes.add(
        () => ({ name: lockName('purge', conversationId) }),
        (transaction) => removeSlice(transaction, conversationId),
      );
    }
  }

  async function purge(conversationIds: string[]): Promise<void> {
    if (conversationIds.length === 0) return;
    await Promise.allSettled(conversationIds.map(removeLogs));
    await database.eraseDeleted?.();
  }

  async function finish(tenant: string): Promise<void> {
    for (const row of await database.rows(leftoversOf(tenant))) await removeLogs(row.conversation_id);
  }

  /** For what a crash, a stop or a full disk has left. */
  async function sweep(): Promise<void> {
    if (isSweeping) return;
    isSweeping = true;
    for (const row of await database.rows(leftovers()).catch(() => [])) await purge([row.conversation_id]);
    isSweeping = false;
  }

  void sweep();
  const timer = setInterval(sweep, SWEEP_MS).unref();
  return { purge, finish, close: () => clearInterval(timer) };
}
