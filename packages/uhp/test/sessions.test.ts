import { mock } from '@harness-runtime/provider-mock';
import { sharesOf } from '@harness-runtime/server/internal';
import { expect, onTestFinished, test } from 'vitest';
import { begin, complete, playing, refusalOf, sessionPathOf, until } from './sessions-support.ts';
import { serve } from './support.ts';

test('a conversation is a session from its first execution, with the turns of both APIs', async () => {
  const server = await serve();
  const { id: conversationId } = await server.native.createConversation();
  const path = sessionPathOf({ conversationId });
  expect(refusalOf(await server.json('GET', path))).toEqual([404, 'session_not_found']);

  const first = await complete(server, { conversationId, input: ` ${'🍐'.repeat(100)}\nMore` });
  const previous_response_id = first.id.replace('exec_', 'resp_');
  const second = await server.ok('POST', '/v1/responses', { input: 'Again', previous_response_id });
  expect(await server.ok('GET', path)).toEqual({
    id: second.metadata.session_id,
    object: 'session',
    harness_id: 'chrn__mock',
    title: '🍐'.repeat(80),
    status: 'completed',
    created_at: expect.closeTo(second.created_at, -3),
    updated_at: expect.closeTo(second.created_at, -3),
  });
  expect((await server.ok('GET', `${path}/turns`)).turns).toMatchObject([
    { id: previous_response_id, status: 'completed', imported: false },
    { id: second.id, user: 'Again', assistant: 'Again', imported: false },
  ]);
  await server.ok('DELETE', `/v1/responses/${previous_response_id}`);
  expect((await server.ok('GET', path)).title).toBe('Again');
});

test('imported turns come first, and a branch names where it began', async () => {
  const { ok } = await serve();
  const input = [
    { role: 'user', content: 'Earlier' },
    { role: 'assistant', content: 'Noted' },
    { role: 'user', content: 'Now' },
  ];
  const source = await ok('POST', '/v1/responses', { input, metadata: { harness_id: 'mock' } });
  const branch = await ok('POST', '/v1/responses', {
    input: 'Instead',
    previous_response_id: source.id,
    branch: true,
  });
  const path = `/v1/sessions/${branch.metadata.session_id}`;
  expect((await ok('GET', path)).branched_from).toEqual({
    response_id: source.id,
    session_id: source.metadata.session_id,
    turn: 2,
  });
  expect((await ok('GET', `${path}/turns`)).turns.map(({ user, imported }) => [user, imported])).toEqual([
    ['Earlier', true],
    ['Now', true],
    ['Instead', false],
  ]);
  expect(await ok('GET', `/v1/sessions/${source.metadata.session_id}`)).not.toHaveProperty('branched_from');
});

test('pages are full, newest first, and pass over what is no session or of another harness', async () => {
  const server = await serve({ providers: [mock(), mock({ id: 'other' })] });
  for (const [index, providerId] of ['mock', 'other', 'mock', 'mock', 'other'].entries()) {
    await complete(server, { providerId, input: `${index}` });
    await server.native.createConversation();
  }
  async function titles(query) {
    const pages = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await server.ok('GET', `/v1/sessions?${query}&cursor=${encodeURIComponent(cursor)}`);
      pages.push(page.sessions.map(({ title }) => title).join(''));
      cursor = page.next_cursor;
    }
    return pages;
  }
  expect(await titles('limit=2')).toEqual(['43', '21', '0']);
  expect(await titles('limit=2&harness=chrn__mock')).toEqual(['32', '0']);
  expect(await titles('harness=other')).toEqual(['41']);
  expect(await titles('harness=chrn_unknown')).toEqual(['']);
  for (const query of ['limit=0', 'limit=101', 'limit=many', 'cursor=invented'])
    expect(refusalOf(await server.json('GET', `/v1/sessions?${query}`))).toEqual([400, 'invalid_input']);
});

test('cancel stops what waits on a person and what is queued behind it, and the session goes on', async () => {
  const server = await serve();
  const waiting = await begin(server, playing({ approval: { title: 'Deploy' } }));
  const { conversationId } = waiting;
  await until(server, waiting, 'action.required');
  const queued = await begin(server, { conversationId });
  const cancel = () => server.ok('POST', `${sessionPathOf(waiting)}/cancel`);
  expect(await cancel()).toMatchObject({ status: 'cancelled', cancelled: true });
  await until(server, waiting, 'run.cancelled');
  expect(await server.native.getExecution(queued.id)).not.toHaveProperty('startedAt');

  await complete(server, { conversationId });
  expect(await cancel()).toMatchObject({ status: 'completed', cancelled: false });
});

test('cancel does not wait for the credit that reading a large session needs', async () => {
  const server = await serve();
  const waiting = await begin(server, {
    input: 'x'.repeat(2 ** 20),
    ...playing({ approval: { title: 'Deploy' } }),
  });
  await until(server, waiting, 'action.required');
  const withdrawn = await begin(server, { conversationId: waiting.conversationId });
  await server.native.cancelExecution(withdrawn.id);
  const other = sharesOf(server.runtime).of('other');
  const staysActive = setInterval(() => other.noteActive(), 100);
  onTestFinished(() => clearInterval(staysActive));
  other.noteActive();
  // Within the credit of a cancel, and more than half a minute past that of a page.
  await sharesOf(server.runtime).of('default').spend(580);
  expect(await server.ok('POST', `${sessionPathOf(waiting)}/cancel`)).toMatchObject({ cancelled: true });
});

test.for(['sessions', 'traces'])(
  'DELETE under %s ends the work and removes the conversation',
  async (name) => {
    const server = await serve();
    const running = await begin(server, playing({ sleepMs: 60_000 }));
    await until(server, running, 'run.started');
    const path = sessionPathOf(running);
    expect(await server.ok('DELETE', path.replace('sessions', name))).toMatchObject({ deleted: true });
    expect(refusalOf(await server.json('GET', path))).toEqual([404, 'session_not_found']);
    expect((await server.native.listExecutions()).executions).toEqual([]);
  },
);

test("another tenant's session is as absent as one that never was", async () => {
  const server = await serve();
  const path = sessionPathOf(await complete(server));
  const stranger = await server.asTenant('stranger');
  const calls = {
    GET: ['', '/turns', '/files', '/files/archive', '/share'],
    POST: ['/cancel', '/share'],
    DELETE: ['', '/share'],
  };
  for (const [method, tails] of Object.entries(calls)) {
    for (const target of tails.flatMap((tail) => [path + tail, `/v1/sessions/nonsense${tail}`]))
      expect(refusalOf(await stranger.json(method, target)), target).toEqual([404, 'session_not_found']);
  }
  expect(await stranger.ok('GET', '/v1/sessions')).toEqual({ sessions: [], next_cursor: null });
  expect((await server.ok('GET', path)).status).toBe('completed');
});
