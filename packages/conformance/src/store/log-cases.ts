import { type EventDraft, EventSchema, type ExecutionEvent, foldEvents } from '@harness-runtime/protocol';
import { check, checkEqual } from '../check.ts';
import {
  ALL,
  approval,
  artifact,
  COMPLETED,
  conversation,
  delta,
  newId,
  noteOf,
  response,
  STARTED,
  STARTING,
  submission,
  TENANT,
} from './records.ts';
import {
  checkRefused,
  count,
  outcomesOf,
  queued,
  readLog,
  running,
  type StoreCase,
  storeCase,
} from './store-case.ts';

const draftsOf = (events: ExecutionEvent[]): unknown[] => events.map(({ type, data }) => ({ type, data }));
const sequencesOf = (events: ExecutionEvent[]): number[] => events.map(({ sequence }) => sequence);

export const logCases: StoreCase[] = [
  storeCase(
    'numbers each log from 1 and keeps the execution as its fold',
    ['STO-1', 'STO-2'],
    async (store) => {
      for (const _ of count(2)) {
        const created = await queued(store);
        const { id, conversationId } = created;
        checkEqual(created, foldEvents(await readLog(store, id)), 'the new execution');
        const drafts: EventDraft[] = [
          STARTING,
          STARTED,
          { type: 'output.text.done', data: { messageId: 'message', text: 'Done.' } },
          { type: 'usage.updated', data: { inputTokens: 2 ** 40, outputTokens: 0, costUsd: 0.1 + 0.2 } },
          { type: 'run.completed', data: { result: null } },
        ];
        await store.append(TENANT, id, drafts.slice(0, 2));
        const ended = await store.append(TENANT, id, drafts.slice(2));
        const log = await readLog(store, id);
        checkEqual(sequencesOf(log), count(6), 'the sequences');
        checkEqual(
          draftsOf(log),
          [{ type: 'run.queued', data: submission(conversationId) }, ...drafts],
          'the log',
        );
        check(
          log.every((event) => EventSchema.safeParse(event).success),
          'valid events',
          log,
        );
        checkEqual(new Set(log.map((event) => event.id)).size, 6, 'the number of different event ids');
        checkEqual(await readLog(store, id), log, 'a second reading');
        checkEqual(ended, foldEvents(log), 'the execution that append gives');
        checkEqual(await store.getExecution(TENANT, id), ended, 'the stored execution');
      }
    },
  ),

  storeCase('refuses a move that the transition table lacks', ['STO-3'], async (store) => {
    const { id } = await queued(store);
    await checkRefused(store.append(TENANT, id, [COMPLETED]), 'INVALID_STATE', 'run.completed while queued');
    await store.append(TENANT, id, [STARTING, STARTED, COMPLETED]);
    await checkRefused(store.append(TENANT, id, [delta('late')]), 'INVALID_STATE', 'an event after the end');
    checkEqual(sequencesOf(await readLog(store, id)), count(4), 'the sequences');
  }),

  storeCase('appends all of a batch or none', ['STO-4'], async (store) => {
    const before = await running(store);
    const { id } = before;
    const batch = [delta('lost'), approval(id), artifact(id), STARTING];
    await checkRefused(
      store.append(TENANT, id, batch),
      'INVALID_STATE',
      'a batch whose last event is refused',
    );
    checkEqual(await readLog(store, id, 3), [], 'the events of the refused batch');
    checkEqual(await store.getExecution(TENANT, id), before, 'the execution');
    checkEqual((await store.listActions(TENANT, ALL)).actions, [], 'the actions');
    checkEqual((await store.listArtifacts(TENANT, id, ALL)).artifacts, [], 'the artifacts');
    checkEqual((await store.append(TENANT, id, [delta('kept')])).lastSequence, 4, 'the next sequence');
  }),

  storeCase('keeps the writes around a refused one', ['STO-4', 'STO-6'], async (store) => {
    const { id } = await running(store);
    const calls = [delta('a'), STARTING, delta('b')].map((draft) => store.append(TENANT, id, [draft]));
    checkEqual(await outcomesOf(calls), ['INVALID_STATE', 'accepted', 'accepted'], 'the outcomes');
    checkEqual(draftsOf(await readLog(store, id, 3)), [delta('a'), delta('b')], 'the new events');
  }),

  storeCase('appends only in the state that ifState names', ['STO-5'], async (store) => {
    const { id } = await running(store);
    await checkRefused(
      store.append(TENANT, id, [delta('no')], { ifState: 'queued' }),
      'INVALID_STATE',
      'the wrong ifState',
    );
    const rivals = count(5).map(() => store.append(TENANT, id, [approval(id)], { ifState: 'running' }));
    checkEqual(
      await outcomesOf(rivals),
      [...Array(4).fill('INVALID_STATE'), 'accepted'],
      'the outcomes of a race',
    );
    checkEqual(sequencesOf(await readLog(store, id)), count(4), 'the sequences');
  }),

  storeCase('applies writes in the order of the calls, awaited or not', ['STO-6'], async (store) => {
    const owner = conversation();
    const id = newId('exec');
    const drafts = [STARTING, STARTED, ...count(30).map((number) => delta(`${number}`)), COMPLETED];
    await Promise.all([
      store.createConversation(TENANT, owner),
      store.createExecution(TENANT, id, submission(owner.id)),
      ...drafts.map((draft) => store.append(TENANT, id, [draft])),
      ...count(10).map((number) => store.saveDocument(TENANT, noteOf(owner.id), `${number}`)),
    ]);
    checkEqual(draftsOf(await readLog(store, id, 1)), drafts, 'the log');
    checkEqual(await store.getDocument(TENANT, noteOf(owner.id)), '10', 'the document');
  }),

  storeCase('keeps concurrent batches whole, with no gap', ['STO-1', 'STO-4', 'STO-7'], async (store) => {
    const executions = [await running(store), await running(store)];
    async function write(id: string, writer: number): Promise<void> {
      for (const round of count(5)) {
        const batch = count(3).map((part) => delta(`${writer}.${round}.${part}`));
        const { lastSequence } = await store.append(TENANT, id, batch);
        const stored = await readLog(store, id, lastSequence - 3);
        checkEqual(draftsOf(stored.slice(0, 3)), batch, 'what is readable once append has resolved');
      }
    }
    await Promise.all(executions.flatMap(({ id }) => count(4).map((writer) => write(id, writer))));
    for (const { id } of executions)
      checkEqual(sequencesOf(await readLog(store, id)), count(63), 'the sequences');
  }),

  storeCase('lets one of several endings win', ['STO-3'], async (store) => {
    const { id } = await running(store);
    const rivals = count(5).map(() => store.append(TENANT, id, [COMPLETED]));
    checkEqual(await outcomesOf(rivals), [...Array(4).fill('INVALID_STATE'), 'accepted'], 'the outcomes');
    checkEqual(draftsOf(await readLog(store, id, 3)), [COMPLETED], 'the end of the log');
  }),

  storeCase('reads events by cursor, however large they are', ['STO-8'], async (store) => {
    const { id } = await running(store);
    const large = 'x'.repeat(3 * 2 ** 20);
    await store.append(TENANT, id, [delta(large), delta('small')]);
    for (const after of count(5, 0)) {
      const sequences = sequencesOf(await store.readEvents(TENANT, id, after, 2));
      check(sequences.length === 1 || sequences.length === 2, `one or two events after ${after}`, sequences);
      checkEqual(sequences, count(sequences.length, after + 1), `the sequences after ${after}`);
    }
    checkEqual(draftsOf(await readLog(store, id, 3)), [delta(large), delta('small')], 'the large events');
    for (const after of [5, Number.MAX_SAFE_INTEGER]) {
      checkEqual(await store.readEvents(TENANT, id, after, 10), [], `the events after ${after}`);
    }
  }),

  storeCase('records an action and its one answer', ['STO-9'], async (store) => {
    const { id } = await running(store);
    const required = approval(id);
    const actionId = required.data.id;
    await store.append(TENANT, id, [required]);
    checkEqual(await store.getAction(TENANT, actionId), required.data, 'the pending action');
    const rivals = [true, false].map((approved) => store.append(TENANT, id, [response(actionId, approved)]));
    checkEqual(await outcomesOf(rivals), ['INVALID_STATE', 'accepted'], 'the outcomes of two answers');
    const resolvedAt = (await readLog(store, id)).at(-1)?.time;
    const answered = { ...required.data, state: 'responded', resolvedAt, response: { approved: true } };
    checkEqual(await store.getAction(TENANT, actionId), answered, 'the answered action');
  }),

  storeCase('withdraws pending actions with a cancel or an ending', ['STO-10'], async (store) => {
    const error = { code: 'PROVIDER_ERROR', message: 'It broke.', retryable: false };
    const endings: [EventDraft, string[]][] = [
      [{ type: 'run.cancelling', data: {} }, ['run.cancelling', 'action.withdrawn', 'action.withdrawn']],
      [{ type: 'run.failed', data: { error } }, ['action.withdrawn', 'action.withdrawn', 'run.failed']],
    ];
    for (const [ending, types] of endings) {
      const { id } = await running(store);
      const first = approval(id);
      await store.append(TENANT, id, [first, approval(id)]);
      checkEqual((await store.append(TENANT, id, [ending])).pendingActions, [], 'the pending actions');
      checkEqual(
        (await readLog(store, id, 5)).map(({ type }) => type),
        types,
        'the new events',
      );
      const { actions } = await store.listActions(TENANT, { ...ALL, executionId: id });
      checkEqual(
        actions.map(({ state }) => state),
        ['withdrawn', 'withdrawn'],
        'the states of the actions',
      );
      await checkRefused(
        store.append(TENANT, id, [response(first.data.id)]),
        'INVALID_STATE',
        'a late answer',
      );
    }
  }),

  storeCase('finishes the writes under way before it closes', ['STO-19'], async (store, { close }) => {
    const { id } = await running(store);
    const calls = count(5).map((number) => store.append(TENANT, id, [delta(`${number}`)]));
    const [outcomes] = await Promise.all([outcomesOf(calls), close()]);
    checkEqual(outcomes, Array(5).fill('accepted'), 'the outcomes');
  }),
];
