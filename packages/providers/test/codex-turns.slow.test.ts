import { glob, rm, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { installRelease } from '@harness-runtime/host';
import type { Question } from '@harness-runtime/protocol';
import { beforeAll, expect, test } from 'vitest';
import { CODEX_RELEASE } from '../src/codex/index.ts';
import { conversation, deny, tool } from './codex-support.ts';

beforeAll(async () => {
  await installRelease(CODEX_RELEASE);
}, 600_000);

const calls = (count: number) => ({
  inputTokens: 100 * count,
  outputTokens: 20 * count,
  cacheReadTokens: 10 * count,
});
const blue = async ([question]: Question[]) => ({ [question?.id ?? '']: ['deep blue'] });

test('the probe finds the version', async () => {
  const { provider, localHost } = await conversation();
  expect(await provider.probe?.(localHost)).toEqual({
    readiness: { installed: true, authenticated: true, version: CODEX_RELEASE.version },
  });
});

test('usage covers one execution: warm, failed and resumed', async () => {
  const { open } = await conversation();
  const { run } = await open();
  expect((await run([{ run: 'ls' }, { run: 'ls' }])).usage).toEqual(calls(3));
  expect((await run([{ fail: { status: 429 } }])).usage).toBeUndefined();
  expect((await run([{ run: 'ls' }, { fail: { status: 400 } }])).usage).toEqual(calls(1));
  const resumed = await open();
  expect((await resumed.run([{ fail: { status: 429 } }])).usage).toBeUndefined();
  expect((await resumed.run([{ say: 'Hi' }])).usage).toEqual(calls(1));
});

test.each([undefined, 'gpt-5.5'])(
  'with model %s, a cancel withdraws the approval and counts',
  async (model) => {
    const { open } = await conversation();
    const cancel = new AbortController();
    let withdrawn: AbortSignal | undefined;
    const { usage, error } = await (await open({ model })).run([{ run: 'touch never' }], {
      signal: cancel.signal,
      requestApproval(_call, action) {
        withdrawn = action?.signal;
        cancel.abort();
        return new Promise((resolve) => withdrawn?.addEventListener('abort', () => resolve(deny())));
      },
    });
    expect([error, withdrawn?.aborted, usage]).toEqual([undefined, true, calls(1)]);
    expect((await open({ model })).resumed).toBe(true);
  },
);

test('a resume keeps the history, and follows the instructions and the model', async () => {
  const { open, model, lastRequest } = await conversation();
  await (await open({ instructions: 'Speak French.', model: 'gpt-5.5' })).run([], {}, 'pineapple');
  expect(lastRequest()).toContain('Speak French.');

  const same = await open({ instructions: 'Speak French.', model: 'gpt-5.5' });
  expect([same.resumed, (await same.run([{ recall: 'pineapple' }])).reply]).toEqual([true, 'remembered']);
  expect(lastRequest()).not.toContain('no longer apply');

  await (await open({ instructions: 'Speak Welsh.', model: 'other-model' })).run([]);
  expect(lastRequest()).toMatch(/no longer apply\. These replace them:\\n\\nSpeak Welsh\./);
  expect(model.requests.at(-1)?.model).toBe('other-model');

  expect((await (await open()).run([])).notices).not.toContain('OUTPUT_SKIPPED');
  expect(lastRequest()).toMatch(/Speak Welsh\..*no longer apply\."/);
  expect(model.requests.at(-1)?.model).not.toMatch(/other-model|gpt-5\.5/);
});

test.each([
  ['deleted', rm],
  ['emptied', truncate],
])('a history that was %s gives a fresh thread', async (_, damage) => {
  const { open, home } = await conversation();
  await (await open()).run([], {}, 'pineapple');
  await open();
  for await (const file of glob('.codex/sessions/**/*.jsonl', { cwd: home })) await damage(join(home, file));
  const { resumed, run } = await open();
  expect([resumed, (await run([{ recall: 'pineapple' }])).reply]).toEqual([false, 'forgotten']);
});

test.each([undefined, 'gpt-5.5', 'unknown-model'])('with model %s, a question is answered', async (model) => {
  const { run } = await (await conversation()).open({ model });
  const options = ['red', 'blue'].map((label) => ({ label, description: label }));
  const input = { questions: [{ id: 'colour', header: 'Colour', question: 'Which colour?', options }] };
  // Known models have to look this tool up, so the script names it.
  const { questions, reply } = await run(
    [{ tool: { namespace: 'message_user', name: 'request_user_input', input } }, { say: '{{result}}' }],
    { ask: blue },
  );
  expect(questions).toMatchObject([
    { text: 'Which colour?', options: [{ label: 'red' }, { label: 'blue' }] },
  ]);
  expect(reply).toContain('deep blue');
});

test('a question that the model does not wait for is asked before the execution ends', async () => {
  const { open, lastRequest } = await conversation();
  const step = tool('request_user_input_async', {
    questions: [{ title: 'Which colour?', options: ['red'] }],
  });
  const { questions, usage } = await (await open()).run([step], { ask: blue });
  expect(questions).toMatchObject([{ text: 'Which colour?', options: [{ label: 'red' }] }]);
  expect(lastRequest()).toContain('Answer: deep blue');
  expect(usage).toEqual(calls(3));
});

test('a strict output schema goes to the model as one, and any other in the prompt', async () => {
  const { open, model, lastRequest } = await conversation();
  const loose = { type: 'object', properties: { count: { type: 'integer' } } };
  await (await open({ outputSchema: loose })).run([{ json: { count: 1 } }]);
  expect(model.requests.at(-1)?.body).not.toHaveProperty('text.format');
  expect(lastRequest()).toContain(JSON.stringify(JSON.stringify(loose)).slice(1, -1));

  const strict = { ...loose, required: ['count'], additionalProperties: false };
  const { reply } = await (await open({ outputSchema: strict })).run([{ json: { count: 1 } }]);
  expect(model.requests.at(-1)?.body).toMatchObject({ text: { format: { strict: true, schema: strict } } });
  expect(reply).toBe('{"count":1}');
});

test('a passing fault is survived, and a lasting one gets its code', async () => {
  const { run } = await (await conversation()).open();
  expect((await run([{ fail: { status: 503, times: 4 } }, { say: 'Back.' }])).reply).toBe('Back.');
  const dropped = await run([{ fail: { as: 'dropped', times: 2 } }, { say: 'Back.' }]);
  expect(dropped.reply).toBe('Back.');
  expect((await run([{ fail: { status: 429 } }])).error.code).toBe('MODEL_RATE_LIMITED');
  expect((await run([{ fail: { status: 400 } }])).error.code).toBe('MODEL_REJECTED');
  const refused = await run([{ fail: { status: 401 } }]);
  expect([refused.error.code, refused.notices[0]]).toEqual(['MODEL_AUTH', 'MODEL_RETRY']);
});
