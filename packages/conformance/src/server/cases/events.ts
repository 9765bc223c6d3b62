import type { ExecutionEvent } from '@harness-runtime/protocol';
import { check, checkEqual } from '../../check.ts';
import { ACCEPT_STREAM, openStream } from '../event-stream.ts';
import { dataOf, finish, play, QUESTION, respond, start, startWaiting } from '../executions.ts';
import { needsLimitWithin, serverCase } from '../server-case.ts';

const MESSAGES = Array.from({ length: 60 }, (_, index) => ({ text: `message ${index}` }));

export const eventCases = [
  serverCase('streams the backlog, follows live and ends', ['EVT-1', 'EVT-4', 'EVT-5'], async (api) => {
    const { id, action } = await startWaiting(api, { script: [...MESSAGES, QUESTION, ...MESSAGES] });
    const stream = await openStream(api, id, { query: { limit: 1 } });
    await stream.until('action.required');
    await respond(api, action, { value: 'red' });
    const { events } = await finish(api, { id, stream });
    checkEqual(dataOf(events, 'output.text.done').length, 2 * MESSAGES.length + 1, 'the number of messages');
  }),

  serverCase('gives every reader the same events', ['EVT-2'], async (api) => {
    const { id } = await start(api, { script: [{ text: 'ab', repeat: 20, delayMs: 1 }, ...MESSAGES] });
    const [{ events }, alongside] = await Promise.all([finish(api, { id }), finish(api, { id })]);
    checkEqual(alongside.events, events, 'the events of a second live reader');
    checkEqual((await finish(api, { id })).events, events, 'the events of a later reader');
  }),

  serverCase('pages through the log by cursor', ['EVT-2', 'EVT-3'], async (api) => {
    const { execution, events } = await play(api, { script: MESSAGES.slice(0, 5) });
    const { id } = execution;
    const read: ExecutionEvent[] = [];
    while (read.length < events.length) {
      const after = read.length;
      const page = await api.call('listEvents', { id, query: { after: after || undefined, limit: 4 } });
      const size = page.events.length;
      check(size >= 1 && size <= 4, 'a page of 1 to 4 events', size);
      checkEqual(page.events, events.slice(after, after + size), `the page after ${after}`);
      checkEqual(page.nextCursor, after + size, 'nextCursor');
      read.push(...(page.events as ExecutionEvent[]));
    }
    for (const after of [events.length, events.length + 5]) {
      const page = await api.call('listEvents', { id, query: { after } });
      checkEqual([page.events, page.nextCursor], [[], after], 'the events and nextCursor past the end');
    }
  }),

  serverCase('streams from the cursor in after', ['EVT-5', 'EVT-6'], async (api) => {
    const { execution, events } = await play(api);
    for (const after of [0, 2, events.length - 1]) {
      const stream = await openStream(api, execution.id, { query: { after } });
      checkEqual(await stream.toEnd(), events.slice(after), `the stream after ${after}`);
    }
  }),

  serverCase('lets Last-Event-ID win over after', ['EVT-6'], async (api) => {
    const { execution, events } = await play(api);
    for (const after of [undefined, 1, events.length]) {
      const stream = await openStream(api, execution.id, {
        query: { after },
        headers: { 'last-event-id': '3' },
      });
      checkEqual((await stream.toEnd())[0]?.sequence, 4, 'the first sequence after Last-Event-ID 3');
    }
  }),

  serverCase('answers 204 at or past the terminal event', ['EVT-7'], async (api) => {
    const { id, lastSequence } = (await play(api)).execution;
    for (const after of [lastSequence, lastSequence + 5]) {
      for (const call of [
        { query: { after }, headers: ACCEPT_STREAM },
        { headers: { ...ACCEPT_STREAM, 'last-event-id': `${after}` } },
      ]) {
        checkEqual((await api.fetch('listEvents', { id, ...call })).status, 204, `the status after ${after}`);
      }
    }
  }),

  serverCase('resumes a live execution after a disconnect', ['EVT-5', 'EVT-8'], async (api) => {
    const { id, action, stream } = await startWaiting(api, { script: [QUESTION, ...MESSAGES] });
    await stream.disconnect();
    const headers = { 'last-event-id': `${stream.events.length}` };
    // Not awaited before the answer, since a server may hold its headers back until there is an event.
    const [resumed] = await Promise.all([
      openStream(api, id, { headers }).then((second) => second.toEnd()),
      respond(api, action, { value: 'red' }),
    ]);
    const { execution, events } = await finish(api, { id });
    checkEqual(execution.state, 'succeeded', 'the state');
    checkEqual([...stream.events, ...resumed], events, 'the two streams joined');
  }),

  serverCase(
    'keeps a long message whole in its deltas',
    ['EVT-10'],
    async (api, { runtime }) => {
      const { maxMessageLength, maxBodyBytes } = runtime.limits;
      const text = 'x'.repeat(Math.min(16_384, Math.ceil(maxBodyBytes / 2)));
      const repeat = Math.floor(maxMessageLength / text.length) + 1;
      const { events } = await play(api, { script: [{ text, repeat }] });
      const length = dataOf(events, 'output.text.delta').reduce((sum, delta) => sum + delta.text.length, 0);
      checkEqual(length, text.length * repeat, 'the length of the deltas');
      const [done] = dataOf(events, 'output.text.done');
      const seen = { length: done?.text.length, truncated: done?.truncated };
      const isCut = done?.truncated && done.text.length <= maxMessageLength;
      check(isCut, `a truncated output.text.done of at most ${maxMessageLength} code units`, seen);
    },
    needsLimitWithin('maxMessageLength', 2 ** 24),
  ),
];
