import { expect, test } from 'vitest';
import { after, servePlayer, steps } from './responses-support.ts';
import { complete } from './sessions-support.ts';

const user = (content) => ({ role: 'user', content });

test('references count towards the limit of a body, and a bad file names its own item', async () => {
  const { run, attempt, refusal } = await servePlayer();
  const { output } = await run('x'.repeat(500_000));
  const references = Array(20).fill({ type: 'item_reference', id: output[0].id });
  expect(await refusal([...references, user('go')])).toBe('413 file_too_large');
  const many = Array.from({ length: 1001 }, (_, at) => ({
    type: 'item_reference',
    id: output[0].id.replace('_', `_${at}`),
  }));
  expect((await attempt([...many, user('go')])).body.error.message).toContain('1000 responses');

  const paramOf = async (file) =>
    (await attempt([user('a'), user([{ type: 'input_file', ...file }])])).body.error.param;
  expect(await paramOf({ file_data: 'data:text/plain;base64,@@' })).toBe('input.1');
  expect(await paramOf({ file_id: 'no such id' })).toBe('input');
});

test('the policy of a native execution holds for later turns and branches', async () => {
  const server = await servePlayer({ allowUnsandboxed: false });
  const { id } = await complete(server, { providerId: 'player', config: { policy: { default: 'deny' } } });
  let last = { id: id.replace('exec', 'resp') };
  for (const branch of [false, false, true]) {
    last = await server.run(steps({ run: 'rm' }), after(last, { branch }));
    expect(last.output.at(-1)).toMatchObject({ type: 'function_call_output', status: 'incomplete' });
  }
});

test("a task has its own time limit, or its harness's, or an hour", async () => {
  const { run, profile, native } = await servePlayer();
  const limitsOf = async (more) =>
    (await native.getExecution((await run('go', more)).metadata.execution_id)).effectiveConfig.limits;
  const limits = { timeoutMs: 60_500, maxSteps: 2 };
  expect(await limitsOf(await profile({ limits }))).toEqual(limits);
  expect(await limitsOf({ timeout_seconds: 7200 })).toEqual({ timeoutMs: 7_200_000 });
  for (const more of [{}, await profile({})]) expect(await limitsOf(more)).toEqual({ timeoutMs: 3_600_000 });
});

test('a rival with the same key leaves the accepted task alone, and a repeat shows nothing deleted', async () => {
  const { run, attempt, refusal, turnsOf, ok, native } = await servePlayer();
  const keyed = (key) => ({ 'idempotency-key': key });
  const words = ['one', 'two'];
  const replies = await Promise.all(words.map((word) => attempt([user(word), user(word)], {}, keyed('a'))));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  const winner = replies.findIndex(({ status }) => status === 200);
  const first = replies[winner].body;
  expect((await turnsOf(first)).map((turn) => turn.user)).toEqual([words[winner], words[winner]]);

  const branch = after(first, { branch: true });
  const [accepted] = await Promise.all([run('go', branch, keyed('b')), refusal('', branch, keyed('b'))]);
  expect(accepted.status).toBe('completed');
  expect(await refusal('other', branch, keyed('b'))).toBe('409 idempotency_key_reused');
  expect((await native.listConversations()).conversations).toHaveLength(2);

  await ok('DELETE', `/v1/responses/${accepted.id}`);
  for (const mode of [{}, { stream: true }, { background: true }])
    expect(await refusal('go', { ...branch, ...mode }, keyed('b'))).toBe('404 response_not_found');
});
