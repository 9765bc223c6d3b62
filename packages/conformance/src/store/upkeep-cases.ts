import { checkEqual } from '../check.ts';
import { COMPLETED, conversation, newId, OTHER_TENANT, submission, TENANT } from './records.ts';
import { newConversation, queued, running, type StoreCase, storeCase } from './store-case.ts';

/** After every record's `createdAt`, and before any event that a case appends. */
const LONG_AGO = '2026-01-02T00:00:00.000Z';
const FAR_AHEAD = '9999-01-01T00:00:00.000Z';

export const upkeepCases: StoreCase[] = [
  storeCase('lists the live executions of every tenant, oldest first', ['STO-21'], async (store) => {
    const first = await running(store);
    await store.append(TENANT, (await running(store)).id, [COMPLETED]);
    const foreign = await store.createConversation(OTHER_TENANT, conversation());
    const second = await store.createExecution(OTHER_TENANT, newId('exec'), submission(foreign.id));
    const expected = [first, second].map(({ id, conversationId, state, lastSequence }) => ({
      tenant: id === first.id ? TENANT : OTHER_TENANT,
      id,
      conversationId,
      state,
      lastSequence,
    }));
    checkEqual(await store.listUnfinished(), expected, 'the unfinished executions');
  }),
  storeCase('deletes idle conversations, and no other', ['STO-22'], async (store) => {
    const idle = [
      await newConversation(store),
      (await store.createConversation(OTHER_TENANT, conversation())).id,
    ];
    const recent = await store.append(TENANT, (await running(store)).id, [COMPLETED]);
    const live = await queued(store);

    const batches = [
      await store.deleteIdleConversations(LONG_AGO, 1),
      await store.deleteIdleConversations(LONG_AGO, 9),
    ];
    checkEqual(
      batches.map(({ length }) => length),
      [1, 1],
      'the sizes of the batches',
    );
    checkEqual(batches.flat().sort(), idle.sort(), 'the conversations that were idle');
    checkEqual(
      await store.deleteIdleConversations(FAR_AHEAD, 9),
      [recent.conversationId],
      'those idle since later',
    );
    checkEqual(
      await store.getExecution(TENANT, recent.id),
      undefined,
      'an execution of a deleted conversation',
    );
    checkEqual(await store.getExecution(TENANT, live.id), live, 'the live execution');
  }),
];
