import type { Paged } from '@harness-runtime/core';
import type { PageQuery } from '@harness-runtime/protocol';
import { check, checkEqual } from '../check.ts';
import { ALL, approval, artifact, COMPLETED, delta, response, TENANT } from './records.ts';
import {
  checkRefused,
  count,
  newConversation,
  queued,
  running,
  type StoreCase,
  storeCase,
} from './store-case.ts';

type Page = { nextCursor: string | null } & Partial<
  Record<'conversations' | 'executions' | 'actions' | 'artifacts', { id: string }[]>
>;
type List = (query: Paged<PageQuery>) => Promise<Page>;

export const listCases: StoreCase[] = [
  storeCase('pages conversations', ['STO-14'], (store) =>
    checkPaging(
      (query) => store.listConversations(TENANT, query),
      () => newConversation(store),
    ),
  ),

  storeCase('pages executions by creation, not by their last change', ['STO-14'], async (store) => {
    let first: string | undefined;
    await checkPaging(
      (query) => store.listExecutions(TENANT, query),
      async () => {
        const { id } = await running(store);
        first ??= id;
        await store.append(TENANT, first, [delta('changed')]);
        return id;
      },
    );
  }),

  storeCase('pages actions and artifacts', ['STO-14'], async (store) => {
    const { id } = await running(store);
    const add = (make: typeof approval | typeof artifact) => async (): Promise<string> => {
      const draft = make(id);
      await store.append(TENANT, id, [draft]);
      return draft.data.id;
    };
    await checkPaging((query) => store.listActions(TENANT, query), add(approval));
    await checkPaging((query) => store.listArtifacts(TENANT, id, query), add(artifact));
  }),

  storeCase('filters lists before it pages them', ['STO-15'], async (store) => {
    const [ended, one] = [await running(store), await running(store)];
    const two = await running(store, one.conversationId);
    const waiting = await queued(store, one.conversationId);
    const [answered, pending, elsewhere] = [approval(one.id), approval(one.id), approval(two.id)];
    const [report, unrelated] = [artifact(one.id), artifact(two.id)];
    await store.append(TENANT, ended.id, [COMPLETED]);
    await store.append(TENANT, one.id, [answered, pending, report, response(answered.data.id)]);
    await store.append(TENANT, two.id, [elsewhere, unrelated]);

    const { conversationId } = one;
    for (const [filter, wanted] of [
      [{ conversationId }, [waiting, two, one]],
      [{ state: 'succeeded' }, [ended]],
      [{ conversationId, state: 'awaiting_approval' }, [two, one]],
      [{ conversationId, state: 'succeeded' }, []],
    ] as const) {
      const ids = await walk((query) => store.listExecutions(TENANT, { ...query, ...filter }), 1);
      checkEqual(
        ids,
        wanted.map(({ id }) => id),
        `the executions for ${JSON.stringify(filter)}`,
      );
    }
    for (const [filter, wanted] of [
      [{ executionId: one.id }, [pending, answered]],
      [{ state: 'pending' }, [elsewhere, pending]],
      [{ executionId: one.id, state: 'responded' }, [answered]],
    ] as const) {
      const ids = await walk((query) => store.listActions(TENANT, { ...query, ...filter }), 1);
      checkEqual(
        ids,
        wanted.map(({ data }) => data.id),
        `the actions for ${JSON.stringify(filter)}`,
      );
    }
    const { artifacts } = await store.listArtifacts(TENANT, one.id, ALL);
    checkEqual(artifacts, [report.data], 'the artifacts of one execution');
  }),
];

async function checkPaging(list: List, create: () => Promise<string>): Promise<void> {
  const empty = await list(ALL);
  checkEqual([idsOf(empty), empty.nextCursor], [[], null], 'the items and the cursor of an empty list');
  const ids: string[] = [];
  for (const _ of count(6)) ids.unshift(await create());
  for (const limit of [1, 3, 4, 1000])
    checkEqual(await walk(list, limit), ids, `the list in pages of ${limit}`);

  const first = await list({ limit: 2 });
  check(first.nextCursor !== null, 'a cursor while more follow', first);
  await create();
  const rest = await walk(list, 2, first.nextCursor);
  checkEqual([...idsOf(first), ...rest], ids, 'the list when a record is created between two pages');
  await checkRefused(list({ limit: 2, cursor: "it's no cursor" }), 'VALIDATION_ERROR', 'a made-up cursor');
}

async function walk(list: List, limit: number, from?: string): Promise<string[]> {
  const ids: string[] = [];
  for (let cursor = from; ; ) {
    const page = await list({ limit, ...(cursor !== undefined && { cursor }) });
    const found = idsOf(page);
    check(found.length <= limit, `at most ${limit} items`, page);
    check(!found.some((id) => ids.includes(id)), 'no item on two pages', page);
    const isWholeList = cursor === undefined && page.nextCursor === null;
    check(found.length > 0 || isWholeList, 'a null cursor on the last page that has items', page);
    ids.push(...found);
    if (page.nextCursor === null) return ids;
    cursor = page.nextCursor;
  }
}

function idsOf(page: Page): string[] {
  return (page.conversations ?? page.executions ?? page.actions ?? page.artifacts ?? []).map(({ id }) => id);
}
