import { ProtocolError } from '@harness-runtime/protocol';
import { describe, expect, test, vi } from 'vitest';
import { createMemoryStore } from '../src/index.ts';
import { aborted, say, setUp, shell, typesOf, useFakeClock } from './support.ts';

const ALLOW = { default: 'allow' };

describe('failures', () => {
  test.each([
    [
      new ProtocolError('MODEL_AUTH', 'Bad key.'),
      { code: 'MODEL_AUTH', message: 'Bad key.', retryable: false },
    ],
    [new ProtocolError('MODEL_RATE_LIMITED', 'Slow down.'), { code: 'MODEL_RATE_LIMITED', retryable: true }],
    [new ProtocolError('NOT_FOUND', 'Lost.'), { code: 'PROVIDER_ERROR' }],
    [new Error('boom'), { code: 'PROVIDER_ERROR', message: 'The provider failed: boom' }],
    [
      { message: 'from a library' },
      { code: 'PROVIDER_ERROR', message: expect.stringContaining('from a library') },
    ],
    [Object.create(null), { code: 'PROVIDER_ERROR' }],
    [undefined, { code: 'PROVIDER_ERROR' }],
  ])('a provider that throws %s fails with a stable code, and its output is kept', async (thrown, error) => {
    const { complete } = await setUp(async (turn) => {
      await say(turn, 'partial');
      await turn.emit({ type: 'tool.started', data: shell('ls') });
      throw thrown;
    });
    const execution = await complete();
    expect(execution).toMatchObject({ state: 'failed', error, finalOutput: 'partial' });
    expect(execution.events.at(-2)).toMatchObject({ type: 'tool.completed', data: { status: 'cancelled' } });
  });

  test.each([
    [{ type: 'run.completed', data: {} }, 'run.completed'],
    [{ type: 'action.responded', data: { actionId: 'a', approved: true } }, 'action.responded'],
    [{ type: 'output.text.delta', data: { text: 'a' } }, 'messageId'],
    [
      {
        type: 'provider.event',
        data: { name: 'a.b', payload: JSON.parse('['.repeat(9999) + ']'.repeat(9999)) },
      },
      'nested',
    ],
    [null, 'failed'],
  ])('an event that a provider may not emit fails the turn (%#)', async (event, named) => {
    const { complete } = await setUp((turn) => turn.emit(event));
    expect((await complete()).error).toMatchObject({
      code: 'PROVIDER_ERROR',
      message: expect.stringContaining(named),
    });
  });

  test('a provider that ignores the cancel is abandoned, and is heard no more', async () => {
    let handle = null;
    const run = (turn) => {
      handle = turn;
      say(turn, 'a');
      return new Promise(() => {});
    };
    const { start, until, finish, runtime } = await setUp(run, { limits: { stopGraceMs: 1 } });
    const execution = await start({ config: { policy: ALLOW } });
    await until(execution, 'output.text.delta');
    await runtime.cancelExecution(execution.id);
    const { state, lastSequence } = await finish(execution);
    await say(handle, 'late');
    expect(await handle.requestApproval(shell('late'))).toMatchObject({ approved: false });
    expect(state).toBe('cancelled');
    expect((await runtime.getExecution(execution.id)).lastSequence).toBe(lastSequence);
  });
});

describe('limits', () => {
  test('the call after maxSteps never runs', async () => {
    const ran = [];
    const { complete } = await setUp(async (turn) => {
      for (const id of ['a', 'b', 'c'])
        if ((await turn.requestApproval(shell('ls', id))).approved) ran.push(id);
    });
    const { error } = await complete({ config: { policy: ALLOW, limits: { maxSteps: 2 } } });
    expect(error).toMatchObject({ code: 'LIMIT_EXCEEDED', details: { limit: 'maxSteps' } });
    expect(ran).toEqual(['a', 'b']);
  });

  test('timeoutMs counts working time, and not the wait for a person', async () => {
    useFakeClock();
    const { start, until, finish, runtime } = await setUp(async (turn) => {
      await vi.advanceTimersByTimeAsync(600);
      await turn.requestApproval(shell('ls'));
      await say(turn, 'resumed');
      await aborted(turn.signal);
    });
    const execution = await start({ config: { limits: { timeoutMs: 1000 } } });
    const { data: action } = await until(execution, 'action.required');
    await vi.advanceTimersByTimeAsync(60_000);
    await runtime.respondToAction(execution.id, action.id, { approved: true });
    await until(execution, 'output.text.delta');
    await vi.advanceTimersByTimeAsync(399);
    expect((await runtime.getExecution(execution.id)).state).toBe('running');
    await vi.advanceTimersByTimeAsync(1);
    expect((await finish(execution)).error).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      details: { limit: 'timeoutMs' },
    });
  });

  test('a long message arrives whole in deltas, and cut at the stated size in finalOutput', async () => {
    const text = `a${'😀'.repeat(2 ** 19)}`;
    const { complete } = await setUp((turn) => say(turn, text));
    const { events, finalOutput, finalOutputTruncated } = await complete();
    const deltas = events.filter(({ type }) => type === 'output.text.delta').map(({ data }) => data.text);
    expect(deltas.join('') === text).toBe(true);
    expect([...deltas, finalOutput].every((piece) => piece.isWellFormed())).toBe(true);
    expect([finalOutput.length, events.at(-2).data.truncated]).toEqual([2 ** 20 - 1, true]);
    expect(finalOutputTruncated).toBe(true);
  });

  test.each([true, false])('the mark of a cut stays as long as the cut text does (%s)', async (continues) => {
    const { complete } = await setUp(async (turn) => {
      await turn.emit({ type: 'output.text.done', data: { messageId: 'a', text: 'x'.repeat(2 ** 20 + 1) } });
      await turn.emit({ type: 'output.text.done', data: { messageId: 'b', text: 'more', continues } });
    });
    expect((await complete()).finalOutputTruncated).toBe(continues);
  });

  test('endless output ends at maxOutputLength', async () => {
    const run = async (turn) => {
      while (!turn.signal.aborted) await say(turn, 'more');
    };
    const { complete } = await setUp(run, { limits: { maxOutputLength: 10_000 } });
    expect((await complete()).error).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      details: { limit: 'maxOutputLength' },
    });
  });

  test('a provider is paused while the store lags, and loses nothing', async () => {
    const store = createMemoryStore();
    let emitted = 0;
    let committed = 0;
    let furthestAhead = 0;
    const append = async (tenant, id, drafts) => {
      await new Promise((resolve) => setImmediate(resolve));
      committed += drafts.filter(({ type }) => type === 'notice').length;
      return store.append(tenant, id, drafts);
    };
    const run = async (turn) => {
      while (emitted++ < 20_000) {
        await turn.emit({ type: 'notice', data: { code: 'N', message: '' } });
        furthestAhead = Math.max(furthestAhead, emitted - committed);
      }
    };
    const { complete } = await setUp(run, { store: { ...store, append } });
    expect((await complete()).events).toHaveLength(20_004);
    expect(furthestAhead).toBeLessThanOrEqual(1024);
  });
});

describe('actions', () => {
  const report = async (turn) => say(turn, JSON.stringify(await turn.requestApproval(shell('make'))));

  test('an approval that times out is withdrawn and denied', async () => {
    const { complete, runtime } = await setUp(report);
    const { id, events, finalOutput } = await complete({ config: { policy: { timeoutMs: 1 } } });
    const { actionId, reason } = events.find(({ type }) => type === 'action.withdrawn').data;
    expect([reason, JSON.parse(finalOutput).approved]).toEqual(['timeout', false]);
    await expect(runtime.respondToAction(id, actionId, { approved: true })).rejects.toMatchObject({
      status: 409,
    });
  });

  test('the reason for a denial reaches the agent', async () => {
    const { start, until, finish, runtime } = await setUp(report);
    const execution = await start();
    const { data: action } = await until(execution, 'action.required');
    expect(action).toMatchObject({ title: 'Run make', payload: shell('make') });
    await runtime.respondToAction(execution.id, action.id, { approved: false, reason: 'Use npm.' });
    expect((await finish(execution)).finalOutput).toContain('Use npm.');
  });

  test('the policy denies without asking, and says so', async () => {
    const { complete } = await setUp(report);
    const { events } = await complete({ config: { policy: { default: 'deny' } } });
    expect(typesOf(events)).not.toContain('action.required');
    expect(events.find(({ type }) => type === 'notice').data.code).toBe('POLICY_DENIED');
  });

  test('an answer of the wrong form is refused, and the questions stay pending', async () => {
    const questions = [
      { id: 'one', text: 'One?' },
      { id: 'many', text: 'Many?', multiSelect: true },
    ];
    const { start, until, finish, runtime } = await setUp(async (turn) =>
      say(turn, JSON.stringify(await turn.ask(questions))),
    );
    const execution = await start();
    const { data: action } = await until(execution, 'action.required');
    const respond = (response) => runtime.respondToAction(execution.id, action.id, response);
    for (const value of [
      undefined,
      'a',
      { one: 'a' },
      { one: 'a', typo: 'b' },
      { one: ['a', 'b'], many: 'c' },
    ]) {
      await expect(respond({ value })).rejects.toMatchObject({ code: 'VALIDATION_ERROR' });
    }
    await respond({ value: { one: 'a', many: ['b', 'c'] } });
    expect(JSON.parse((await finish(execution)).finalOutput)).toEqual({ one: ['a'], many: ['b', 'c'] });
  });
});

describe('outputSchema', () => {
  const outputSchema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };

  test.each([
    ['{"n": 1}', { state: 'succeeded', result: { n: 1 } }],
    ['```json\n{"n": 1}\n```', { state: 'succeeded', result: { n: 1 } }],
    [
      '{"n": "1"}',
      { error: { code: 'OUTPUT_INVALID', message: expect.stringContaining('result/n must be integer') } },
    ],
    ['Here you are', { error: { code: 'OUTPUT_INVALID' }, finalOutput: 'Here you are' }],
    ['', { error: { code: 'OUTPUT_INVALID' } }],
  ])('the last message %j', async (text, expected) => {
    const { complete } = await setUp((turn) => say(turn, text));
    expect(await complete({ config: { outputSchema } })).toMatchObject(expected);
  });

  test('a message that was cut short is no result, even if its beginning is JSON', async () => {
    const { complete } = await setUp((turn) => say(turn, `1${' '.repeat(2 ** 20)}2`));
    const { error } = await complete({ config: { outputSchema: {} } });
    expect(error).toMatchObject({ code: 'OUTPUT_INVALID', message: expect.stringContaining('cut at') });
  });

  test('a pattern that backtracks without end fails the execution and not the server', async () => {
    const { complete } = await setUp((turn) => say(turn, JSON.stringify(`${'word '.repeat(30)}!`)));
    const { error } = await complete({ config: { outputSchema: { pattern: '^(\\w+\\s?)*$' } } });
    expect(error).toMatchObject({
      code: 'OUTPUT_INVALID',
      message: expect.stringContaining('could not be checked'),
    });
  });

  test("a provider's own result is validated too", async () => {
    const { complete } = await setUp(async ({ input }) => ({ result: JSON.parse(input) }));
    expect((await complete({ input: '{"n": 2}', config: { outputSchema } })).result).toEqual({ n: 2 });
    expect((await complete({ input: 'null', config: { outputSchema } })).error.code).toBe('OUTPUT_INVALID');
  });

  test.each([
    { type: 'thing' },
    { requried: ['n'] },
    { $ref: 'https://example.com/schema' },
    { $async: true },
  ])('the schema %j is refused at submit', async (schema) => {
    const { start } = await setUp(async () => {});
    await expect(start({ config: { outputSchema: schema } })).rejects.toThrow(/config\.outputSchema/);
  });
});
