import { ProtocolError } from '@harness-runtime/protocol';
import { expect, test, vi } from 'vitest';
import { agUiResponse } from '../src/ag-ui/index.ts';
import { aborted, call, say, TOUR_POLICY, tour } from './adapter-support.ts';
import { lineOf, setUp, user } from './ag-ui-support.ts';

test.for(['runtime', 'client'])(
  'every kind of event arrives once across interrupts, through the %s',
  async (through) => {
    const { agent, run, resume } = await setUp(tour, { through, config: { policy: TOUR_POLICY } });
    const first = await run();
    const { subagentRunId } = first.find(({ type }) => type === 'SUBAGENT_STARTED');
    const [interrupt] = agent.pendingInterrupts;
    expect(interrupt).toMatchObject({
      reason: 'tool_call',
      subagentRunId,
      toolCallId: agent.messages.at(-1).toolCalls[0].id,
    });
    expect(first.slice(-2)).toMatchObject([
      { type: 'SUBAGENT_FINISHED', outcome: { type: 'suspended', interruptIds: [interrupt.id] } },
      { type: 'RUN_FINISHED', usage: [{ inputTokens: 10, outputTokens: 1 }] },
    ]);

    const second = await resume({ approved: true });
    expect(second.filter(({ type }) => /SUBAGENT|CUSTOM/.test(type))).toMatchObject([
      { type: 'SUBAGENT_STARTED', subagentRunId },
      { name: 'harness.tool-output', value: { toolCallId: interrupt.toolCallId, text: 'piece' } },
      { type: 'SUBAGENT_FINISHED', subagentRunId },
    ]);
    await resume({ approved: false, reason: 'Too risky.' });
    expect(agent.pendingInterrupts).toMatchObject([
      { reason: 'input_required', responseSchema: { properties: { colour: { examples: ['red'] } } } },
    ]);
    expect((await resume({ colour: 'blue' })).at(-1)).toMatchObject({
      outcome: { type: 'success' },
      usage: [{ inputTokens: 15, outputTokens: 3 }],
      metadata: { harness: { usage: { inputTokens: 25, costUsd: 0.5 } } },
    });
    expect(agent.messages.map(lineOf)).toEqual([
      'user go',
      'reasoning Think.',
      'plan completed',
      'assistant {"command":"broken"}',
      'tool failed ran broken',
      'assistant {"command":"banned"}',
      'notice POLICY_DENIED',
      'tool denied no',
      'assistant One\n\ndata: two.',
      'assistant {}',
      'tool succeeded reported',
      '> assistant Inside.',
      '> assistant {"command":"inner"}',
      '> tool succeeded ran inner',
      'assistant {"command":"risky"}',
      'tool denied no',
      'assistant Chose blue.',
      'artifact a.txt',
    ]);
  },
);

test('a resume must answer each interrupt soundly, and a refused one can be sent again', async () => {
  const { agent, url, run, resume, runtime, options } = await setUp((turn) =>
    Promise.all([call(turn, 'a'), call(turn, 'b')]).then(() => {}),
  );
  await run();
  const open = agent.pendingInterrupts;
  const yes = ({ id }) => ({ interruptId: id, status: 'resolved', payload: { approved: true } });
  const refusalOf = async (body) => {
    const reply = await fetch(url, {
      method: 'POST',
      body: JSON.stringify({ threadId: 't', runId: 'r', messages: [], ...body }),
    });
    return /"code":"(\w+)"/.exec(await reply.text())?.[1];
  };
  expect(open).toHaveLength(2);
  expect(await refusalOf({ resume: [yes(open[0])] })).toBe('VALIDATION_ERROR');
  expect(await refusalOf({ resume: [yes({ id: 'made-up' })] })).toBe('VALIDATION_ERROR');
  expect(await refusalOf({ messages: 1 })).toBe('VALIDATION_ERROR');
  expect(await refusalOf({ messages: [user('something else')] })).toBe('INVALID_STATE');
  const own = options.conversationId;
  options.conversationId = (await runtime.createConversation()).id;
  expect(await refusalOf({ resume: open.map(yes) })).toBe('NOT_FOUND');
  options.conversationId = own;
  const edited = await resume({ approved: true }, { approved: true, editedArgs: {} });
  expect(edited.at(-1)).toMatchObject({ type: 'RUN_ERROR', message: expect.stringContaining('editedArgs') });
  expect((await runtime.listActions({ state: 'pending' })).actions).toHaveLength(2);

  await resume({ approved: true }, undefined);
  expect(agent.messages.filter(({ role }) => role === 'tool').map(lineOf)).toEqual([
    'tool succeeded ran a',
    'tool denied no',
  ]);
});

test('a client that goes away leaves the work running, and catches up with nothing repeated', async () => {
  const gate = Promise.withResolvers();
  const { agent, run, runtime, executions } = await setUp(async (turn) => {
    await say(turn, 'm', 'Before ');
    await gate.promise;
    await say(turn, 'm', 'and after.');
  });
  const streamEvents = vi.spyOn(runtime, 'streamEvents');
  const running = run();
  await vi.waitUntil(() => agent.messages[1]?.content && streamEvents.mock.calls.length, 30_000);
  const released = aborted(streamEvents.mock.lastCall[1].signal);
  agent.abortRun();
  await Promise.allSettled([running, released]);
  gate.resolve();
  await run();
  expect(agent.messages.map(lineOf)).toEqual(['user go', 'assistant Before and after.']);
  expect(await executions()).toMatchObject([{ state: 'succeeded' }]);
});

test('a resume that broke off is sent again, and repeats nothing', async () => {
  const gate = Promise.withResolvers();
  const { agent, run, resume } = await setUp(async (turn) => {
    await say(turn, 'm', 'One, ');
    await call(turn, 'a');
    await say(turn, 'm', 'two, ');
    await gate.promise;
    await say(turn, 'm', 'three.');
  });
  await run();
  const resuming = resume({ approved: true });
  await vi.waitUntil(() => agent.messages[1].content.includes('two'), 30_000);
  agent.abortRun();
  await Promise.allSettled([resuming]);
  gate.resolve();
  await resume({ approved: true });
  expect(agent.messages.slice(1).map(lineOf)).toEqual([
    'assistant One, two, three.',
    'assistant {"command":"a"}',
    'tool succeeded ran a',
  ]);
});

test('failure, refusal and cancel each end the run, and turns keep their messages apart', async () => {
  const { agent, run, resume, runtime, options, executions } = await setUp(async (turn) => {
    await say(turn, 'm', turn.input);
    if (turn.input === 'go') throw new ProtocolError('MODEL_AUTH', 'Bad key.');
    await call(turn, 'a');
  });
  expect((await run()).at(-1)).toMatchObject({ type: 'RUN_ERROR', code: 'MODEL_AUTH', message: 'Bad key.' });
  agent.addMessage({ id: 'parts', role: 'user', content: [{ type: 'text', text: 'again' }] });
  await run();
  await runtime.cancelExecution((await executions())[0].id);
  expect((await resume({ approved: true })).at(-1)).toMatchObject({ outcome: { type: 'cancelled' } });
  expect(agent.messages.filter(({ role }) => role === 'assistant').map(lineOf)).toEqual([
    'assistant go',
    'assistant again',
    'assistant {"command":"a"}',
  ]);
  options.providerId = 'absent';
  agent.addMessage(user('more'));
  expect((await run()).at(-1)).toMatchObject({ type: 'RUN_ERROR', code: 'PROVIDER_NOT_FOUND' });
});

test('with an interrupt open, a request that was never answered joins it, and the same words anew are refused', async () => {
  const { agent, run, executions } = await setUp((turn) => call(turn, 'a'));
  const unanswered = agent.clone();
  await run();
  await unanswered.runAgent();
  expect(unanswered.pendingInterrupts).toEqual(agent.pendingInterrupts);

  agent.pendingInterrupts = [];
  agent.addMessage(user('go', 'second'));
  expect((await run()).at(-1)).toMatchObject({ type: 'RUN_ERROR', code: 'INVALID_STATE' });
  expect(await executions()).toHaveLength(1);
});

test('options with no conversation show nothing of any other', async () => {
  const { run, runtime } = await setUp((turn) => say(turn, 'm', 'Private.'));
  await run();
  const reply = await agUiResponse(runtime, { threadId: 't', runId: 'r', messages: [] }, {});
  const text = await reply.text();
  expect(text).toMatch(/VALIDATION_ERROR.*conversationId/);
  expect(text).not.toContain('Private.');
});
