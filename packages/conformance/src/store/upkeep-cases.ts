import type { AppendOptions } from '@harness-runtime/core';
import { checkEqual } from '../check.ts';
import { COMPLETED, conversation, newId, newKey, OTHER_TENANT, submission, TENANT } from './records.ts';
import { checkRefused, newConversation, queued, running, type StoreCase, storeCase } from './store-case.ts';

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
  storeCase(
    'keeps documents by tenant and collection, and deletes them with their conversation',
    ['STO-23'],
    async (store) => {
      const conversationId = await newConversation(store);
      const [first, second] = [
        { collection: 'a', id: '1' },
        { collection: 'a', id: '2' },
      ];
      await store.saveDocument(TENANT, first, 'replaced');
      await store.saveDocument(TENANT, { ...second, conversationId }, { text: 'nul \0 \ud800' });
      await store.saveDocument(TENANT, first, [null]);
      await store.saveDocument(TENANT, { ...first, collection: 'b' }, 'other collection');
      await store.saveDocument(OTHER_TENANT, first, 'other tenant');
      await checkRefused(
        store.saveDocument(OTHER_TENANT, { ...second, conversationId }, 1),
        'NOT_FOUND',
        "another tenant's conversation",
      );

      const { values, nextCursor } = await store.listDocuments(TENANT, 'a', { limit: 1 });
      const rest = await store.listDocuments(TENANT, 'a', { limit: 9, cursor: nextCursor ?? undefined });
      checkEqual(
        [...values, ...rest.values],
        [{ text: 'nul \0 \ud800' }, [null]],
        'the documents, newest first',
      );
      await store.deleteConversation(TENANT, conversationId);
      const deletions = [
        await store.deleteDocument(TENANT, second),
        await store.deleteDocument(TENANT, first),
      ];
      checkEqual(deletions, [false, true], 'what was left to delete');
      checkEqual(
        [await store.getDocument(TENANT, first), await store.getDocument(OTHER_TENANT, first)],
        [undefined, 'other tenant'],
        'what can be read',
      );
    },
  ),
  storeCase('saves documents with an append, and none with a refused one', ['STO-24'], async (store) => {
    const { id } = await running(store);
    const place = { collection: 'outbox', id: 'owed' };
    const documentsFor: AppendOptions['documentsFor'] = ({ events, execution }) => [
      { ...place, tenant: OTHER_TENANT, value: [execution.state, ...events.map(({ sequence }) => sequence)] },
    ];
    const saved = (): Promise<unknown> => store.getDocument(OTHER_TENANT, place);
    const refused = store.append(TENANT, id, [COMPLETED, COMPLETED], { documentsFor });
    await checkRefused(refused, 'INVALID_STATE', 'an event after the end');
    const unmet = store.append(TENANT, id, [COMPLETED], { documentsFor, ifState: 'queued' });
    await checkRefused(unmet, 'INVALID_STATE', 'another state');
    checkEqual(await saved(), undefined, 'the document of a refused append');

    const whenAnnounced = new Promise((resolve) => store.subscribe(id, () => resolve(saved())));
    await store.append(TENANT, id, [COMPLETED], { documentsFor });
    checkEqual(await saved(), ['succeeded', 4], 'the document of an append');
    checkEqual(await whenAnnounced, ['succeeded', 4], 'the document when its events are announced');
  }),
  storeCase('finds a conversation by its key', ['STO-12'], async (store) => {
    const key = newKey();
    checkEqual(await store.findConversation(TENANT, key), undefined, 'the conversation of a new key');
    const created = await store.createConversation(TENANT, conversation(), key);
    checkEqual(await store.findConversation(TENANT, key), created, 'the conversation of a used key');
    await checkRefused(
      store.findConversation(TENANT, { ...key, fingerprint: 'other' }),
      'IDEMPOTENCY_CONFLICT',
      'another fingerprint',
    );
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
