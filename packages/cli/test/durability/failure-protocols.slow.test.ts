import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { findHarness } from '../../src/harnesses.ts';
import { newUser } from '../support.ts';
import { dataOf, FAKE_AGENT, fakeTask, startService, textOf } from './service.ts';

const KiB = 2 ** 10;
const MiB = 2 ** 20;

const TYPES = ['claude-code', 'codex', 'acp'];

/** `play` runs one order of fake-agent.ts as the next turn of a conversation. */
async function onEveryProtocol(check) {
  const user = await newUser();
  // Two of the types take no arguments, and a sandbox shows only the program and its interpreter.
  const program = `#!${process.execPath}\n${await readFile(FAKE_AGENT.args[0], 'utf8')}`;
  const providers = {};
  for (const type of TYPES) {
    // Any other version than the tested one would first have to pass a trial.
    const asTested = program.replace('0.0.1', findHarness(type)?.release.version);
    providers[`fake-${type}`] = { type, command: await user.write(`bin/${type}.mts`, asTested, 0o755) };
  }
  const env = { ANTHROPIC_API_KEY: 'unused', OPENAI_API_KEY: 'unused' };
  const service = await startService({ providers }, { user, env });
  for (const providerId of Object.keys(providers)) {
    const { id: conversationId } = await service.client.createConversation();
    await check((order) => service.complete({ ...fakeTask(order), conversationId, providerId })).catch(
      (cause) => {
        throw new Error(`It went wrong on ${providerId}`, { cause });
      },
    );
  }
}

test('long lines are delivered, one past the limit fails by its name, and the next turn works', async () => {
  await onEveryProtocol(async (play) => {
    for (const length of [65 * KiB, 2 * MiB, 20 * MiB]) {
      const execution = await play(`line ${length}`);
      expect(execution.state).toBe('succeeded');
      expect(textOf(execution).length).toBe(length);
    }
    expect((await play(`line ${33 * MiB}`)).error).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      message: expect.stringContaining(String(32 * MiB)),
      details: { limit: 'lineBytes' },
    });
    expect(await play('line 3')).toMatchObject({ state: 'succeeded', finalOutput: 'xxx' });
  });
});

test('odd text arrives, noise gives notices, and a false success fails with its cause', async () => {
  await onEveryProtocol(async (play) => {
    expect(await play('separators')).toMatchObject({ state: 'succeeded', finalOutput: 'a\u2028b\u2029c' });

    const noisy = await play('babble');
    expect([noisy.state, textOf(noisy)]).toEqual(['succeeded', 'Before. After.']);
    expect(dataOf(noisy, 'notice')).toEqual(
      ['Update available!', 'null', 'novelty'].map((what) => ({
        code: 'OUTPUT_SKIPPED',
        message: expect.stringContaining(what),
      })),
    );

    const failure = (cause) => ({
      state: 'failed',
      error: { code: 'PROVIDER_ERROR', message: expect.stringContaining(cause) },
    });
    expect(await play('fail The disk is full')).toMatchObject(failure('The disk is full'));
    expect(await play('quit')).toMatchObject({ ...failure('exited with code 0'), finalOutput: 'Half' });
  });
});
