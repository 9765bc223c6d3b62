import { expect, test, vi } from 'vitest';
import { calling, setUpRestarts } from './restarts.ts';
import { aborted, say, setUp } from './support.ts';

const CAPABILITIES = ['policy.enforce', 'output.structured', 'conversation.continuity'];
const HANG = Symbol('hang');

/**
 * A host whose commands end as `outcomes` say, one after another: `[exitCode, output]`, or HANG until they are killed.
 * A third member is a promise that the command waits for.
 */
function hostOf(outcomes) {
  const spawned = [];
  const hanging = Promise.withResolvers();
  async function spawn({ args }) {
    const outcome = outcomes[spawned.push(args.at(-1)) - 1];
    const { promise: killed, resolve: kill } = Promise.withResolvers();
    const [exitCode, output] = outcome === HANG ? [null, 'waiting'] : outcome;
    async function* stdout() {
      // A character may be cut between two reads.
      const bytes = Buffer.from(output);
      yield* [bytes.subarray(0, 1), bytes.subarray(1)];
      if (outcome !== HANG && !outcome[2]) return;
      hanging.resolve();
      await (outcome[2] ?? killed);
    }
    return {
      stdout: stdout(),
      exited: Promise.resolve({ exitCode }),
      endInput() {},
      kill: async () => kill(),
    };
  }
  const close = vi.fn(async () => {});
  const enter = async () => ({ spawn, locate: async (path) => path, close });
  return { enter, removeConversation: async () => {}, spawned, hanging: hanging.promise, closed: close };
}

async function scene(outcomes, { turns = Array(5).fill((turn) => say(turn, 'Done')), ...options } = {}) {
  const host = hostOf(outcomes);
  return Object.assign(await setUpRestarts(turns, { host, capabilities: CAPABILITIES, ...options }), {
    host,
  });
}

const checked = (maxAttempts, more) => ({ config: { check: { command: 'npm test', maxAttempts }, ...more } });

test('a failure goes back to the agent, within one execution, until the check passes', async () => {
  const world = await scene([
    [1, 'é is not 2'],
    [0, 'ok'],
  ]);
  const ended = await world.finish(await world.start(checked(3)));
  expect(ended).toMatchObject({ state: 'succeeded', check: { passed: true, attempts: 2 } });
  expect(ended.all('check.completed')).toEqual([
    { attempt: 1, passed: false, exitCode: 1, output: 'é is not 2' },
    { attempt: 2, passed: true, exitCode: 0, output: 'ok' },
  ]);
  expect(world.host.spawned).toEqual(['npm test', 'npm test']);
  expect(world.prompts).toEqual([
    'Do the task.',
    expect.stringMatching(/exit code 1:\n\nnpm test.*é is not 2/s),
  ]);
  expect(new Set(ended.all('output.text.done').map(({ messageId }) => messageId)).size).toBe(2);
});

test.each([undefined, 3])('the last failure fails the execution (maxAttempts %s)', async (maxAttempts) => {
  const world = await scene(Array(5).fill([2, `${'x'.repeat(20_000)}the end`]));
  const ended = await world.finish(await world.start(checked(maxAttempts)));
  const attempts = maxAttempts ?? 1;
  expect(ended).toMatchObject({
    state: 'failed',
    check: { passed: false, attempts },
    error: { code: 'CHECK_FAILED', message: expect.stringMatching(/the end$/), details: { exitCode: 2 } },
  });
  expect(world.prompts).toHaveLength(attempts);
  const [first] = ended.all('check.completed');
  expect([first.truncated, first.output.length]).toEqual([true, 16_384]);
  expect(new Set(ended.all('output.text.done').map(({ messageId }) => messageId)).size).toBe(attempts);
});

test('a check that hangs is stopped, and the agent is told so', async () => {
  const world = await scene([HANG, [0, '']], { limits: { maxCheckMs: 20 } });
  const ended = await world.finish(await world.start(checked(2)));
  expect(ended.state).toBe('succeeded');
  expect(world.prompts[1]).toMatch(/which was stopped.*waiting\n\[The check was stopped after 0.02 seconds/s);
});

test("a check counts against the execution's time, and a cancel stops it", async () => {
  const timed = await scene([HANG]);
  const late = await timed.finish(await timed.start(checked(2, { limits: { timeoutMs: 200 } })));
  expect(late.error).toMatchObject({ code: 'LIMIT_EXCEEDED', details: { limit: 'timeoutMs' } });
  expect(timed.host.closed).toHaveBeenCalled();

  const world = await scene([HANG]);
  const id = await world.start(checked(2));
  await world.host.hanging;
  await world.runtime.cancelExecution(id);
  const ended = await world.finish(id);
  expect([ended.state, ended.check]).toEqual(['cancelled', undefined]);
});

test.each(['crash', 'stop'])(
  'after a %s in a check, the check alone is repeated, even for a harness that cannot go on',
  async (kind) => {
    const turns = [async () => ({ result: { sum: 2 } })];
    const world = await scene([HANG, [0, 'ok']], { turns });
    const id = await world.start(checked(1, { outputSchema: { type: 'object' } }));
    await world.host.hanging;
    if (kind === 'crash') world.crash();
    else await world.runtime.close().then(() => world.boot());
    const ended = await world.finish(id);
    expect(ended).toMatchObject({ state: 'succeeded', result: { sum: 2 }, check: { attempts: 1 } });
    expect(world.prompts).toHaveLength(1);
  },
);

test('after a crash in the turn that mends a failure, the next harness is told the failure', async () => {
  const mending = Promise.withResolvers();
  const done = (turn) => say(turn, 'Done');
  const cut = (turn) => done(turn).then(() => Promise.all([mending.resolve(), aborted(turn.signal)]));
  const world = await scene(
    [
      [1, '1 is not 2'],
      [0, ''],
    ],
    { turns: [done, cut, done], capabilities: [...CAPABILITIES, 'action.durable'] },
  );
  const id = await world.start(checked(2));
  await world.until(id, 'output.text.delta', 2);
  world.crash();
  const ended = await world.finish(id);
  expect(ended).toMatchObject({ state: 'succeeded', check: { passed: true, attempts: 2 } });
  expect(world.prompts[2]).toMatch(/Do the task.*1 is not 2/s);
  expect(new Set(ended.all('output.text.done').map(({ messageId }) => messageId)).size).toBe(3);
});

test('input that is added in a check gets its turn, whose work is checked too', async () => {
  const world = await scene([HANG, [0, '']], { limits: { maxCheckMs: 200 } });
  const id = await world.start(checked(2));
  await world.host.hanging;
  await world.runtime.steerExecution(id, { input: 'Also this.' });
  const ended = await world.finish(id);
  expect(ended).toMatchObject({ state: 'succeeded', check: { passed: true } });
  expect(world.prompts.join()).toContain('Also this.');
  expect(ended.types.lastIndexOf('check.started')).toBeGreaterThan(ended.types.indexOf('input.delivered'));
});

test.each([
  [0, { state: 'succeeded', check: { attempts: 2 }, steers: [{ delivered: true }] }],
  [1, { error: { code: 'CHECK_FAILED' }, check: { attempts: 1 }, steers: [{ delivered: false }] }],
])('input that is added in the last check, which exits with %i', async (exitCode, expected) => {
  const steered = Promise.withResolvers();
  const world = await scene([
    [exitCode, '', steered.promise],
    [0, ''],
  ]);
  const id = await world.start(checked(1));
  await world.host.hanging;
  await world.runtime.steerExecution(id, { input: 'Also this.' });
  steered.resolve();
  expect(await world.finish(id)).toMatchObject(expected);
});

test('after CHECK_FAILED the harness is idle, and is closed like any idle one', async () => {
  const world = await scene([[1, '\x1b[31mred\0']], { limits: { idleSessionMs: 1 } });
  const { error } = await world.finish(await world.start(checked(1)));
  expect(error.message).toMatch(/:\nred$/);
  await expect.poll(() => world.host.closed).toHaveBeenCalled();
});

test('a crash after the last failure still ends as CHECK_FAILED, even for a harness that cannot go on', async () => {
  const closing = Promise.withResolvers();
  const call = { callId: 'call', name: 'edit', kind: 'edit', input: {} };
  const world = await scene([[1, 'no']], { turns: [calling([], call)] });
  const beginExecution = async () => ({ attachments: [], baseline: Promise.resolve() });
  const endExecution = () => new Promise(() => closing.resolve());
  world.crash({ files: { beginExecution, endExecution, acceptInput: async (_, __, input) => input } });
  const id = await world.start(checked(1, { policy: { default: 'allow' } }));
  await closing.promise;
  world.crash();
  expect((await world.finish(id)).error.code).toBe('CHECK_FAILED');
});

test('a check is refused where it cannot run, or its failure cannot be told', async () => {
  const noHost = await setUp(async () => {});
  expect((await noHost.runtime.getRuntime()).features).not.toContain('checks');
  await expect(noHost.start(checked(1))).rejects.toMatchObject({ details: { setting: 'config.check' } });
  const unconfined = await setUp(async () => {}, { host: hostOf([]), capabilities: ['policy.enforce'] });
  await expect(unconfined.start(checked(1, { mode: 'plan' }))).rejects.toMatchObject({
    details: { setting: 'config.check' },
  });
  const terminal = await setUp(async () => {}, {
    host: hostOf([[0, '']]),
    provider: { settings: { modelApis: [] } },
  });
  await expect(terminal.start(checked(2))).rejects.toMatchObject({
    details: { missing: ['execution.steer'] },
  });
  expect((await terminal.complete(checked(1))).check).toEqual({ passed: true, attempts: 1 });
});
