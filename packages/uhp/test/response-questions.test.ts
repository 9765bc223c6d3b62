import { expect, test } from 'vitest';
import { after, answering, servePlayer, steps, textOf, typesOf } from './responses-support.ts';

const COLOUR = { id: 'colour', text: 'Which colour?', options: [{ label: 'red' }, { label: 'blue' }] };
const ASKS = { policy: { default: 'ask' } };
const used = (inputTokens) => ({ emit: 'usage.updated', data: { inputTokens, outputTokens: 1 } });

test('a question ends the response, and its answer is the next one', async () => {
  const { run, refusal, ok, turnsOf } = await servePlayer();
  const asked = await run(steps(used(10), { ask: [COLOUR] }, used(25)));
  expect(asked).toMatchObject({
    status: 'incomplete',
    incomplete_details: { reason: 'input_required' },
    usage: { input_tokens: 10 },
    output: [
      { content: [{ text: COLOUR.text }] },
      {
        type: 'input_request',
        kind: 'choice',
        prompt: COLOUR.text,
        options: [{ id: 'red' }, { id: 'blue' }],
      },
    ],
  });

  const [input] = answering(asked, 'blue');
  expect(await refusal(input)).toBe('400 invalid_input');
  expect(await refusal([...input, ...input], after(asked))).toBe('400 invalid_input');
  expect(await refusal(input, after(asked, { branch: true }))).toBe('400 invalid_input');
  expect(await refusal('x', after(asked, { branch: true }))).toBe('409 branch_unavailable');
  expect(await refusal([{ ...input[0], input_request_id: 'inreq_x' }], after(asked))).toBe(
    '409 input_not_pending',
  );
  expect(await refusal(...answering(asked, 'green'))).toBe('422 input_response_invalid');

  const request = [...answering(asked, 'blue', { model: 'large' }), { 'idempotency-key': 'once' }];
  const [answered, repeat] = await Promise.all([run(...request), run(...request)]);
  expect(answered).toMatchObject({
    status: 'completed',
    previous_response_id: asked.id,
    usage: { input_tokens: 15 },
    metadata: { session_id: asked.metadata.session_id, ignored_fields: ['model'] },
  });
  expect(textOf(answered)).toBe('{"colour":["blue"]}');
  expect([repeat, await run(...request)]).toEqual([answered, answered]);
  expect(await refusal(...answering(asked, 'blue'))).toBe('409 input_not_pending');
  expect(await ok('GET', `/v1/responses/${asked.id}`)).toEqual(asked);
  expect((await ok('GET', `/v1/responses/${answered.id}/input_items`)).data).toMatchObject(input);
  expect(await turnsOf(asked)).toMatchObject([{ id: asked.id }, { id: answered.id, user: 'blue' }]);
});

test('several questions at once are put as one, and answered a line each', async () => {
  const { run } = await servePlayer();
  const asked = await run(steps({ ask: [COLOUR, { id: 'size', text: 'What size?' }] }));
  expect(asked.output.at(-1)).toMatchObject({
    kind: 'free_text',
    prompt: expect.stringContaining('1. Which colour? (one of: red, blue)\n2. What size?'),
  });
  expect(textOf(await run(...answering(asked, 'red\nhuge')))).toBe('{"colour":["red"],"size":["huge"]}');
});

test('approvals are put one at a time as confirm questions, and can be answered on the native API', async () => {
  const { run, attempt, profile, native, replay, ok } = await servePlayer();
  const long = `echo ${'x'.repeat(300)}; rm data`;
  const first = await run(steps({ together: [{ run: long }, { run: 'two' }] }), await profile(ASKS));
  expect(first.output.at(-1)).toMatchObject({ kind: 'confirm', prompt: expect.stringContaining(long) });

  const second = await run(...answering(first, 'no'));
  expect(second.output.at(-1).prompt).toContain('{"command":"two"}');
  const { actions } = await native.listActions({ state: 'pending' });
  await native.respondToAction(actions[0].executionId, actions[0].id, { approved: true });

  const { error } = (await attempt(...answering(second, 'no'))).body;
  expect(error.code).toBe('input_not_pending');
  const { response: third } = (await replay(error.detail.next_response_id)).at(-1);
  expect(third).toMatchObject({ status: 'completed', previous_response_id: second.id });
  expect(third.output.map(({ status, output }) => [status, output]).toSorted()).toEqual([
    ['completed', 'ran two'],
    ['incomplete', ''],
  ]);
  expect(await ok('GET', `/v1/responses/${first.id}`)).toEqual(first);
});

test('of two rival answers one is taken', async () => {
  const { run, refusal, profile } = await servePlayer();
  const asked = await run(steps({ run: 'one' }), await profile(ASKS));
  const outcomes = await Promise.all([
    refusal(...answering(asked, 'yes')),
    refusal(...answering(asked, 'yes')),
  ]);
  expect(outcomes.toSorted()).toEqual(['200 undefined', '409 input_not_pending']);
});

test('another task voids the question, unless it is refused', async () => {
  const { run, refusal, profile, turnsOf, native } = await servePlayer();
  const asked = await run(steps({ run: 'one' }), await profile(ASKS));
  const missing = [{ role: 'user', content: [{ type: 'input_file', file_id: 'file_none' }] }];
  expect(await refusal(missing, after(asked))).toBe('404 file_not_found');
  expect((await native.getExecution(asked.metadata.execution_id)).state).toBe('awaiting_approval');

  const next = await run('Never mind.', after(asked));
  expect(next).toMatchObject({
    status: 'completed',
    metadata: { voided_input_requests: [asked.output.at(-1).id] },
  });
  expect(await refusal(...answering(asked, 'yes'))).toBe('409 input_not_pending');
  expect(await turnsOf(asked)).toMatchObject([{ status: 'incomplete' }, { id: next.id }]);
});

test("a question expires with the policy's timeout", async () => {
  const { run, refusal, profile, native } = await servePlayer();
  const asked = await run(steps({ run: 'one' }), await profile({ policy: { default: 'ask', timeoutMs: 1 } }));
  expect(asked.output.at(-1).expires_at).toEqual(expect.any(Number));
  await Array.fromAsync(native.streamEvents(asked.metadata.execution_id));
  expect(await refusal(...answering(asked, 'yes'))).toBe('410 input_request_expired');
});

test('a question outlives a restart', async () => {
  const before = await servePlayer();
  const asked = await before.run(steps({ run: 'one' }), await before.profile(ASKS));
  await before.close();
  const { run, ok } = await servePlayer({ dataDir: before.dataDir });
  expect(await ok('GET', `/v1/responses/${asked.id}`)).toEqual(asked);
  const answered = await run(...answering(asked, 'yes'));
  expect([answered.status, typesOf(answered)]).toEqual(['completed', ['function_call_output']]);
  expect(answered.output[0].call_id).toBe(asked.output[0].call_id);
});
