import { expect, test } from 'vitest';
import { after, servePlayer, steps, textOf, typesOf } from './responses-support.ts';

const HANG = steps({ say: 'begun' }, { hang: true });
const dataUrl = (type, bytes) => `data:${type};base64,${Buffer.from(bytes).toString('base64')}`;

test('a task gives its output, usage and files, and reads back the same', async () => {
  const { run, ok, send, url, key, seen } = await servePlayer();
  const response = await run(
    steps(
      { emit: 'output.reasoning.delta', data: { messageId: 'm', text: 'Hm.' } },
      { run: 'ls' },
      { write: 'report.md', text: 'done' },
      { emit: 'usage.updated', data: { inputTokens: 7, outputTokens: 2, cacheReadTokens: 3 } },
      { say: ['See ', 'report.md'] },
    ),
    { instructions: 'Be brief.', tools: [{}], max_output_tokens: 5, colour: 'red' },
  );
  expect(response).toMatchObject({
    status: 'completed',
    model: 'small',
    error: null,
    usage: { input_tokens: 7, output_tokens: 2, total_tokens: 9, cache_read_tokens: 3 },
    metadata: { harness_id: 'chrn__player' },
    output: [
      { type: 'reasoning', summary: [{ text: 'Hm.' }] },
      { type: 'function_call', name: 'sh', arguments: '{"command":"ls"}' },
      { type: 'function_call_output', output: 'ran ls' },
      { content: [{ annotations: [{ filename: 'report.md', start_index: 4, end_index: 13 }] }] },
    ],
  });
  expect(response.metadata.ignored_fields.toSorted()).toEqual(['colour', 'max_output_tokens', 'tools']);
  expect(seen[0].config.instructions).toBe('Be brief.');
  const { download_url } = response.output[3].content[0].annotations[0];
  const download = await fetch(url + download_url, { headers: { authorization: `Bearer ${key}` } });
  expect(await download.text()).toBe('done');

  const path = `/v1/responses/${response.id}`;
  expect(await ok('GET', path)).toEqual(response);
  expect(await ok('POST', `${path}/cancel`)).toEqual(response);
  expect(await ok('DELETE', path)).toMatchObject({ id: response.id, deleted: true });
  expect((await send('GET', path)).status).toBe(404);
});

test('a budget ends a task incomplete and an error ends it failed, each with its output kept', async () => {
  const { run } = await servePlayer();
  const [stepped, timed, failed] = await Promise.all([
    run(steps({ run: 'one' }, { run: 'two' }), { max_step: 1 }),
    run(HANG, { timeout_seconds: 1 }),
    run(steps({ say: 'begun' }, { fail: 'broken' })),
  ]);
  expect(stepped).toMatchObject({ status: 'incomplete', incomplete_details: { reason: 'max_steps' } });
  expect(typesOf(stepped)).toEqual(['function_call', 'function_call_output']);
  expect(timed).toMatchObject({
    status: 'incomplete',
    error: null,
    incomplete_details: { reason: 'timeout' },
  });
  expect(failed).toMatchObject({
    status: 'failed',
    usage: null,
    error: { type: 'harness_error', code: 'harness_error', message: expect.stringContaining('broken') },
  });
  expect([textOf(timed), textOf(failed)]).toEqual(['begun', 'begun']);
});

test('of rival tasks in a session exactly one starts, and a cancel frees the session', async () => {
  const { run, attempt, refusal, ok, replay, native } = await servePlayer();
  const first = await run('one');
  expect(await refusal('x', after(first, { metadata: { harness_id: 'mock' } }))).toBe('409 harness_mismatch');
  const rivals = await Promise.all(
    Array.from({ length: 6 }, () => attempt(HANG, after(first, { background: true }))),
  );
  expect(rivals.map(({ body }) => body.error?.code ?? body.status).toSorted()).toEqual([
    'in_progress',
    ...Array(5).fill('session_busy'),
  ]);
  expect((await native.listExecutions()).executions).toHaveLength(2);

  const { body: running } = rivals.find(({ status }) => status === 200);
  await ok('POST', `/v1/responses/${running.id}/cancel`);
  expect((await replay(running.id)).at(-1)).toMatchObject({
    type: 'response.failed',
    response: { status: 'cancelled', error: null },
  });
  expect(await run('three', after(running, { metadata: { harness_id: 'player' } }))).toMatchObject({
    status: 'completed',
    previous_response_id: running.id,
    metadata: { session_id: first.metadata.session_id },
  });
});

test('a repeated key never runs again: at once, in any mode, or after a restart', async () => {
  const { run, refusal, seen, close, dataDir, asTenant } = await servePlayer();
  const keyed = (key) => ({ 'idempotency-key': key });
  const thrice = async (...request) => {
    const [one, ...others] = await Promise.all([run(...request), run(...request), run(...request)]);
    expect(others).toEqual([one, one]);
    return one;
  };
  const first = await thrice('one', {}, keyed('a'));
  const second = await thrice('two', after(first), keyed('b'));
  await thrice('three', after(first, { branch: true }), keyed('c'));
  expect(seen).toHaveLength(3);
  expect(await refusal('other', {}, keyed('a'))).toBe('409 idempotency_key_reused');
  expect(await refusal('other', after(first), keyed('b'))).toBe('409 idempotency_key_reused');
  expect(await refusal('x', {}, keyed('k'.repeat(256)))).toBe('400 invalid_input');
  const stranger = await asTenant('stranger');
  const task = { input: 'one', metadata: { harness_id: 'player' } };
  expect((await stranger.ok('POST', '/v1/responses', task, keyed('a'))).id).not.toBe(first.id);

  await close();
  const restarted = await servePlayer({ dataDir });
  expect(await restarted.run('one', { background: true }, keyed('a'))).toEqual(first);
  expect(await restarted.run('two', after(first), keyed('b'))).toEqual(second);
  expect(restarted.seen).toEqual([]);
});

test('files and images reach the agent, and are named in the input items', async () => {
  const { run, ok, seen, openai } = await servePlayer();
  const upload = await openai.files.create({ file: new File(['uploaded'], 'b.txt'), purpose: 'user_data' });
  const text = steps({ read: 'a.txt' }, { read: 'b.txt' });
  const content = [
    { type: 'input_text', text },
    { type: 'input_file', filename: 'a.txt', file_data: dataUrl('text/plain', 'inline') },
    { type: 'input_file', file_id: upload.id },
    {
      type: 'input_image',
      image_url: dataUrl('image/png', [0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0, 0, 13]),
    },
  ];
  const response = await run([{ role: 'user', content }]);
  expect(textOf(response)).toBe('inline|uploaded');
  expect(seen[0].images).toMatchObject([{ mediaType: 'image/png' }]);
  expect((await ok('GET', `/v1/responses/${response.id}/input_items`)).data).toMatchObject([
    {
      role: 'user',
      content: [
        content[0],
        { filename: 'a.txt' },
        content[2],
        { type: 'input_image', filename: 'attachment-3.png' },
      ],
    },
  ]);
});

test('a task that is refused names its fault and leaves no session', async () => {
  const { attempt, native } = await servePlayer({ maxUploadBytes: 4 });
  const part = (each) => [{ role: 'user', content: [each] }];
  const cases = [
    [[undefined], 400, { code: 'invalid_input', param: 'input' }],
    [['  '], 400, { code: 'invalid_input', param: 'input' }],
    [['x', { max_step: 'two' }], 400, { param: 'max_step' }],
    [['x', { branch: 'yes' }], 400, { param: 'branch' }],
    [['x', { branch: true }], 400, { param: 'branch' }],
    [[[{ type: 'resume' }]], 400, { code: 'invalid_input' }],
    [[[{ type: 'function_call_output', call_id: 'c', output: '' }]], 400, { param: 'input.0' }],
    [[part({ type: 'input_image', image_url: 'https://example.com/a.png' })], 400, { param: 'input.0' }],
    [[part({ type: 'input_file', filename: '../a', file_data: dataUrl('', 'a') })], 400, {}],
    [[part({ type: 'input_file', file_id: 'file_none' })], 404, { code: 'file_not_found' }],
    [[part({ type: 'input_file', file_data: dataUrl('', 'large') })], 413, { detail: { max_bytes: 4 } }],
    [['x', { metadata: { harness_id: 'none' } }], 404, { code: 'harness_not_found' }],
    [['x', after({ id: 'resp_none' })], 404, { code: 'response_not_found', param: 'previous_response_id' }],
  ];
  for (const [request, status, error] of cases)
    expect(await attempt(...request), JSON.stringify(request)).toMatchObject({ status, body: { error } });
  expect((await native.listConversations()).conversations).toEqual([]);
});

test("a caller's metadata comes back, and cannot pose as the server's", async () => {
  const { run, native, ok } = await servePlayer();
  const other = await run('other');
  const forged = {
    session_id: other.metadata.session_id,
    branched_from: other.id,
    uhp: { previous: other.id },
  };
  const response = await run('hello', { metadata: { harness_id: 'player', team: 'red', ...forged } });
  expect(response.previous_response_id).toBeNull();
  expect(response.metadata).toEqual({
    team: 'red',
    harness_id: 'chrn__player',
    session_id: expect.not.stringContaining(forged.session_id),
    execution_id: expect.any(String),
    ignored_fields: ['metadata.session_id', 'metadata.branched_from', 'metadata.uhp'],
  });

  const { id: conversationId } = await native.createConversation();
  const metadata = { uhp: { ignored: 7 }, harness_id: 'chrn_other' };
  const { id } = await native.startExecution({ conversationId, providerId: 'mock', input: 'hi', metadata });
  expect((await ok('GET', `/v1/responses/${id.replace('exec', 'resp')}`)).metadata).toEqual({
    harness_id: 'chrn__mock',
    session_id: conversationId.replace('conv_', 'hsess'),
    execution_id: id,
  });
});

test('work begun on either API is cancelled on the other, and a fallback names the model that ran', async () => {
  const { run, native, ok, replay } = await servePlayer();
  const begun = await run(HANG, { background: true });
  await native.cancelExecution(begun.metadata.execution_id);
  expect((await replay(begun.id)).at(-1).response.status).toBe('cancelled');

  const { id: conversationId } = await native.createConversation();
  const { id } = await native.startExecution({ conversationId, providerId: 'player', input: HANG });
  await ok('POST', `/v1/responses/${id.replace('exec', 'resp')}/cancel`);
  expect((await Array.fromAsync(native.streamEvents(id))).at(-1).type).toBe('run.cancelled');

  const config = {
    options: { script: [{ fail: { code: 'MODEL_UNAVAILABLE', message: 'Down.' } }] },
    fallbacks: [{ providerId: 'player', model: 'large' }],
  };
  const rerouted = await native.startExecution({ conversationId, providerId: 'mock', input: 'hi', config });
  expect((await replay(rerouted.id.replace('exec', 'resp'))).at(-1).response).toMatchObject({
    model: 'large',
    metadata: {
      harness_id: 'chrn__mock',
      requested_model: 'default',
      model_fallback: true,
      model_fallback_reason: 'Down.',
    },
  });
});

test('earlier messages become the past of the session, unless they are too long', async () => {
  const { run, seen, turnsOf, refusal } = await servePlayer();
  const talk = (answer) => [
    { role: 'user', content: 'I am Ada.' },
    { role: 'assistant', content: [{ type: 'output_text', text: answer }] },
    { role: 'user', content: 'Who am I?' },
    { role: 'developer', content: 'Be kind.' },
  ];
  const response = await run(talk('Hello, Ada.'));
  expect(seen[0].prompt).toContain('[user]\n> I am Ada.\n[assistant]\n> Hello, Ada.');
  expect(seen[0].config.instructions).toBe('Be kind.');
  const turns = await turnsOf(response);
  expect(turns).toMatchObject([
    { imported: true, status: 'completed', user: 'I am Ada.', assistant: 'Hello, Ada.' },
    { imported: false, id: response.id, user: 'Who am I?' },
  ]);
  expect(await refusal('x', after(turns[0], { branch: true }))).toBe('409 branch_unavailable');

  const long = 'long '.repeat(20_000);
  expect(await turnsOf(await run(talk(long)))).toMatchObject([{ imported: false }]);
  expect(seen[1].prompt).toContain(long);
});

test('a branch has the files and turns of its source as they were, and leaves the source alone', async () => {
  const { run, refusal, ok, turnsOf, seen } = await servePlayer();
  const first = await run(steps({ write: 'a.txt', text: 'old' }, { say: 'Wrote it.' }));
  const second = await run(steps({ write: 'a.txt', text: 'new' }), after(first));
  const before = await turnsOf(first);

  const branch = await run(steps({ read: 'a.txt' }), after(first, { branch: true }));
  expect([textOf(branch), branch.metadata.branched_from]).toEqual(['old', first.id]);
  expect(seen[2].prompt).toContain('Wrote it.');
  expect(await turnsOf(branch)).toMatchObject([
    { imported: true, assistant: 'Wrote it.', id: expect.not.stringContaining(first.id) },
    { imported: false, id: branch.id },
  ]);
  expect((await ok('GET', `/v1/sessions/${branch.metadata.session_id}`)).branched_from).toEqual({
    response_id: first.id,
    session_id: first.metadata.session_id,
    turn: 1,
  });
  expect((await run('on', after(branch))).metadata.branched_from).toBeUndefined();
  expect(await turnsOf(first)).toEqual(before);

  const running = await run(HANG, after(second, { background: true }));
  expect(await refusal('x', after(running, { branch: true }))).toBe('409 branch_unavailable');
});

test('a response says when it has more notices than it shows', async () => {
  const { run } = await servePlayer();
  const warning = { emit: 'notice', data: { code: 'HARNESS_WARNING', message: 'Hm.' } };
  const { metadata } = await run(steps(...Array(25).fill(warning)));
  expect(metadata.notices.slice(19).map(({ code }) => code)).toEqual(['HARNESS_WARNING', 'OUTPUT_SKIPPED']);
});
