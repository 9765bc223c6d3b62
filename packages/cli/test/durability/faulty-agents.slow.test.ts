import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { findHarness } from '../../src/harnesses.ts';
import { newUser } from '../support.ts';
import {
  ALLOW,
  commandLines,
  dataOf,
  FAKE_AGENT,
  fakeTask,
  mockTask,
  patiently,
  startService,
} from './service.ts';

const MiB = 2 ** 20;

test('a harness that exits before it reads a 1 MiB prompt fails with its code and its last words', async () => {
  const user = await newUser();
  const providers = {};
  for (const type of ['claude-code', 'codex', 'acp']) {
    const version = `#!/bin/sh\n[ "$1" = --version ] && exec echo ${findHarness(type)?.release.version}\n`;
    for (const [name, end] of Object.entries({ false: 'exit 1', complaining: 'echo no licence >&2; exit 7' }))
      providers[`${name}-${type}`] = {
        type,
        command: await user.write(`bin/${name}-${type}`, version + end, 0o755),
      };
  }
  const env = { ANTHROPIC_API_KEY: 'a', OPENAI_API_KEY: 'o' };
  const service = await startService({ providers }, { user, env });
  for (const providerId of Object.keys(providers)) {
    const { error } = await service.complete({ providerId, input: 'x'.repeat(MiB) });
    expect(error.code).toBe('PROVIDER_ERROR');
    expect(error.message).toMatch(providerId.startsWith('false') ? /code 1/ : /code 7.*no licence/s);
  }
  expect((await service.complete(mockTask())).state).toBe('succeeded');
});

test('a harness that goes silent fails at maxSilenceMs, and is ended', async () => {
  const tag = randomUUID();
  const service = await startService({
    providers: { mute: { type: 'acp', command: '/bin/sh', args: ['-c', 'cat >/dev/null; true', tag] } },
    limits: { maxSilenceMs: 300, stopGraceMs: 100 },
  });
  const silent = { code: 'LIMIT_EXCEEDED', details: { limit: 'maxSilenceMs' } };
  expect((await service.complete({ providerId: 'mute', input: 'Hello?' })).error).toMatchObject(silent);
  expect(commandLines().filter((line) => line.includes(tag))).toEqual([]);
  const midTurn = await service.complete(mockTask({ text: 'So far.' }, { sleepMs: 600_000 }));
  expect(midTurn).toMatchObject({ error: silent, finalOutput: 'So far.' });
});

test('a tool call and an approval outlast every internal timeout', async () => {
  const maxSilenceMs = 3000;
  const service = await startService({
    providers: { fake: FAKE_AGENT },
    limits: { maxSilenceMs, idleSessionMs: 1, suspendAfterMs: 1, stopGraceMs: 1, maxIdleSessions: 0 },
  });
  const asking = await service.submit(mockTask({ approval: { title: 'May I?' } }, { text: 'Thanks.' }));
  const action = (await service.until(asking, 'action.required')).data;
  const worked = await service.complete({ ...fakeTask(`work ${maxSilenceMs * 1.2}`), config: ALLOW });
  expect(worked.state).toBe('succeeded');
  expect(dataOf(worked, 'tool.completed')).toMatchObject([{ status: 'succeeded' }]);

  await service.client.respondToAction(asking.id, action.id, { approved: true });
  const answered = await service.finish(asking);
  expect(answered).toMatchObject({ state: 'succeeded', finalOutput: 'Thanks.' });
  expect(dataOf(answered, 'run.suspended')).toEqual([{ reason: 'idle', actionIds: [action.id] }]);
});

test('maxIdleSessions closes the process that was used least recently', async () => {
  const tag = randomUUID();
  const args = [...FAKE_AGENT.args, tag];
  const service = await startService({
    providers: { fake: { ...FAKE_AGENT, args } },
    limits: { maxIdleSessions: 2 },
  });
  const identify = ({ conversationId } = {}) => service.complete({ conversationId, ...fakeTask('identify') });
  const commandLine = [FAKE_AGENT.command, ...args].join(' ');

  const first = await identify();
  const second = await identify();
  await identify(first);
  await identify();
  await expect.poll(() => commandLines().filter((line) => line === commandLine).length, patiently).toBe(2);
  expect((await identify(first)).finalOutput).toBe(first.finalOutput);
  const reopened = await identify(second);
  expect(reopened.state).toBe('succeeded');
  expect(reopened.finalOutput).not.toBe(second.finalOutput);
});
