import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openSandbox } from '../src/index.ts';
import { listProcesses, withRelatives } from '../src/process-table.ts';
import { openConfined, plant, skipWithoutSandbox } from './sandbox-support.ts';
import { nodeForAnyUser, patiently, shell, temporaryDirectory, uniqueSleep } from './support.ts';

const NOBODY = 65534;

await skipWithoutSandbox();

test.each([
  ['missing', {}, 'Install bubblewrap'],
  ['refused', { bwrap: '#!/bin/sh\necho no namespaces >&2; exit 1' }, 'no namespaces'],
])('a %s bubblewrap is reported, and fatal where a rule needs it', async (_name, files, cause) => {
  vi.stubEnv('PATH', plant(temporaryDirectory(), files));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await openSandbox()).toEqual({ sandbox: undefined, reason: expect.stringContaining(cause) });
  await expect(openSandbox({ mode: 'required' })).rejects.toThrow(cause);
  await expect(openSandbox({ network: 'none' })).rejects.toThrow(cause);
});

test('settings that cannot be honoured are refused', async () => {
  await expect(openSandbox({ mode: 'off', network: [] })).rejects.toThrow('sandbox.network must be open');
  await expect(openSandbox({ readable: ['/no/such'] })).rejects.toThrow('does not exist');
  await expect(openSandbox({ readable: ['/'] })).rejects.toThrow('would undo the sandbox');
});

describe.each([
  ['auto', 'public', false],
  ['auto', 'public', true],
  ['marker', ['example.test'], true],
])('containment %s, network %j, launcher %s', (containment, network, usesLauncher) => {
  test('reports exits, signals and a missing program', async () => {
    const { host, session } = await openConfined({ network }, { containment, usesLauncher });
    expect(await host.exec(shell('echo why >&2; exit 3'))).toEqual({
      exitCode: 3,
      signal: null,
      stdout: '',
      stderrTail: 'why\n',
    });
    expect(await host.exec(shell('kill -TERM $$'))).toMatchObject({ exitCode: null, signal: 'SIGTERM' });
    await expect(session.spawn({ command: 'no-such' })).rejects.toMatchObject({
      code: 'PROVIDER_UNAVAILABLE',
    });
  });

  test('kill ends every descendant, and a process that has only just started', async () => {
    const { session } = await openConfined({ network }, { containment, usesLauncher });
    const sleep = uniqueSleep();
    const child = await session.spawn(shell(`(env -i setsid ${sleep.command} &); ${sleep.command}`));
    await expect.poll(sleep.count, patiently).toBe(2);
    for (const each of [await session.spawn(shell(sleep.command)), child]) {
      await each.kill();
      expect(await each.exited).toMatchObject({ exitCode: null, signal: 'SIGKILL' });
    }
    expect(sleep.count()).toBe(0);
  });

  test.for([undefined, NOBODY])(
    'confines, and leaves nothing after kill -9 (uid %s)',
    async (uid, { skip }) => {
      skip(uid !== undefined && process.getuid() !== 0, 'only root can become another user');
      const dataDir = plant(temporaryDirectory(), { key: 'secret' });
      if (uid) chownSync(dataDir, uid, uid);
      const sleep = uniqueSleep();
      const script = `cat ${dataDir}/key || touch made; (env -i setsid ${sleep.command} &); ${sleep.command}`;
      const rules = { mode: 'required', network };
      const request = JSON.stringify({ options: { dataDir, containment, usesLauncher }, rules, script, uid });
      const server = spawn(uid ? nodeForAnyUser() : process.execPath, [
        join(import.meta.dirname, 'doomed-server.ts'),
        request,
      ]);
      onTestFinished(() => void server.kill('SIGKILL'));
      const exited = once(server, 'exit');
      const started = await Promise.race([once(server.stdout, 'data'), exited.then(() => undefined)]);
      skip(!started && uid !== undefined, 'this machine gives an unprivileged user no sandbox');
      await expect.poll(sleep.count, patiently).toBe(2);
      expect(existsSync(join(dataDir, 'conversations/doomed/workspace/made'))).toBe(true);
      const children = withRelatives(
        listProcesses().filter(({ parent }) => parent === server.pid),
        listProcesses(),
      );
      server.kill('SIGKILL');
      await expect.poll(sleep.count, patiently).toBe(0);
      const isLeft = ({ identity }) => children.some((each) => each.identity === identity);
      await expect.poll(() => listProcesses().filter(isLeft), patiently).toEqual([]);
    },
  );
});
