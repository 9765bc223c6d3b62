import { expect, test, vi } from 'vitest';
import { aborted, manifestOf, say, setUp } from './support.ts';

/** Records the life of every session and of its share of the host. */
async function setUpRecorded(options = {}) {
  const log = [];
  const { promise: closed, resolve: onClosed } = Promise.withResolvers();
  const state = { alive: true };
  const open = ({ resumeToken, config }) => {
    log.push(`open ${resumeToken} ${config.model}`);
    return {
      resumed: resumeToken !== undefined,
      isAlive: () => state.alive,
      close: () => void log.push('close'),
      async run(turn) {
        await turn.saveResumeToken('token');
        await say(turn, turn.prompt);
        if (turn.input === 'hang') await aborted(turn.signal);
      },
    };
  };
  const host = {
    enter: async () => ({ workspace: '/w', close: async () => onClosed(log.push('kill')) }),
    removeConversation: async () => void log.push('remove'),
  };
  const manifest = manifestOf('test', ['policy.enforce', 'conversation.continuity']);
  const harness = await setUp(undefined, {
    host,
    provider: { manifest, open, settings: { model: {} } },
    ...options,
  });
  return { ...harness, log, closed, state };
}

test('a session serves later turns until its config changes or it dies', async () => {
  const { complete, log, state } = await setUpRecorded();
  await complete({ config: { model: 'a' } });
  await complete({ config: { model: 'a', policy: { default: 'deny' }, limits: { maxSteps: 1 } } });
  await complete({ config: { model: 'b' } });
  state.alive = false;
  await complete({ config: { model: 'b' } });
  expect(log).toEqual(['open undefined a', 'close', 'kill', 'open token b', 'close', 'kill', 'open token b']);
});

test('an idle session is closed, and the token resumes it', async () => {
  const { complete, log, closed } = await setUpRecorded({ limits: { idleSessionMs: 0 } });
  await complete();
  await closed;
  expect((await complete({ input: 'again' })).finalOutput).toBe('again');
  expect(log.slice(0, 4)).toEqual(['open undefined undefined', 'close', 'kill', 'open token undefined']);
});

test('a held session outlasts the idle limit, which starts anew when it is let go', async () => {
  const { complete, runtime, log, closed, conversationId } = await setUpRecorded({
    limits: { idleSessionMs: 0 },
  });
  const release = await runtime.holdSession(conversationId);
  await complete();
  // Timers of one length fire in order, so the idle timer has fired by the time that this one does.
  await new Promise((resolve) => setTimeout(resolve, 0));
  await complete();
  expect(log).toEqual(['open undefined undefined']);
  release();
  await closed;
});

test('an MCP server that the sandbox would refuse fails the turn before the harness starts', async () => {
  const open = vi.fn();
  const refusalOf = async () => 'Refused by sandbox.network.';
  const { complete } = await setUp(undefined, {
    host: { enter: async () => ({ workspace: '/w', refusalOf, close: async () => {} }) },
    provider: { manifest: manifestOf('test', ['policy.enforce', 'extension.mcp']), open },
  });
  const { error } = await complete({ config: { mcpServers: { wiki: { url: 'https://wiki.test' } } } });
  expect(error).toMatchObject({
    message: expect.stringContaining('sandbox.network'),
    details: { mcpServer: 'wiki' },
  });
  expect(open).not.toHaveBeenCalled();
});

test('the processes are gone before `cancelled` is said', async () => {
  const { start, until, runtime, log } = await setUpRecorded();
  const execution = await start({ input: 'hang' });
  await until(execution, 'output.text.delta');
  expect((await runtime.cancelExecution(execution.id)).state).toBe('cancelling');
  await until(execution, 'run.cancelled');
  expect(log.slice(1)).toEqual(['close', 'kill']);
});

test('deleting a conversation cancels its work, starts none of its queue, and removes its files last', async () => {
  const { start, until, runtime, log, conversationId } = await setUpRecorded();
  const running = await start({ input: 'hang' });
  await start();
  await until(running, 'output.text.delta');
  await runtime.deleteConversation(conversationId);
  expect(log).toEqual(['open undefined undefined', 'close', 'kill', 'remove']);
  await expect(runtime.getExecution(running.id)).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('a kill ends the work and the warm session, keeps the history, and is for its own tenant', async () => {
  const { start, until, complete, runtime, log, conversationId } = await setUpRecorded();
  const running = await start({ input: 'hang' });
  const queued = await start();
  await until(running, 'output.text.delta');
  const refusal = runtime.forTenant('other').killConversation(conversationId);
  await expect(refusal).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect(await runtime.killConversation(conversationId)).toEqual({
    cancelledExecutionIds: [queued.id, running.id],
  });
  expect((await runtime.getExecution(running.id)).state).toBe('cancelled');

  await complete();
  expect(await runtime.killConversation(conversationId)).toEqual({ cancelledExecutionIds: [] });
  expect(log).toEqual(['open undefined undefined', 'close', 'kill', 'open token undefined', 'close', 'kill']);
});

test('closing the runtime interrupts the turn, tells its readers, and takes no more work', async () => {
  const { start, until, runtime, log } = await setUpRecorded();
  const running = await start({ input: 'hang' });
  await until(running, 'output.text.delta');
  const failed = until(running, 'run.failed');
  await runtime.close();
  expect((await failed).data.error.code).toBe('INTERRUPTED');
  expect(log.slice(1)).toEqual(['close', 'kill']);
  await expect(start()).rejects.toMatchObject({ status: 503 });
});

test('a cancel ends an execution whose session never opens', async () => {
  const options = { provider: { open: () => new Promise(() => {}) }, limits: { stopGraceMs: 1 } };
  const { start, until, finish, runtime } = await setUp(undefined, options);
  const execution = await start();
  await until(execution, 'run.starting');
  await runtime.cancelExecution(execution.id);
  expect((await finish(execution)).state).toBe('cancelled');
});
