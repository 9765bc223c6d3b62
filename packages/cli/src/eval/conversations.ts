import type { Conversation, CreateConversationRequest } from '@harness-runtime/protocol';
import type { Client } from '@harness-runtime/sdk';
import { allOf } from '../connect.ts';
import { found } from '../targets.ts';
import type { Journal } from './journal.ts';
import type { Trial } from './plan.ts';
import type { Suite } from './suite.ts';

export interface Evaluation {
  client: Client;
  suite: Suite;
  journal: Journal;
  /** Stops this command. What a server has begun goes on. */
  signal: AbortSignal;
  /** Leaves the conversations of finished trials on the server. */
  keep: boolean;
}

/** What the runtime has of a trial. */
export interface Begun {
  conversationId: string;
  executionId: string;
}

/** The mark is made with the conversation, so that no crash can leave one that the next run would not find. */
export function openConversation(
  { client, journal, signal }: Evaluation,
  request: CreateConversationRequest,
): Promise<Conversation> {
  const metadata = { ...request.metadata, evaluation: journal.id };
  return client.createConversation({ ...request, metadata }, { signal });
}

/** The conversations that earlier runs left: by key those whose trial still wants a result, and the rest. */
export async function findConversations(
  { client, journal, keep }: Evaluation,
  open: Trial[],
): Promise<{ begun: Map<string, Begun>; stale: string[] }> {
  const wanted = new Set(open.map(({ key }) => key));
  const pages = await allOf((query) =>
    client.listConversations({ ...query, metadata: { evaluation: journal.id } }),
  );
  const begun = new Map<string, Begun>();
  const stale: string[] = [];
  for (const { id, metadata, lastExecution } of pages.flatMap((page) => page.conversations)) {
    const key = String(metadata.trial);
    if (journal.settled.has(id)) {
      if (!keep) stale.push(id);
    } else if (lastExecution && wanted.delete(key))
      begun.set(key, { conversationId: id, executionId: lastExecution.id });
    else stale.push(id);
  }
  return { begun, stale };
}

/** It also ends what runs there. */
export async function discard({ client }: Evaluation, conversationId: string): Promise<void> {
  await found(client.deleteConversation(conversationId));
}
