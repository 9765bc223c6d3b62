import { join } from 'node:path';
import { EVENT_TYPES, ProtocolError } from '@harness-runtime/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HeldReports } from '../src/claude-code/hooks.ts';
import { Translator } from '../src/claude-code/translator.ts';
import { converse } from './claude-code-support.ts';

const SUCCESS = { type: 'result', subtype: 'success', is_error: false };
const said = (...content) => ({ type: 'assistant', message: { id: 'm', content } });
const USE = said({ type: 'tool_use', id: 'call', name: 'LaterTool', input: {} });
const RESULT = { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'call' }] } };
const REQUEST = {
  type: 'control_request',
  request_id: 'request',
  request: { subtype: 'can_use_tool', tool_name: 'LaterTool', tool_use_id: 'call', input: {} },
};

async function play(steps, options) {
  const { run } = await converse({ options: { command: join(import.meta.dirname, 'claude-code-fake.ts') } });
  return run(JSON.stringify(steps), options);
}

test.each([0, 3])('an exit with code %i and no result fails the turn and keeps its text', async (exit) => {
  const turn = await play([said({ type: 'text', text: 'Half' }), { exit }]);
  expect(turn.error.code).toBe('PROVIDER_ERROR');
  expect(turn.error.message).toContain(`exited with code ${exit}`);
  expect(turn.all('output.text.done')).toMatchObject([{ text: 'Half' }]);
});

test('an exit before the prompt is read fails the turn', async () => {
  const { run } = await converse({ options: { command: 'false' } });
  expect((await run('hello')).error.message).toContain('exited with code 1');
});

test('garbage and unknown messages give notices, and known noise does not', async () => {
  const noise = [{ type: 'keep_alive' }, { type: 'system', subtype: 'status' }];
  const garbage = ['{not json', '[1]', { type: 'later' }, { type: 'assistant' }, said({ type: 'later' })];
  const turn = await play([...noise, ...garbage, SUCCESS]);
  expect(turn.state).toBe('succeeded');
  expect(turn.all('notice').map(({ code }) => code)).toEqual(garbage.map(() => 'OUTPUT_SKIPPED'));
});

test('a long wait and a change of model are notices, and the pieces of a cut answer are one message', async () => {
  const piece = (id, text, stop_reason) =>
    [
      { type: 'message_start', message: { id } },
      { type: 'content_block_start', content_block: { type: 'thinking' } },
      { type: 'content_block_delta', delta: { text } },
      { type: 'message_delta', delta: { stop_reason } },
      { type: 'message_stop' },
    ].map((event) => ({ type: 'stream_event', event }));
  const turn = await play([
    { type: 'system', subtype: 'api_retry', attempt: 5, error_status: 429, retry_delay_ms: 35_000 },
    { type: 'system', subtype: 'model_refusal_fallback', original_model: 'one', fallback_model: 'two' },
    ...piece('a', 'First half, ', 'max_tokens'),
    ...piece('b', 'second half.', 'end_turn'),
    SUCCESS,
  ]);
  expect(turn).toMatchObject({ state: 'succeeded', finalOutput: 'First half, second half.' });
  expect(turn.all('notice')).toMatchObject([
    { code: 'MODEL_RETRY' },
    { code: 'MODEL_CHANGED', message: expect.stringMatching(/one refused.* two/) },
  ]);
});

test('a request of an unknown kind is refused', async () => {
  const turn = await play([{ ...REQUEST, request: { subtype: 'later' } }, { receive: true }, { exit: 1 }]);
  expect(JSON.parse(turn.error.details.stderrTail).response).toMatchObject({ subtype: 'error' });
});

test('an unknown tool asks, and its approval is withdrawn when the harness takes it back', async () => {
  const steps = [
    { type: 'system', subtype: 'init' },
    { type: 'system', subtype: 'task_started', task_id: 'agent', tool_use_id: 'parent' },
    { ...REQUEST, request: { ...REQUEST.request, agent_id: 'agent' } },
    { type: 'control_cancel_request', request_id: 'request' },
    { receive: true },
    { exit: 0 },
  ];
  const turn = await play(steps, { cancelOn: ({ type }) => type === 'action.withdrawn' });
  expect(turn.all('tool.started')).toMatchObject([
    { name: 'LaterTool', kind: 'other', parentCallId: 'parent' },
  ]);
  expect(turn.all('action.withdrawn')).toMatchObject([{ reason: 'provider' }]);
});

test('a tool that ran without asking fails the turn', async () => {
  const turn = await play([USE, RESULT, SUCCESS]);
  expect(turn.error.message).toContain('ran LaterTool without approval');
});

test('damaged messages give only valid events, and never an approval', async () => {
  const event = (fields) => ({ type: 'stream_event', event: fields });
  const input = { file_path: 'a', pattern: '*', todos: [{ content: 'a', status: 'pending' }] };
  const usage = { input_tokens: 1, output_tokens: 1 };
  const samples = [
    ...['Edit', 'Glob', 'TodoWrite'].map((name) => said({ type: 'tool_use', id: 'call', name, input })),
    said({ type: 'text', text: 'a' }, { type: 'thinking', thinking: 'a' }),
    event({ type: 'message_start', message: { id: 'm', usage } }),
    event({ type: 'content_block_delta', delta: { text: 'a' } }),
    event({ type: 'message_delta', usage }),
    { type: 'system', subtype: 'api_retry', attempt: 1, error_status: 500 },
    { ...RESULT, tool_use_result: { originalFile: 'a', oldString: 'a', newString: 'b' } },
    { ...SUCCESS, model_usage_since_last_result: { m: { inputTokens: 1, outputTokens: 1, costUSD: 1 } } },
    REQUEST,
  ];
  const anything = fc.jsonValue({ maxDepth: 2 });
  const fieldsOf = (value) =>
    Array.isArray(value)
      ? fc.tuple(...value.map(damaged))
      : fc.record(Object.fromEntries(Object.entries(value).map(([key, field]) => [key, damaged(field)])));
  const damaged = (value) =>
    fc.oneof(
      { weight: 9, arbitrary: typeof value === 'object' ? fieldsOf(value) : fc.constant(value) },
      { weight: 1, arbitrary: anything },
    );
  const place = { workspace: '/workspace', home: '/home', locate: async (path) => path };

  const property = fc.asyncProperty(fc.array(fc.oneof(...samples.map(fieldsOf))), async (messages) => {
    const [events, answers] = [[], []];
    const turn = {
      signal: new AbortController().signal,
      emit: async (emitted) => void events.push(emitted),
      requestApproval: async () => ({ approved: false, reason: 'No.' }),
    };
    const translator = new Translator(turn, place, (answer) => answers.push(answer));
    for (const message of messages) {
      await translator.handle(message).catch((error) => expect(error).toBeInstanceOf(ProtocolError));
    }
    for (const { type, data } of events) {
      EVENT_TYPES[type].data.parse(type === 'output.text.done' ? { text: '', ...data } : data);
    }
    expect(answers.filter(({ response }) => response?.response?.behavior === 'allow')).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});

test("a background command's report that overtakes the prompt is held for it, and does not end the turn", async () => {
  const prompted = (prompt) => ({
    type: 'control_request',
    request_id: 'hook',
    request: { subtype: 'hook_callback', input: { hook_event_name: 'UserPromptSubmit', prompt } },
  });
  const report = '<task-notification>\nIt ended.</task-notification>';
  const answers = [];
  const turn = { prompt: 'Go on.', signal: new AbortController().signal, emit: async () => {} };
  const translator = new Translator(turn, {}, ({ response }) => answers.push(response.response));
  const outcomes = [];
  for (const message of [prompted(report), { ...SUCCESS, origin: {} }, prompted('Go on.'), SUCCESS])
    outcomes.push(await translator.handle(message));
  expect(outcomes.map(Boolean)).toEqual([false, false, false, true]);
  expect(answers).toMatchObject([
    { decision: 'block' },
    { hookSpecificOutput: { additionalContext: report } },
  ]);
});

test('the model is told once how many held reports were left out', () => {
  const reports = new HeldReports();
  const prompts = Array.from({ length: 23 }, (_, index) => `Report ${index}`);
  for (const prompt of prompts) reports.hold({ hook_event_name: 'UserPromptSubmit', prompt });
  expect(reports.release().hookSpecificOutput.additionalContext.split('\n')).toEqual([
    expect.stringContaining('left out: 3'),
    ...prompts.slice(3),
  ]);
  expect(reports.release()).toEqual({});
});
