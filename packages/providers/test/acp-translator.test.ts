import { EVENT_TYPES } from '@harness-runtime/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GEMINI } from '../src/acp/entries/gemini.ts';
import { OPENCODE } from '../src/acp/entries/opencode.ts';
import { dialectOf } from '../src/acp/provider.ts';
import { Translator } from '../src/acp/translator.ts';

const place = { workspace: '/workspace', home: import.meta.dirname, locate: async (path) => path };

function translator(dialect, approved = true) {
  const events = [];
  const turn = {
    signal: new AbortController().signal,
    emit: async (event) => void events.push(event),
    requestApproval: async () => ({ approved, reason: 'No.' }),
  };
  return { events, subject: new Translator(turn, place, dialect) };
}

const often = (...values) =>
  fc.oneof({ arbitrary: fc.constantFrom(...values), weight: 9 }, fc.jsonValue({ maxDepth: 1 }));
const some = (fields) => fc.record(fields, { requiredKeys: Object.keys(fields).slice(0, 2) });
const text = often('', 'text', '[Retry 1/9] {"code":500}. Retrying in 1s...', '[in a] (b)');
const count = often(0, 7, Number.MAX_SAFE_INTEGER);
const update = some({
  sessionUpdate: often('agent_message_chunk', 'agent_thought_chunk', 'tool_call', 'tool_call_update', 'plan'),
  toolCallId: often('a', 'a#1', 'run_shell_command__1', 'glob__1'),
  name: often('bash', 'apply_patch', 'todowrite'),
  title: text,
  kind: often('execute', 'edit', 'read', 'delete'),
  status: often('pending', 'in_progress', 'completed', 'failed'),
  rawInput: fc.oneof(some({ command: text, path: text, cwd: text, args: often(['a']) }), fc.jsonValue()),
  content: fc.oneof(
    some({ type: often('text'), text }),
    fc.array(some({ type: often('diff', 'content'), path: text, newText: text, content: some({ text }) })),
  ),
  entries: fc.array(some({ content: text, status: text }), { maxLength: 2 }),
});
const message = fc.record({
  method: often('session/update', 'session/update', 'ask', '_opencode/tokens', '_opencode/retry'),
  params: some({
    update,
    options: often(['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind }))),
    message: text,
    input: count,
    output: count,
    reasoning: count,
    cache: some({ read: count, write: count }),
  }),
});
const reply = some({
  stopReason: often('end_turn'),
  usage: some({ inputTokens: count, outputTokens: count }),
});

test.each([{ name: 'An agent' }, dialectOf(GEMINI), dialectOf(OPENCODE)])(
  'whatever $name sends, the events are valid and in order, and a denial is never an approval',
  async (dialect) => {
    const property = fc.asyncProperty(
      fc.array(message, { maxLength: 30, size: 'max' }),
      reply,
      fc.boolean(),
      async (messages, last, approved) => {
        const { events, subject } = translator(dialect, approved);
        const answers = [];
        for (const { method, params } of messages) {
          if (method !== 'ask')
            await subject.onNotification(JSON.stringify(method).replaceAll('"', ''), params);
          else
            answers.push([
              params.update,
              subject.onPermissionRequest({ ...params, toolCall: params.update }),
            ]);
        }
        await subject.finish(last);
        for (const [{ toolCallId }, answer] of answers) {
          const { optionId } = (await answer).outcome;
          const isBookkeeping = messages.some(
            ({ params: { update } }) => update.toolCallId === toolCallId && update.name === 'todowrite',
          );
          expect(optionId).not.toBe('allow_always');
          if (!approved && !isBookkeeping) expect(optionId).not.toBe('allow_once');
        }
        const states = new Map();
        for (const { type, data } of events) {
          EVENT_TYPES[type].data.parse(type === 'output.text.done' ? { text: '', ...data } : data);
          if (!type.startsWith('tool.')) continue;
          expect(states.get(data.callId)).toBe(type === 'tool.started' ? undefined : 'open');
          states.set(data.callId, type === 'tool.completed' ? 'over' : 'open');
        }
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 200 });
  },
);

test('a harness that is set up to ask fails the turn when a call succeeds unasked', async () => {
  const { subject } = translator(dialectOf(GEMINI));
  const update = { sessionUpdate: 'tool_call', toolCallId: 'run_shell_command__1', status: 'completed' };
  await subject.onNotification('session/update', { update });
  expect((await subject.failed).message).toContain('without approval');
});

test('a turn that ends normally with nothing in it is a failure where the harness hides its errors', async () => {
  const ended = { stopReason: 'end_turn' };
  expect((await translator(dialectOf(GEMINI)).subject.finish(ended)).message).toContain('no usable reply');
  expect(await translator({ name: 'An agent' }).subject.finish(ended)).toBeUndefined();
});
