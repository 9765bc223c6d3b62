import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startChild } from '../src/launcher/start-child.ts';
import { SocketMaker } from '../src/network/socket-maker.ts';
import { openConfined, skipWithoutSandbox } from './sandbox-support.ts';
import { patiently, shell, temporaryDirectory } from './support.ts';

await skipWithoutSandbox();

async function startGateway(name: string) {
  const server = createServer((_, response) => response.end(name));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

const FETCH = `Promise.all(process.argv.slice(1).map((url) => fetch(url).then((got) => got.text(), (error) => error.cause.code)))
  .then((replies) => console.log(replies.join()))`;

test.each([false, true])(
  "a spare network has the session's own ports, and no other (launcher: %s)",
  async (usesLauncher) => {
    const urls = await Promise.all(['one', 'two'].map(startGateway));
    // Each namespace binds one socket, for names, and does that last.
    const binding = vi.spyOn(SocketMaker.prototype, 'bind');
    onTestFinished(() => vi.restoreAllMocks());
    const { host } = await openConfined({}, { gatewayUrl: urls[0], usesLauncher });

    async function fetchFromSpare(gatewayUrl: string, namespacesSoFar: number) {
      await expect.poll(() => binding.mock.calls.length, patiently).toBeGreaterThanOrEqual(namespacesSoFar);
      const session = await host.enter({
        conversationId: `c${namespacesSoFar}`,
        providerId: 'fake',
        gatewayUrl,
      });
      const child = await session.spawn({ command: process.execPath, args: ['-e', FETCH, ...urls] });
      return (await text(child.stdout)).trim();
    }
    expect(await fetchFromSpare(urls[1], 2)).toBe('ECONNREFUSED,two');
    expect(await fetchFromSpare(urls[0], 3)).toBe('one,ECONNREFUSED');
  },
);

test('a session that has lost its network with the launcher gets a new one', async () => {
  const gatewayUrl = await startGateway('one');
  const { session, run } = await openConfined({}, { gatewayUrl, usesLauncher: true });
  const child = await session.spawn(shell('read _'));
  const { stdout } = await startChild({ program: '/bin/sh', args: ['-c', 'echo $PPID'], cwd: '/', env: {} });
  const launcher = Number(await text(stdout));
  expect(launcher).not.toBe(process.pid);
  process.kill(launcher, 'SIGKILL');
  await child.exited;
  expect(await run({ command: process.execPath, args: ['-e', FETCH, gatewayUrl] })).toBe('one\n');
});

test('a spare PID namespace is passed over once a volume has been mounted', async ({ skip }) => {
  skip(process.getuid?.() !== 0, 'only root can mount');
  const program = `import { execFileSync } from 'node:child_process';
    import { preparePidNamespace } from ${JSON.stringify(join(import.meta.dirname, '../src/pid-namespace.ts'))};
    import { listProcesses } from ${JSON.stringify(join(import.meta.dirname, '../src/process-table.ts'))};
    const fresh = await preparePidNamespace({ cwd: '/' }).take();
    const spare = preparePidNamespace({ cwd: '/' });
    const children = () => listProcesses().filter(({ parent }) => parent === process.pid);
    while (children().length < 2) await new Promise(setImmediate);
    execFileSync('mount', ['-t', 'tmpfs', 'volume', process.argv[1]]);
    console.log(fresh.isHeld(), await spare.take());
    await fresh.close();`;
  const node = [process.execPath, '--input-type=module', '-e', program, temporaryDirectory()];
  const { stdout } = await promisify(execFile)('unshare', ['--mount', '--propagation=private', ...node]);
  expect(stdout).toBe('true undefined\n');
});
