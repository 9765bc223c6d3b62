import type { Conversation, Execution } from '@harness-runtime/protocol';
import type { Call } from '@harness-runtime/server';
import { insteadOf, notFound } from '../errors.ts';
import { parseSessionId } from '../ids.ts';
import { type ExecutionSummary, executionsOf } from '../responses/index.ts';

/** The native records behind a session. */
export interface SessionRecord {
  conversation: Conversation;
  latest: Execution;
  /** Newest first. */
  executions: ExecutionSummary[];
}

/** Nothing for a conversation that has had no execution, which is not a session yet. */
export async function readRecord(call: Call, conversation: Conversation): Promise<SessionRecord | undefined> {
  const { latest, all } = await executionsOf(call, conversation.id);
  return latest && { conversation, latest, executions: all.reverse() };
}

/** The session that the path names. Throws `session_not_found`. */
export async function requireRecord(call: Call): Promise<SessionRecord> {
  const { id = '' } = call.parameters;
  const missing = notFound('session', id);
  const conversation = await call.runtime
    .getConversation(parseSessionId(id))
    .catch(insteadOf('NOT_FOUND', missing));
  const record = await readRecord(call, conversation);
  if (!record) throw missing;
  return record;
}
