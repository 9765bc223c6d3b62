import { ProtocolError } from '@harness-runtime/protocol';
import { expect, test, vi } from 'vitest';
import { createMemoryStore } from '../src/index.ts';
import { aborted, manifestOf, say, setUp, shell, useFakeClock } from './support.ts';

const hang = async (turn) => {
  await say(turn, 'Working');
  await aborted(turn.signal);
};

test('the queue takes exactly maxQueued, a repeat still answers, and a cancel makes room', async () => {
  const { start, runtime, until } = await setUp(hang, { limits: { concurrency: 1, maxQueued: 2 } });
  const outcomes = await Promise.allSettled(
    ['a', 'b', 'c', 'd', 'e'].map((idempotencyKey) => start({ idempotencyKey })),
  );
  expect(outcomes.map(({ value, reason }) => value?.state ?? reason.code)).toEqual([
    'queued',
    'queued',
    'queued',
    'RATE_LIMITED',
    'RATE_LIMITED',
  ]);
  expect((await start({ idempotencyKey: 'c' })).id).toBe(outcomes[2].value.id);
  await runtime.cancelExecution(outcomes[2].value.id);
  await until(outcomes[0].value, 'output.text.delta');
  await expect(start({ idempotencyKey: 'd' })).resolves.toMatchObject({ state: 'queued' });
});

test('the least recently used warm process closes first', async () => {
  const closed = [];
  const open = ({ conversationId }) => ({ async run() {}, close: () => void closed.push(conversationId) });
  const manifest = { ...manifestOf('test'), topologies: ['subprocess'] };
  const { complete, runtime } = await setUp(undefined, {
    provider: { manifest, open },
    limits: { maxIdleSessions: 2 },
  });
  const [a, b, c] = (await Promise.all([1, 2, 3].map(() => runtime.createConversation()))).map(
    ({ id }) => id,
  );
  for (const conversationId of [a, b, a, c, c]) await complete({ conversationId });
  expect(closed).toEqual([b]);
});

test('silence fails a turn, but not while a tool runs or a person is asked', async () => {
  useFakeClock();
  const { start, until, finish, runtime } = await setUp(
    async (turn) => {
      await turn.ask([{ id: 'q', text: '?' }]);
      await turn.emit({ type: 'tool.started', data: shell('make') });
      await vi.advanceTimersByTimeAsync(60_000);
      await turn.emit({ type: 'tool.completed', data: { callId: 'call', status: 'succeeded', output: '' } });
      await hang(turn);
    },
    { limits: { maxSilenceMs: 1000 } },
  );
  const execution = await start();
  const { data: action } = await until(execution, 'action.required');
  await vi.advanceTimersByTimeAsync(60_000);
  await runtime.respondToAction(execution.id, action.id, { value: 'a' });
  await until(execution, 'output.text.delta');
  await vi.advanceTimersByTimeAsync(1000);
  expect((await finish(execution)).error).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    details: { limit: 'maxSilenceMs' },
  });
});

test('an unanswered approval gives up its slot after a minute, but only to work that waits for it', async () => {
  useFakeClock();
  const provider = { manifest: manifestOf('test', ['policy.enforce', 'action.durable']) };
  const run = async (turn) => turn.input === 'ask' && turn.requestApproval(shell('make'));
  const { start, until, finish, runtime } = await setUp(run, { provider, limits: { concurrency: 1 } });
  const asking = await start({ input: 'ask' });
  const { sequence } = await until(asking, 'action.required');
  await vi.advanceTimersByTimeAsync(120_000);
  expect((await runtime.getExecution(asking.id)).lastSequence).toBe(sequence);
  const waiting = await start({ conversationId: (await runtime.createConversation()).id });
  await vi.advanceTimersByTimeAsync(1000);
  expect((await finish(waiting)).state).toBe('succeeded');
  expect((await runtime.getExecution(asking.id)).state).toBe('awaiting_approval');
});

test('a store that is down pauses the turn, which then goes on with nothing lost', async () => {
  const store = createMemoryStore();
  let failures = 0;
  const append = async (tenant, id, drafts) => {
    if (drafts[0].type === 'output.text.delta' && failures++ < 2)
      throw new ProtocolError('STORE_UNAVAILABLE', 'Full.');
    return store.append(tenant, id, drafts);
  };
  const { complete } = await setUp((turn) => say(turn, 'kept'), { store: { ...store, append } });
  expect(await complete()).toMatchObject({ state: 'succeeded', finalOutput: 'kept' });
});

test('with a store that does not last, closing ends the queue too', async () => {
  const { start, until, runtime } = await setUp(hang);
  const [running, queued] = [await start(), await start()];
  await until(running, 'output.text.delta');
  const failed = until(queued, 'run.failed');
  await runtime.close();
  expect((await failed).data.error.code).toBe('INTERRUPTED');
});

test('retention deletes an idle conversation with its files, and spares a busy one', async () => {
  const { promise: removed, resolve } = Promise.withResolvers();
  const host = {
    enter: async () => ({ workspace: '/w', close: async () => {} }),
    removeConversation: async (id) => resolve(id),
  };
  const { start, runtime, conversationId } = await setUp(hang, { host, retentionMs: 200 });
  await start();
  const idle = await runtime.createConversation();
  expect(await removed).toBe(idle.id);
  expect((await runtime.listConversations()).conversations).toMatchObject([{ id: conversationId }]);
});

test('waiting approvals give another tenant the slots that it needs, and keep the rest', async () => {
  useFakeClock();
  const provider = { manifest: manifestOf('test', ['policy.enforce', 'action.durable']) };
  const run = async (turn) => turn.input === 'ask' && turn.requestApproval(shell('make'));
  const { runtime } = await setUp(run, { provider, limits: { concurrency: 8 } });
  const submit = async (tenant, input) => {
    const { id: conversationId } = await tenant.createConversation();
    return (await tenant.startExecution({ conversationId, providerId: 'test', input })).id;
  };
  const [greedy, other] = ['greedy', 'other'].map((tenant) => runtime.forTenant(tenant));
  const asking = [];
  for (let count = 0; count < 100; count++) asking.push(await submit(greedy, 'ask'));
  const suspended = async () =>
    (await Promise.all(asking.map((id) => greedy.listEvents(id)))).filter(({ events }) =>
      events.some(({ type }) => type === 'run.suspended'),
    );
  await vi.advanceTimersByTimeAsync(5000);
  expect(await suspended()).toHaveLength(0);

  const id = await submit(other, 'go');
  await vi.advanceTimersByTimeAsync(1000);
  expect((await Array.fromAsync(other.streamEvents(id))).at(-1).type).toBe('run.completed');
  expect(await suspended()).toHaveLength(1);
});

test('a long replay lets other work run between its pages', async () => {
  const { complete, runtime } = await setUp(async (turn) => {
    for (let count = 0; count < 5; count++) await say(turn, 'x'.repeat(2 ** 19), `message ${count}`);
  });
  const { id } = await complete();
  const hadTurn = [];
  let hasTurned = true;
  for await (const _batch of runtime.streamEventBatches(id)) {
    hadTurn.push(hasTurned);
    hasTurned = false;
    setImmediate(() => (hasTurned = true));
  }
  expect(hadTurn.length).toBeGreaterThan(3);
  expect(hadTurn.slice(0, -1)).not.toContain(false);
});
