import { ProtocolError } from '@harness-runtime/protocol';
import { validateUIMessages } from 'ai';
import { expect, test, vi } from 'vitest';
import { aiSdkResponse, aiSdkResumeResponse } from '../src/ai-sdk/index.ts';
import { aborted, call, newChat, say, serve, TOUR_POLICY, tour } from './adapter-support.ts';

const handle = async (api, request, options) =>
  request.method === 'GET'
    ? aiSdkResumeResponse(api, options)
    : aiSdkResponse(api, await request.json(), options);

const asked = (chat) => chat.lastMessage.parts.filter(({ state }) => state === 'approval-requested');
const decide = (chat, { approval }, approved, reason = undefined) =>
  Promise.all([chat.settled(), chat.addToolApprovalResponse({ id: approval.id, approved, reason })]);

const linesOf = ({ parts }) =>
  parts
    .filter(({ type }) => type !== 'step-start')
    .map((part) =>
      [
        (part.providerMetadata ?? part.toolMetadata)?.harness.parentCallId && '>',
        part.input?.command ?? part.toolName ?? part.type,
        part.text ?? part.state ?? part.data.steps?.[0].status ?? part.data.name ?? part.data.code,
        part.output?.colour ?? part.output ?? part.errorText ?? part.approval?.reason,
      ]
        .filter(Boolean)
        .join(' '),
    );

test.for(['runtime', 'client'])(
  'every kind of event arrives once across answers, through the %s',
  async (through) => {
    const { url } = await serve(handle, tour, { through, config: { policy: TOUR_POLICY } });
    const [onData, onToolCall] = [vi.fn(), vi.fn()];
    const chat = newChat({ url, onData, onToolCall });
    await chat.sendMessage({ text: 'go' });
    await decide(chat, asked(chat)[0], true);
    await decide(chat, asked(chat)[0], false, 'Too risky.');
    const [[{ toolCall }]] = onToolCall.mock.calls;
    expect(toolCall).toMatchObject({ toolName: 'askUser', input: { questions: [{ id: 'colour' }] } });
    const answer = (output) =>
      Promise.all([
        chat.settled(),
        chat.addToolOutput({ tool: 'askUser', toolCallId: toolCall.toolCallId, output }),
      ]);
    await answer({ wrong: 'blue' });
    expect(chat.error.message).toContain('exactly the keys');
    await answer({ colour: 'blue' });

    const lines = [
      'reasoning Think.',
      'data-plan completed',
      'broken output-error ran broken',
      'banned output-denied no',
      'data-notice POLICY_DENIED',
      'text One\n\ndata: ',
      'Agent output-available reported',
      '> text Inside.',
      '> inner output-available ran inner',
      'text two.',
      'risky output-denied Too risky.',
      'tool-askUser output-available blue',
      'text Chose blue.',
      'data-artifact a.txt',
    ];
    expect([chat.status, chat.messages.length]).toEqual(['ready', 2]);
    expect(linesOf(chat.lastMessage)).toEqual(lines);
    expect(chat.lastMessage.metadata.harness).toMatchObject({
      state: 'succeeded',
      usage: { inputTokens: 25, costUsd: 0.5 },
    });
    expect(onData.mock.calls.filter(([{ type }]) => type === 'data-tool-output')).toHaveLength(2);
    await validateUIMessages({ messages: chat.messages });

    const reloaded = newChat({ url, onToolCall });
    await reloaded.resumeStream();
    expect(linesOf(reloaded.lastMessage)).toEqual(lines.with(5, 'text One\n\ndata: two.').toSpliced(9, 1));
    expect(onToolCall).toHaveBeenCalledOnce();
  },
);

test('parallel approvals go back together, and only to their own conversation', async () => {
  const { url, runtime, options } = await serve(handle, (turn) =>
    Promise.all([call(turn, 'a'), call(turn, 'b')]).then(() => {}),
  );
  const chat = newChat({ url });
  await chat.sendMessage({ text: 'go' });
  const [a, b] = asked(chat);
  await chat.addToolApprovalResponse({ id: a.approval.id, approved: true });
  const own = options.conversationId;
  options.conversationId = (await runtime.createConversation()).id;
  await decide(chat, b, false);
  expect(chat.error.message).toContain('NOT_FOUND');
  options.conversationId = own;
  await chat.sendMessage();
  expect(linesOf(chat.lastMessage)).toEqual(['a output-available ran a', 'b output-denied no']);
});

test('a client that goes away leaves the work running, and resumes with nothing repeated', async () => {
  const gate = Promise.withResolvers();
  const { url, runtime, executions } = await serve(handle, async (turn) => {
    await say(turn, 'm', 'Before ');
    await gate.promise;
    await say(turn, 'm', 'and after.');
  });
  const streamEvents = vi.spyOn(runtime, 'streamEvents');
  const chat = newChat({ url });
  await chat.resumeStream();
  expect([chat.status, chat.messages]).toEqual(['ready', []]);
  const sending = chat.sendMessage({ text: 'go' });
  await vi.waitUntil(() => chat.messages[1]?.parts.at(-1)?.text && streamEvents.mock.calls.length, 30_000);
  await Promise.all([aborted(streamEvents.mock.lastCall[1].signal), chat.stop(), sending]);
  gate.resolve();
  await chat.resumeStream();
  expect(chat.messages.map(linesOf)).toEqual([['text go'], ['text Before and after.']]);
  expect(await executions()).toMatchObject([{ state: 'succeeded' }]);
});

test('a failure keeps its output, a cancel ends the message, and a new message replaces a waiting turn', async () => {
  const { url, runtime, executions } = await serve(handle, async (turn) => {
    await say(turn, 'm', turn.input);
    if (turn.input === 'fail') throw new ProtocolError('MODEL_AUTH', 'Bad key.');
    await call(turn, 'a');
  });
  const chat = newChat({ url });
  await chat.sendMessage({ text: 'fail' });
  await chat.regenerate();
  expect([chat.error.message, linesOf(chat.lastMessage)]).toEqual(['Bad key.', ['text fail']]);
  expect(chat.lastMessage.metadata.harness).toMatchObject({ state: 'failed', error: { code: 'MODEL_AUTH' } });

  await chat.sendMessage({ text: 'first' });
  await chat.sendMessage({ text: 'second' });
  await runtime.cancelExecution(chat.lastMessage.id);
  await decide(chat, asked(chat)[0], true);
  expect([chat.status, chat.lastMessage.metadata.harness.state]).toEqual(['ready', 'cancelled']);
  expect(chat.lastMessage.parts.find(({ approval }) => approval).state).toBe('output-denied');
  expect((await executions()).map(({ state }) => state)).toEqual([
    'cancelled',
    'cancelled',
    'failed',
    'failed',
  ]);
  await validateUIMessages({ messages: chat.messages });
});

test('files go inline, and anything else is refused before it starts', async () => {
  const api = { startExecution: vi.fn().mockRejectedValue(new ProtocolError('RATE_LIMITED', 'Later.')) };
  const statusOf = async (role, ...parts) =>
    (await aiSdkResponse(api, { messages: [{ id: 'u', role, parts }] }, { conversationId: 'c' })).status;
  expect(await statusOf('user', { type: 'file', url: 'blob:abc' })).toBe(400);
  expect(await statusOf('user', { type: 'text', text: ' ' })).toBe(400);
  expect(await statusOf('assistant')).toBe(400);
  expect(api.startExecution).not.toHaveBeenCalled();
  expect(
    await statusOf('user', { type: 'file', filename: 'a.txt', url: 'data:text/plain;base64,aGk=' }),
  ).toBe(429);
  expect(api.startExecution.mock.lastCall[0].input).toEqual([{ type: 'file', name: 'a.txt', data: 'aGk=' }]);
});

test('options with no conversation show nothing of any other', async () => {
  const { url, runtime } = await serve(handle, (turn) => say(turn, 'm', 'Private.'));
  await newChat({ url }).sendMessage({ text: 'go' });
  const reply = await aiSdkResumeResponse(runtime, {});
  expect([reply.status, await reply.text()]).toEqual([400, expect.stringContaining('conversationId')]);
});

test('an approval shows what is asked, where that is more than the call began with', async () => {
  const { url } = await serve(handle, async (turn) => {
    const started = { callId: 'a', name: 'shell', kind: 'execute', input: {} };
    await turn.emit({ type: 'tool.started', data: started });
    await turn.requestApproval({ ...started, input: { command: 'rm notes.txt' } });
  });
  const chat = newChat({ url });
  await chat.sendMessage({ text: 'go' });
  expect(asked(chat)[0].approval.descriptor.harness.action.payload.input).toEqual({
    command: 'rm notes.txt',
  });
});
