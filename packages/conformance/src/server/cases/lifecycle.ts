import type { ExecutionEvent } from '@harness-runtime/protocol';
import { checkEqual } from '../../check.ts';
import type { Api } from '../api.ts';
import { checkFold } from '../check-log.ts';
import { openStream } from '../event-stream.ts';
import {
  APPROVAL,
  dataOf,
  executionIdsIn,
  FAILURE,
  finish,
  LONG_SLEEP,
  play,
  QUESTION,
  respond,
  start,
  startWaiting,
} from '../executions.ts';
import { listAll } from '../pages.ts';
import { serverCase, unique } from '../server-case.ts';
import { checkNotFound } from './errors.ts';

function runTypes(events: ExecutionEvent[]): string[] {
  return events.map(({ type }) => type).filter((type) => type.startsWith('run.'));
}

async function statesOf(api: Api, executions: { id: string }[]): Promise<string[]> {
  return Promise.all(executions.map(async ({ id }) => (await api.call('getExecution', { id })).state));
}

export const lifecycleCases = [
  serverCase('returns what it was given', ['MOD-1', 'HTTP-1'], async (api) => {
    const metadata = { text: 'é😀', nested: { list: [1, 2.5, null, false] } };
    const conversation = await api.call('createConversation', { body: { metadata } });
    checkEqual(conversation.metadata, metadata, 'the metadata of the conversation');
    checkEqual(await api.call('getConversation', { id: conversation.id }), conversation, 'the conversation');

    const given = { metadata, input: [{ type: 'text', text: 'hi' }], requiredCapabilities: ['event.replay'] };
    const absent = { metadata: {}, input: 'hello', requiredCapabilities: [] };
    for (const [task, wanted] of [
      [given, given],
      [{}, absent],
    ]) {
      const { execution } = await play(api, { conversationId: conversation.id, ...task });
      const { metadata, input, requiredCapabilities } = execution;
      checkEqual({ metadata, input, requiredCapabilities }, wanted, 'the fields of the execution');
    }
  }),

  serverCase('returns the fold of the log at every stage', ['STA-1', 'STA-3'], async (api) => {
    const accepted = await start(api, { script: [{ text: 'first' }, APPROVAL, QUESTION] });
    const { id } = accepted;
    const stream = await openStream(api, id);
    const seen = [accepted];
    for (const [state, body] of [
      ['awaiting_approval', { approved: true }],
      ['awaiting_input', { value: 'red' }],
    ] as const) {
      const action = await stream.until('action.required');
      const waiting = await api.call('getExecution', { id });
      checkEqual(waiting.state, state, `the state with an ${action.kind} pending`);
      seen.push(
        waiting,
        ...(await listAll(api, 'executions', { query: { conversationId: accepted.conversationId } })),
      );
      seen.push(await respond(api, action, body));
    }
    const { events } = await finish(api, { id, stream });
    for (const execution of seen) checkFold(execution, events);
  }),

  serverCase('runs the executions of a conversation one at a time, in order', ['MOD-2'], async (api) => {
    const first = await startWaiting(api);
    const task = { conversationId: first.conversationId, script: [QUESTION] };
    const all = [first, await start(api, task), await start(api, task)];
    for (const [turn, { id }] of all.entries()) {
      const stream = await openStream(api, id);
      const action = await stream.until('action.required');
      const wanted = all.map((_, index) => (index < turn ? 'succeeded' : 'queued')) as string[];
      checkEqual(
        await statesOf(api, all),
        wanted.with(turn, 'awaiting_input'),
        `the states in turn ${turn + 1}`,
      );
      await respond(api, action, { value: 'red' });
      await finish(api, { id, stream });
    }
  }),

  serverCase('goes on after a cancelled or failed execution', ['MOD-3'], async (api) => {
    const first = await startWaiting(api);
    const { conversationId } = first;
    const second = await start(api, { conversationId, script: [FAILURE] });
    const third = await start(api, { conversationId });
    await api.call('cancelExecution', { id: first.id });
    await finish(api, third);
    checkEqual(
      await statesOf(api, [first, second, third]),
      ['cancelled', 'failed', 'succeeded'],
      'the states',
    );
  }),

  serverCase('cancels a queued execution without starting it', ['STA-4'], async (api) => {
    const first = await startWaiting(api);
    const { conversationId } = first;
    const { id } = await start(api, { conversationId });
    const cancelled = await api.call('cancelExecution', { id, body: { reason: 'not needed' } });
    checkEqual(cancelled.state, 'cancelled', 'the state in the reply');
    await respond(api, first.action, { value: 'red' });
    await play(api, { conversationId });
    const { events } = await finish(api, { id });
    checkEqual(runTypes(events), ['run.queued', 'run.cancelled'], 'the run events');
    checkEqual(dataOf(events, 'run.cancelled')[0]?.reason, 'not needed', 'the reason');
  }),

  serverCase('cancels a running execution and keeps its output', ['STA-5', 'STA-7'], async (api) => {
    const { id } = await start(api, { script: [{ text: 'before' }, LONG_SLEEP, { text: 'after' }] });
    const stream = await openStream(api, id);
    await stream.until('output.text.done');
    await api.call('cancelExecution', { id, body: { reason: 'enough' } });
    const { execution, events } = await finish(api, { id, stream });
    checkEqual(runTypes(events).slice(-2), ['run.cancelling', 'run.cancelled'], 'the last run events');
    const reasons = [...dataOf(events, 'run.cancelling'), ...dataOf(events, 'run.cancelled')];
    checkEqual(
      reasons.map(({ reason }) => reason),
      ['enough', 'enough'],
      'their reasons',
    );
    checkEqual(execution.finalOutput, 'before', 'finalOutput');
  }),

  serverCase('closes a message that a cancel cuts short', ['STA-5', 'STA-7', 'EVT-9'], async (api) => {
    const { id } = await start(api, { script: [{ text: 'x', repeat: 1_000_000, delayMs: 5 }] });
    const stream = await openStream(api, id);
    await stream.until('output.text.delta');
    await api.call('cancelExecution', { id });
    const { execution } = await finish(api, { id, stream });
    checkEqual(
      [execution.state, execution.finalOutput?.[0]],
      ['cancelled', 'x'],
      'the state and first output',
    );
  }),

  serverCase('changes nothing on a repeated or late cancel', ['STA-6', 'STA-2'], async (api) => {
    const waiting = await startWaiting(api);
    await Promise.all([1, 2, 3].map(() => api.call('cancelExecution', { id: waiting.id })));
    const ended = [await finish(api, waiting), await play(api), await play(api, { script: [FAILURE] })];
    for (const { execution } of ended) {
      checkEqual(
        await api.call('cancelExecution', { id: execution.id }),
        execution,
        'the reply to a late cancel',
      );
    }
  }),

  serverCase('deletes a conversation with all that is in it', ['MOD-4'], async (api) => {
    const idempotencyKey = unique();
    const { id: conversationId } = await api.call('createConversation', { body: { idempotencyKey } });
    const { id, action } = await startWaiting(api, { conversationId, idempotencyKey });
    await start(api, { conversationId });
    await api.call('deleteConversation', { id: conversationId });

    await checkNotFound(api, { conversationId, id, actionId: action.id });
    checkEqual(await executionIdsIn(api, conversationId), [], 'its executions');
    checkEqual(await listAll(api, 'actions', { query: { executionId: id } }), [], 'its actions');
    const next = await api.call('createConversation', {
      body: { idempotencyKey, metadata: { again: true } },
    });
    await play(api, { conversationId: next.id, idempotencyKey });
  }),
];
