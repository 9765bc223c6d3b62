import { script } from '@harness-runtime/scripted-model';
import { describe, expect, test } from 'vitest';
import { REAL_HARNESSES, SLOW, startRealService } from './real-harnesses.ts';
import { dataOf, patiently, uniqueSleep } from './service.ts';

const COUNT = 'echo x >> count';

async function ask(service, providerId, run, config = {}) {
  const execution = await service.submit({ providerId, input: script({ run }, { say: 'Done.' }), config });
  const action = (await service.until(execution, 'action.required')).data;
  const answer = (approved) => service.client.respondToAction(execution.id, action.id, { approved });
  return { ...execution, action, answer };
}

describe.each(REAL_HARNESSES)('%s', (providerId) => {
  test('an approval outlives kill -9, and its command runs once or never, as answered', SLOW, async () => {
    const service = await startRealService();
    const denied = await ask(service, providerId, COUNT);
    const killedAtOnce = await ask(service, providerId, COUNT);
    await service.crashAndRestart();

    const all = [denied, killedAtOnce];
    const { actions } = await service.client.listActions({ state: 'pending' });
    expect(new Set(actions)).toEqual(new Set(all.map(({ action }) => action)));
    await Promise.all(
      all.map(async (asked) => {
        const approved = asked !== denied;
        expect(await service.read(asked, 'count')).toBeUndefined();
        await asked.answer(approved);
        const execution = await service.finish(asked);
        expect(execution).toMatchObject({ state: 'succeeded', finalOutput: 'Done.' });
        expect(await service.read(asked, 'count')).toBe(approved ? 'x\n' : undefined);
        expect(dataOf(execution, 'action.required')).toEqual([asked.action]);
        const completed = dataOf(execution, 'tool.completed');
        const outcome = { callId: asked.action.payload.callId, status: approved ? 'succeeded' : 'denied' };
        expect(approved ? completed : completed.slice(0, 1)).toMatchObject([outcome]);
      }),
    );
  });

  test('a call that nobody answers never runs, whatever gives up first', SLOW, async () => {
    const service = await startRealService({ limits: { suspendAfterMs: 500, idleSessionMs: 1 } });
    const [timedOut, ignored] = await Promise.all([
      ask(service, providerId, 'touch marker', { policy: { default: 'ask', timeoutMs: 100 } }),
      ask(service, providerId, 'touch marker'),
    ]);
    expect(dataOf(await service.finish(timedOut), 'action.withdrawn')).toMatchObject([{ reason: 'timeout' }]);
    await service.until(ignored, 'run.suspended');
    expect((await service.client.getExecution(ignored.id)).state).toBe('awaiting_approval');
    await service.server.stop('SIGTERM');
    for (const asked of [timedOut, ignored]) expect(await service.read(asked, 'marker')).toBeUndefined();
  });
});

// The runtime decides this from its log, so one harness shows it.
test('a second kill -9, after the answer, never runs the command twice', SLOW, async () => {
  const [providerId] = REAL_HARNESSES;
  const service = await startRealService();
  const lingering = uniqueSleep();
  const [midCommand, justAnswered] = await Promise.all([
    ask(service, providerId, `${COUNT}; ${lingering.command}`),
    ask(service, providerId, COUNT),
  ]);
  await service.crashAndRestart();
  await midCommand.answer(true);
  await expect.poll(lingering.count, patiently).toBe(1);
  await justAnswered.answer(true);
  await service.crashAndRestart();

  await Promise.all([midCommand.answer(true), justAnswered.answer(true)]);
  expect((await service.finish(midCommand)).error).toMatchObject({ code: 'INTERRUPTED' });
  const raced = await service.finish(justAnswered);
  const count = await service.read(raced, 'count');
  if (raced.state === 'succeeded') expect(count).toBe('x\n');
  else expect([raced.error.code, count ?? 'x\n']).toEqual(['INTERRUPTED', 'x\n']);
  expect(await service.read(midCommand, 'count')).toBe('x\n');
  expect(lingering.count()).toBe(0);
});
