import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { closed, startChild, useLauncher } from '../src/launcher/start-child.ts';
import { listProcesses } from '../src/process-table.ts';
import { openSession, patiently, shell, temporaryDirectory, uniqueSleep } from './support.ts';

const sh = (script: string, options = {}) =>
  startChild({ program: '/bin/sh', args: ['-c', script], cwd: '/', env: {}, ...options });
const parentOfAChild = async () => Number(await text((await sh('echo $PPID')).stdout));
const isRunning = (pid: number) => listProcesses().some((entry) => entry.pid === pid);

beforeEach(({ skip }) => skip(process.platform !== 'linux', 'these cases need /proc'));

test('a host that uses a launcher forks no child itself, and the launcher ends with the host', async () => {
  expect(await parentOfAChild()).toBe(process.pid);
  const { host } = await openSession({ usesLauncher: true });
  const launcher = await parentOfAChild();
  expect(launcher).not.toBe(process.pid);
  expect(await host.exec(shell('echo said; exit 3'))).toMatchObject({ exitCode: 3, stdout: 'said\n' });
  await host.close();
  await expect.poll(() => isRunning(launcher), patiently).toBe(false);
});

test('no byte and no status is lost of children that end before their pipes have been passed on', async () => {
  onTestFinished(useLauncher());
  const outcomes = Array.from({ length: 40 }, async (_, index) => {
    const child = await sh(`echo out${index}; cat <&3 >&2; exit ${index}`, {
      inputs: [Buffer.from('given')],
    });
    return Promise.all([text(child.stdout), text(child.stderr), closed(child)]);
  });
  expect(await Promise.all(outcomes)).toEqual(
    outcomes.map((_, index) => [`out${index}\n`, 'given', { exitCode: index, signal: null }]),
  );
});

test('a child that cannot start gives the cause, and no directory is opened through a link', async () => {
  onTestFinished(useLauncher());
  const directory = temporaryDirectory();
  symlinkSync(directory, join(directory, 'link'));
  await expect(sh(':', { cwd: '/no/such' })).rejects.toMatchObject({ code: 'ENOENT' });
  await expect(sh('\0')).rejects.toMatchObject({ code: 'ERR_INVALID_ARG_VALUE' });
  await expect(sh(':', { directories: [join(directory, 'link')] })).rejects.toThrow('now leads elsewhere');
  const child = await sh('readlink /proc/self/fd/3', { directories: [directory] });
  expect(await text(child.stdout)).toBe(`${directory}\n`);
});

test('a signal that asks the server to stop, and reaches the launcher too, ends no child', async () => {
  onTestFinished(useLauncher());
  const child = await sh('read _; kill -TERM $$');
  const launcher = await parentOfAChild();
  expect(launcher).not.toBe(process.pid);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.kill(launcher, signal);
  expect(await parentOfAChild()).toBe(launcher);
  child.stdin.end();
  expect(await child.exited).toEqual({ exitCode: null, signal: 'SIGTERM' });
});

test('when the launcher is killed, its trees end, and the next process has a new one', async () => {
  const { host, session } = await openSession({ usesLauncher: true });
  const sleep = uniqueSleep();
  const child = await session.spawn(shell(`setsid ${sleep.command} & ${sleep.command}`));
  await expect.poll(sleep.count, patiently).toBe(2);
  const launcher = await parentOfAChild();
  expect(launcher).not.toBe(process.pid);
  process.kill(launcher, 'SIGKILL');
  expect(await child.exited).toMatchObject({ exitCode: null, signal: 'SIGKILL' });
  await expect.poll(sleep.count, patiently).toBe(0);
  expect(await host.exec(shell('echo again'))).toMatchObject({ stdout: 'again\n' });
  expect([launcher, process.pid]).not.toContain(await parentOfAChild());
});

test('nothing is left of a server that is killed while it is being passed a pipe', async () => {
  const file = join(temporaryDirectory(), 'pids');
  const program = `import { statSync } from 'node:fs';
    import { Launcher } from ${JSON.stringify(join(import.meta.dirname, '../src/launcher/launcher.ts'))};
    const launcher = new Launcher();
    await launcher.ready;
    launcher.start({ program: '/bin/sh', args: ['-c', 'echo $PPID $$ >"$0"; read _', process.argv[1]], cwd: '/', env: {} });
    while (!statSync(process.argv[1], { throwIfNoEntry: false })?.size);
    process.kill(process.pid, 'SIGKILL');`;
  await once(
    spawn(process.execPath, ['--input-type=module', '-e', program, file], { timeout: 60_000 }),
    'exit',
  );
  const pids = readFileSync(file, 'utf8').split(' ').map(Number);
  expect(pids).toHaveLength(2);
  await expect.poll(() => pids.filter(isRunning), patiently).toEqual([]);
});
