import { glob, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SCRIPTED_USAGE, script, startScriptedModel } from '@harness-runtime/scripted-model';
import { describe, expect, test } from 'vitest';
import { ALLOW, converse, subagent } from './claude-code-support.ts';

const usageOf = (calls) => ({
  inputTokens: calls * SCRIPTED_USAGE.inputTokens,
  outputTokens: calls * SCRIPTED_USAGE.outputTokens,
  cacheReadTokens: calls * SCRIPTED_USAGE.cacheReadTokens,
});

test('reports the installed version', async () => {
  const { runtime } = await converse();
  const { readiness } = await runtime.getProvider('claude-code');
  expect(readiness).toEqual({ installed: true, version: '2.1.358', authenticated: true });
});

test('streams reasoning and text once, and keeps plans and questions out of the tool calls', async () => {
  const { run } = await converse();
  const turn = await run(
    script(
      { think: 'Let me see.', say: 'First a plan.', plan: ['Ask', 'Answer'] },
      { ask: { question: 'Which colour?', options: ['red', 'blue'] } },
      { say: '{{result}}' },
    ),
    { respond: () => ({ value: 'teal' }) },
  );
  expect(turn.all('output.reasoning.delta').reduce((all, { text }) => all + text, '')).toBe('Let me see.');
  expect(turn.all('output.text.done').map(({ text }) => text)).toEqual([
    'First a plan.',
    expect.stringContaining('"Which colour?"="teal"'),
  ]);
  expect(turn.all('plan.updated')[0].steps).toEqual([
    { text: 'Ask', status: 'in_progress' },
    { text: 'Answer', status: 'pending' },
  ]);
  expect(turn.all('action.required')).toMatchObject([
    { kind: 'input', payload: { questions: [{ text: 'Which colour?', options: [{ label: 'red' }, {}] }] } },
  ]);
  expect([...turn.all('tool.started'), ...turn.all('notice')]).toEqual([]);
});

test('counts usage for each execution alone, whether warm or resumed with new instructions', async () => {
  const { run, opened, sent } = await converse();
  const config = { ...ALLOW, instructions: 'Be terse.' };
  const first = await run(`The word is kumquat. ${script({ say: 'Noted.' })}`, { config });
  expect(sent()).toContain('Be terse.');
  const warm = await run(script(subagent(script({ say: 'Done.' })), { recall: 'kumquat' }), { config });
  const resumed = await run(script({ recall: 'kumquat' }), { config: { instructions: 'Be florid.' } });

  expect(opened).toEqual([false, true]);
  expect([warm.finalOutput, resumed.finalOutput]).toEqual(['remembered', 'remembered']);
  expect(sent()).toContain('Be florid.');
  expect(sent()).not.toContain('Be terse.');
  expect([first.usage, warm.usage, resumed.usage]).toMatchObject([usageOf(1), usageOf(3), usageOf(1)]);
  expect(first.usage.costUsd).toBeGreaterThan(0);
  expect(warm.usage.costUsd).toBeCloseTo(3 * first.usage.costUsd, 8);
  expect(resumed.usage.costUsd).toBeCloseTo(first.usage.costUsd, 8);
});

test('uses the chosen model, and gives no cost for one without a known price', async () => {
  const { run, model } = await converse();
  const { usage } = await run('hello', { config: { model: '--my-model' } });
  expect(model.requests.map((request) => request.model)).toEqual(['--my-model']);
  expect(usage).toEqual({ ...usageOf(1), cacheWriteTokens: 0 });
});

test.each([
  ['missing', (file) => rm(file)],
  ['corrupt', (file) => writeFile(file, 'not a history\n')],
  ['cut short', async (file) => writeFile(file, (await readFile(file, 'utf8')).split('"assistant"')[0])],
])('starts afresh when the history is %s', async (_, damage) => {
  const chat = await converse();
  await chat.run(script({ say: 'One.' }));
  chat.beforeOpen = async ({ host }) => {
    for await (const file of glob(join(host.home, '.claude/projects/*/*.jsonl'))) await damage(file);
  };
  const next = await chat.run(script({ say: 'Two.' }), { config: { instructions: 'Start a new process.' } });
  expect(chat.opened).toEqual([false, false]);
  expect(next).toMatchObject({ state: 'succeeded', finalOutput: 'Two.' });
});

test('a cancel withdraws the approval, keeps the usage and leaves a history to resume', async () => {
  const { run, opened, model } = await converse();
  const cancelled = await run(`The word is kumquat. ${script({ run: 'ls' })}`, {
    cancelOn: ({ type }) => type === 'action.required',
  });
  expect(cancelled).toMatchObject({ state: 'cancelled', usage: usageOf(1) });
  expect(cancelled.all('action.withdrawn')).toHaveLength(1);
  expect(cancelled.all('tool.completed')).toMatchObject([{ status: 'cancelled' }]);
  expect(model.requests).toHaveLength(1);
  expect((await run(script({ recall: 'kumquat' }))).finalOutput).toBe('remembered');
  expect(opened).toEqual([false, true]);
});

describe('outputSchema', () => {
  const $schema = 'https://json-schema.org/draft/2020-12/schema';
  const object = (answer) => ({ $schema, type: 'object', properties: { answer }, required: ['answer'] });

  test.each([
    ['an object', object({ type: 'number', multipleOf: 0.01 }), { answer: 19.99 }, true],
    ['a newer keyword', object({ type: 'array', prefixItems: [{ const: 1 }] }), { answer: [1] }, false],
    ['an array', { type: 'array' }, [1, 2], false],
  ])('with %s gives the result, also after a resume', async (_, outputSchema, json, native) => {
    const { run, model, opened } = await converse();
    const turn = await run(script({ json }), { config: { outputSchema } });
    expect(turn).toMatchObject({ state: 'succeeded', result: json });
    expect(turn.all('tool.started')).toEqual([]);
    expect(model.requests[0].body.tools.some(({ name }) => name === 'StructuredOutput')).toBe(native);
    expect((await run('hello')).state).toBe('succeeded');
    expect(opened).toEqual([false, true]);
  });

  test('that the model keeps missing fails as OUTPUT_INVALID', async () => {
    const { run } = await converse();
    const steps = Array.from({ length: 6 }, () => ({ json: { wrong: true } }));
    const turn = await run(script(...steps), { config: { outputSchema: object({ type: 'number' }) } });
    expect(turn.error.code).toBe('OUTPUT_INVALID');
  });
});

describe('a model error', () => {
  const env = { CLAUDE_CODE_MAX_RETRIES: '1' };

  test('of 401 is retried once, and keeps the usage so far', async () => {
    const { run, model } = await converse();
    const turn = await run(script({ run: 'true' }, { fail: { status: 401 } }), { config: ALLOW });
    expect(turn).toMatchObject({ error: { code: 'MODEL_AUTH' }, usage: usageOf(1) });
    expect(model.requests.length).toBeLessThanOrEqual(4);
    expect(turn.all('notice')).toMatchObject([{ code: 'MODEL_RETRY' }]);
  });

  test.each([
    [{ status: 500 }, 'MODEL_UNAVAILABLE', ['MODEL_RETRY']],
    [{ status: 429, retryAfter: 1 }, 'MODEL_RATE_LIMITED', ['MODEL_RETRY']],
    [{ status: 400 }, 'MODEL_REJECTED', ['MODEL_CHANGED', 'MODEL_CHANGED']],
  ])('of %j fails as %s and is not output', async (fail, code, notices) => {
    const { run } = await converse({ options: { env } });
    const turn = await run(script({ fail }));
    expect(turn.error.code).toBe(code);
    expect(turn.all('notice').map((notice) => notice.code)).toEqual(notices);
    expect(turn.all('output.text.delta')).toEqual([]);
    expect(turn.usage).toBeUndefined();
  });

  test('that is a refusal or a cut answer has its own code, unless the model goes on', async () => {
    const { run } = await converse();
    const whole = await run(script({ say: 'First half ', stop: 'cut' }, { say: 'and the rest.' }));
    expect(whole.finalOutput).toBe('First half and the rest.');
    const cut = await run(
      script(...Array.from({ length: 8 }, (_, index) => ({ say: `Part ${index} `, stop: 'cut' }))),
    );
    expect(cut.error.code).toBe('OUTPUT_TRUNCATED');
    const refused = await run(script({ stop: 'refusal' }));
    expect(refused.error.code).toBe('MODEL_REFUSED');
  });

  test('of a refused connection fails as MODEL_UNAVAILABLE', async () => {
    const gone = await startScriptedModel();
    await gone.close();
    const { run } = await converse({ options: { env, endpoint: { baseUrl: gone.url } } });
    const turn = await run('hello');
    expect(turn.error).toMatchObject({
      code: 'MODEL_UNAVAILABLE',
      message: expect.stringContaining('ECONNREFUSED'),
    });
    expect(turn.all('notice')).toMatchObject([{ code: 'MODEL_RETRY' }]);
  });
});

test('a turn that names no model goes back to the default', async () => {
  const { run, model } = await converse();
  const used = [];
  for (const config of [{}, { model: 'haiku' }, {}]) {
    await run(script({ say: 'Hello.' }), { config });
    used.push(model.requests.at(-1).model);
  }
  expect(used).toEqual([expect.not.stringContaining('haiku'), expect.stringContaining('haiku'), used[0]]);
});
