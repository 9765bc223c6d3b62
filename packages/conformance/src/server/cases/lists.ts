import type { MockStep } from '@harness-runtime/protocol';
import { check, checkEqual } from '../../check.ts';
import {
  dataOf,
  FAILURE,
  finish,
  idsOf,
  play,
  QUESTION,
  respond,
  start,
  startWaiting,
} from '../executions.ts';
import { listAll, pagesOf } from '../pages.ts';
import { serverCase, unique } from '../server-case.ts';

/** With room for the rest of the request. */
const BYTES_PER_ARTIFACT = 100;
const DEFAULT_LIMIT = 100;
const MOST_ARTIFACTS = 2000;

function artifacts(count: number): MockStep[] {
  return Array.from({ length: count }, (_, index) => ({
    artifact: { name: `out/${index}.txt`, mediaType: 'text/plain' },
  }));
}

export const listCases = [
  serverCase('lists conversations newest first', ['HTTP-7'], async (api) => {
    const own: string[] = [];
    while (own.length < 5) own.unshift((await api.call('createConversation')).id);
    const listed: string[] = [];
    // Other clients' conversations can lie among these, and any number can lie behind them.
    for await (const page of pagesOf(api, 'conversations', { query: { limit: 2 } })) {
      listed.push(...idsOf(page).filter((id) => own.includes(id)));
      if (listed.length >= own.length) break;
    }
    checkEqual(listed, own, 'the conversations of this case');
  }),

  serverCase('gives each record once while newer ones arrive', ['HTTP-7'], async (api) => {
    const { id: conversationId } = await api.call('createConversation');
    const own: string[] = [];
    while (own.length < 5) own.unshift((await start(api, { conversationId })).id);
    const listed: string[] = [];
    for await (const page of pagesOf(api, 'executions', { query: { conversationId, limit: 2 } })) {
      listed.push(...idsOf(page));
      await start(api, { conversationId });
    }
    checkEqual(listed, own, 'the executions over all pages');
  }),

  serverCase('keeps a page within its limit', ['HTTP-8'], async (api, { runtime }) => {
    const { maxPageSize, maxBodyBytes } = runtime.limits;
    const mostInBody = Math.floor(maxBodyBytes / BYTES_PER_ARTIFACT);
    const count = Math.min(Math.max(maxPageSize, DEFAULT_LIMIT) + 1, MOST_ARTIFACTS, mostInBody);
    const { id } = (await play(api, { script: artifacts(count) })).execution;
    for (const limit of [1, undefined, maxPageSize + 1]) {
      const { length } = (await api.call('listArtifacts', { id, query: { limit } })).artifacts;
      const most = Math.min(limit ?? DEFAULT_LIMIT, maxPageSize);
      check(length <= most, `at most ${most} items for the limit ${limit ?? 'left out'}`, length);
    }
  }),

  serverCase('lists only what matches every filter', ['HTTP-9'], async (api) => {
    await play(api);
    const done = await startWaiting(api);
    const { conversationId } = done;
    await respond(api, done.action, { value: 'red' });
    const live = await startWaiting(api, { conversationId, script: [QUESTION, QUESTION] });
    await respond(api, live.action, { value: 'red' });
    const pending = await live.stream.until('action.required');

    const filters = [
      ['executions', { conversationId }, [live.id, done.id]],
      ['executions', { conversationId, state: 'succeeded' }, [done.id]],
      ['executions', { conversationId, state: 'failed' }, []],
      ['executions', { conversationId: unique() }, []],
      ['actions', { executionId: live.id }, [pending.id, live.action.id]],
      ['actions', { executionId: live.id, state: 'pending' }, [pending.id]],
      ['actions', { executionId: unique() }, []],
    ] as const;
    for (const [list, query, wanted] of filters) {
      checkEqual(
        idsOf(await listAll(api, list, { query })),
        wanted,
        `the ${list} for ${JSON.stringify(query)}`,
      );
    }
  }),

  serverCase(
    'lists the artifacts of the log, during and after a failing turn',
    ['ART-1', 'HTTP-7'],
    async (api) => {
      const { conversationId } = (await play(api, { script: artifacts(1) })).execution;
      const waiting = await startWaiting(api, {
        conversationId,
        script: [...artifacts(3), QUESTION, FAILURE],
      });
      const call = { id: waiting.id, query: { limit: 2 } };
      const logged = dataOf(waiting.stream.events, 'artifact.created').reverse();
      checkEqual(logged.length, 3, 'the number of artifact.created events');
      checkEqual(await listAll(api, 'artifacts', call), logged, 'the artifacts during the turn');
      await respond(api, waiting.action, { value: 'red' });
      await finish(api, waiting);
      checkEqual(await listAll(api, 'artifacts', call), logged, 'the artifacts after the failure');
    },
  ),
];
