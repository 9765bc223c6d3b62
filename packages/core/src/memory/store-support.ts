import { type Conversation, ProtocolError, type UpdateConversationRequest } from '@harness-runtime/protocol';
import { refuseField } from '@harness-runtime/protocol/internal';
import type { IdempotencyKey } from '../ports/store.ts';

/** One read of a store stops once its JSON is this long, so that it is a short step for the event loop. */
export const EVENT_PAGE_LENGTH = 256 * 2 ** 10;

export function assertSameRequest(stored: string, key: IdempotencyKey): void {
  if (stored === key.fingerprint) return;
  throw new ProtocolError(
    'IDEMPOTENCY_CONFLICT',
    'This idempotencyKey was used with a different request. Repeat that request exactly, or use a new key.',
  );
}

export function conversationIsBusy(id: string): ProtocolError {
  return new ProtocolError('INVALID_STATE', `Conversation ${id} has a live execution. Cancel it first.`);
}

export function tenantHasConversations(): ProtocolError {
  return new ProtocolError(
    'INVALID_STATE',
    'The tenant still has a conversation. Delete each of them first.',
  );
}

export function withChange(conversation: Conversation, change: UpdateConversationRequest): Conversation {
  const { title: before, ...rest } = conversation;
  const { title = before, metadata = conversation.metadata } = change;
  return { ...rest, ...(title && { title }), metadata };
}

/** A cursor is the position of the last row of the page before. Rows below it come next. */
export function positionOf(cursor: string | undefined): number {
  if (cursor === undefined) return Number.MAX_SAFE_INTEGER;
  return /^p[1-9]\d{0,14}$/.test(cursor) ? Number(cursor.slice(1)) : badCursor();
}

export function badCursor(): never {
  refuseField('cursor', 'it is not the nextCursor of a page in this order');
}

export function cursorAt(position: number): string {
  return `p${position}`;
}

/** The refusal of a write whose lease has lapsed. */
export function leaseLost(): ProtocolError {
  return new ProtocolError('INTERRUPTED', 'This node no longer holds the execution.', {
    details: { lease: 'lost' },
  });
}

/** Throws what `Store.rewindConversation` must. */
export function assertRewindable(id: string, found: { isLive: boolean; isSameNewest: boolean }): void {
  if (found.isLive)
    throw new ProtocolError(
      'INVALID_STATE',
      `Conversation ${id} has an execution that has not ended. Wait for it or cancel it, and then rewind.`,
    );
  if (!found.isSameNewest)
    throw new ProtocolError(
      'INVALID_STATE',
      `Conversation ${id} had another execution meanwhile. Rewind again.`,
    );
}
