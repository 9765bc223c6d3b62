import type { Action, Artifact, Conversation, Execution } from '@harness-runtime/protocol';
import { check } from '../check.ts';
import type { Api, Call } from './api.ts';

interface Records {
  conversations: Conversation;
  executions: Execution;
  actions: Action;
  artifacts: Artifact;
}

const OPERATIONS = {
  conversations: 'listConversations',
  executions: 'listExecutions',
  actions: 'listActions',
  artifacts: 'listArtifacts',
} as const;

/** Follows `nextCursor`, since any page may be short. */
export async function* pagesOf<List extends keyof Records>(
  api: Api,
  list: List,
  call: Call = {},
): AsyncGenerator<Records[List][]> {
  const cursors = new Set<string>();
  for (let cursor: string | undefined; ; ) {
    const page = await api.call(OPERATIONS[list as keyof Records], {
      ...call,
      query: { ...call.query, cursor },
    });
    yield (page as unknown as Record<List, Records[List][]>)[list];
    if (page.nextCursor === null) return;
    cursor = page.nextCursor;
    check(!cursors.has(cursor), `each page of ${list} to have a new nextCursor (HTTP-7)`, cursor);
    cursors.add(cursor);
  }
}

export async function listAll<List extends keyof Records>(
  api: Api,
  list: List,
  call: Call = {},
): Promise<Records[List][]> {
  const records: Records[List][] = [];
  for await (const page of pagesOf(api, list, call)) records.push(...page);
  return records;
}
