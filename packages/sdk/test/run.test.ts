import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { setUp, task } from './support.ts';

const APPROVAL = { approval: { title: 'Deploy' } };

test.each([
  [() => true, 'succeeded'],
  [async () => ({ approved: false, reason: 'No.' }), 'denied'],
  [() => 'yes', 'denied'],
  [undefined, 'denied'],
])('only a plain yes approves (%#)', async (onApproval, status) => {
  const events = [];
  await setUp().client.run({ ...task(APPROVAL), onApproval, onEvent: (event) => events.push(event) });
  expect(events.find(({ type }) => type === 'tool.completed').data.status).toBe(status);
});

test('questions are answered, or declined when nobody can', async () => {
  const { client } = setUp();
  const asking = task({ input: { title: 'Colour?' } });
  expect((await client.run({ ...asking, onInput: ({ title }) => `${title} Blue.` })).finalOutput).toBe(
    'Colour? Blue.',
  );
  expect((await client.run(asking)).state).toBe('succeeded');
});

test('a signal cancels the execution and releases the open callback', async () => {
  const stop = new AbortController();
  const { promise: released, resolve } = Promise.withResolvers();
  const onApproval = async (_, { signal }) => {
    stop.abort();
    resolve(await once(signal, 'abort'));
    return true;
  };
  expect((await setUp().client.run({ ...task(APPROVAL), onApproval, signal: stop.signal })).state).toBe(
    'cancelled',
  );
  await released;
});

test.each(['onApproval', 'onEvent'])(
  'an %s that throws cancels the execution and rejects',
  async (callback) => {
    const { client, runtime } = setUp();
    const failing = () => Promise.reject(new Error('broken'));
    await expect(client.run({ ...task(APPROVAL), [callback]: failing })).rejects.toThrow('broken');
    expect((await runtime.listExecutions()).executions[0].state).toMatch(/^cancel/);
  },
);

test('a repeated key gives the same execution and does not ask again', async () => {
  const { client } = setUp();
  const options = { ...task(APPROVAL), idempotencyKey: 'job-1', onApproval: vi.fn(() => true) };
  expect(await client.run(options)).toEqual(await client.run(options));
  expect(options.onApproval).toHaveBeenCalledOnce();
});

test('a refused task leaves no conversation, and a failed one resolves with its error', async () => {
  const { client, runtime } = setUp();
  await expect(client.run({ providerId: 'nope', input: 'go' })).rejects.toMatchObject({
    code: 'PROVIDER_NOT_FOUND',
  });
  expect((await runtime.listConversations()).conversations).toEqual([]);
  const { error } = await client.run(task({ fail: { code: 'MODEL_AUTH', message: 'Bad key.' } }));
  expect(error.code).toBe('MODEL_AUTH');
});

test('it resolves as cancelled when the conversation is deleted during the turn', async () => {
  const { client, runtime } = setUp();
  const { id: conversationId } = await runtime.createConversation();
  const onApproval = () => runtime.deleteConversation(conversationId);
  expect((await client.run({ ...task(APPROVAL), conversationId, onApproval })).state).toBe('cancelled');
});

test('a run is steered before it has started and while it waits, and not after its end', async () => {
  const running = setUp().client.run({
    ...task(APPROVAL),
    onApproval: () => early.then(() => running.steer('Second.')).then(() => true),
  });
  const early = running.steer('First.');
  const { steers, finalOutput } = await running;
  expect(steers).toMatchObject([{ delivered: true }, { delivered: true }]);
  expect(finalOutput).toContain('Second.');
  await expect(running.steer('Late.')).rejects.toMatchObject({ code: 'INVALID_STATE' });
});

test('a refused start that is caught at its steer leaves no unhandled rejection', async () => {
  // Vitest fails the file on an unhandled rejection.
  const running = setUp().client.run({ providerId: 'absent', input: 'go' });
  await expect(running.steer('More.')).rejects.toThrow('absent');
});

test('a remembered approval is not asked for again until its rule is deleted', async () => {
  const { client } = setUp();
  const onApproval = vi.fn(() => ({ approved: true, remember: [{ kind: 'other', match: 'approval' }] }));
  const { conversationId } = await client.run({ ...task(APPROVAL, APPROVAL), onApproval });
  expect(onApproval).toHaveBeenCalledOnce();
  const { rules } = await client.listRules(conversationId);
  expect(rules).toMatchObject([{ kind: 'other', match: 'approval' }]);
  await client.deleteRule(conversationId, rules[0].id);
  await client.run({ ...task(APPROVAL), conversationId, onApproval });
  expect(onApproval).toHaveBeenCalledTimes(2);
});

test('what describes a new conversation reaches it, and is refused beside one that exists', async () => {
  const bodies = [];
  const { client } = setUp(async (request, forward) => {
    if (!request.url.endsWith('/v1/conversations')) return forward(request);
    bodies.push(await request.json());
    return forward(new Request(request.url, { method: 'POST' }));
  });
  const fresh = { title: 'Login', environmentId: 'node', workspace: { git: { url: 'https://git.test/a' } } };
  const { conversationId, state } = await client.run({ ...task(), ...fresh });
  expect([state, bodies]).toMatchObject(['succeeded', [fresh]]);
  await expect(client.run({ ...task(), conversationId, environmentId: 'node' })).rejects.toThrow(
    'environmentId is for a new conversation',
  );
});
