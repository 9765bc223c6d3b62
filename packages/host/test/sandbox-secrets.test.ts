import { once } from 'node:events';
import { chmodSync, renameSync, statSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listProcesses, readIfPossible } from '../src/process-table.ts';
import { showSettings } from '../src/sandbox/system-view.ts';
import { View } from '../src/sandbox/view.ts';
import { openConfined, plant, skipWithoutSandbox } from './sandbox-support.ts';
import { shell, temporaryDirectory } from './support.ts';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, watch: vi.fn(fs.watch) };
});

await skipWithoutSandbox();

const NOT_ROOT = 'the server does not run as root';

/** Resolves once the script is inside and waits for a line. */
async function startWaiting(session, script, options = {}) {
  const child = await session.spawn({ ...shell(`echo; read -r _; ${script}`), ...options });
  const output = child.stdout[Symbol.asyncIterator]();
  await output.next();
  const finish = () => {
    child.write('\n');
    return text({ [Symbol.asyncIterator]: () => output });
  };
  return { child, finish };
}

function replace(path) {
  writeFileSync(`${path}.draft`, 'secret');
  renameSync(`${path}.draft`, path);
}

test("a command's variables reach no process outside the sandbox, and no command line", async () => {
  const { session } = await openConfined();
  const word = crypto.randomUUID();
  const { finish } = await startWaiting(session, 'echo "$WORD"', { env: { WORD: word } });
  const holders = (file) =>
    listProcesses()
      .filter(({ pid }) => readIfPossible(`/proc/${pid}/${file}`).includes(word))
      .map(({ pid }) => readIfPossible(`/proc/${pid}/cmdline`).split('\0')[2]);
  expect(holders('cmdline')).toEqual([]);
  expect(holders('environ')).toEqual(['echo; read -r _; echo "$WORD"']);
  expect(await finish()).toBe(`${word}\n`);
  await expect(session.spawn({ ...shell(':'), env: { WORD: 'a\0b' } })).rejects.toThrow('NUL');
});

test('the arguments and variables that a project chose show no file', async () => {
  const outside = plant(temporaryDirectory(), { named: 'named ', authority: 'authority' });
  const { run } = await openConfined();
  const command = {
    command: 'sh',
    args: ['-c', 'cat "$0" "$SSL_CERT_FILE"', join(outside, 'named')],
    env: { SSL_CERT_FILE: join(outside, 'authority') },
  };
  expect([await run(command), await run({ ...command, isUntrusted: true })]).toEqual(['named authority', '']);
});

test('a hidden file of a readable folder stays hidden when it is made or replaced later', async () => {
  const root = plant(temporaryDirectory(), { 'folder/open': 'open ', replaced: 'secret' });
  symlinkSync('folder/open', join(root, 'link'));
  const hidden = ['replaced', 'made'].map((name) => join(root, name));
  const { session } = await openConfined({ readable: [root], hidden });
  const { finish } = await startWaiting(session, `cd ${root}; cat link folder/open replaced made`);
  hidden.forEach(replace);
  expect(await finish()).toBe('open open ');
});

test.for(['replaced', 'new/made'])(
  'a sandbox stops when the hidden %s comes into its workspace',
  async (name) => {
    const workspace = plant(temporaryDirectory(), { replaced: 'secret', open: 'open' });
    const { session, run } = await openConfined({ hidden: [join(workspace, name)] }, { workspace });
    const { child } = await startWaiting(session, ':');
    plant(workspace, { 'new/other': '' });
    replace(join(workspace, name));
    expect((await child.exited).stderrTail).toContain(`${name} was made or replaced`);
    expect(await run(`cat open ${name}`)).toBe('open');
  },
);

test('where the kernel has no watch left, a sandbox runs until the hidden file is replaced', async () => {
  const workspace = plant(temporaryDirectory(), { hidden: 'secret', open: 'open' });
  const { session, run } = await openConfined({ hidden: [join(workspace, 'hidden')] }, { workspace });
  onTestFinished(() => void watch.mockReset());
  watch.mockImplementation(() => {
    throw Object.assign(new Error('System limit for number of file watchers reached'), { code: 'ENOSPC' });
  });
  expect(await run('cat open hidden')).toBe('open');
  const { child } = await startWaiting(session, ':');
  replace(join(workspace, 'hidden'));
  expect((await child.exited).stderrTail).toContain('hidden was made or replaced');
});

test('a socket in a readable folder takes no connection, and one in the workspace does', async () => {
  const [shared, workspace] = [temporaryDirectory(), temporaryDirectory()];
  for (const folder of [shared, workspace]) {
    const server = createServer((socket) => socket.end('reached '));
    await once(server.listen(join(folder, 's')), 'listening');
    onTestFinished(() => void server.close());
  }
  const { run } = await openConfined({ readable: [shared] }, { workspace });
  const script = `for (const folder of ${JSON.stringify([shared, workspace])})
    net.connect(folder + '/s').on('error', () => {}).on('data', (data) => console.log(data + folder))`;
  expect(await run({ command: process.execPath, args: ['-e', script] })).toBe(`reached ${workspace}\n`);
});

test("under root, an agent leaves no setuid program and cannot change the machine's devices", async ({
  skip,
}) => {
  skip(process.geteuid() !== 0, NOT_ROOT);
  const { run, session } = await openConfined();
  const script = `fs.writeFileSync('made', '');
    const attempts = [
      () => fs.chmodSync('made', 0o755),
      () => fs.chmodSync('made', 0o4755),
      () => fs.fchmodSync(fs.openSync('made'), 0o4755),
      () => fs.writeFileSync('written', 'text', { mode: 0o4755 }),
      () => fs.ftruncateSync(fs.openSync('stretched', 'w', 0o4755), 4),
      () => fs.writeFileSync('/dev/null', 'text'),
      // The mode that it has, so that a fault here changes nothing.
      () => fs.chmodSync('/dev/null', fs.statSync('/dev/null').mode),
    ];
    for (const attempt of attempts) try { attempt(); console.log('done'); } catch ({ code }) { console.log(code); }`;
  expect(await run({ command: process.execPath, args: ['-e', script] })).toBe(
    'done\nEPERM\nEPERM\ndone\ndone\ndone\nEROFS\n',
  );
  for (const name of ['made', 'written', 'stretched'])
    expect(statSync(join(session.workspace, name)).mode & 0o7700, name).toBe(0o700);
});

test("under root, the system's settings show only what every user may read", async ({ skip }) => {
  skip(process.geteuid() !== 0, NOT_ROOT);
  const names = ['open', 'deep/password', 'keys/key'];
  const root = plant(temporaryDirectory(), Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of ['deep/password', 'keys']) chmodSync(join(root, name), 0o700);
  const view = new View();
  await showSettings(view, root);
  expect(names.filter((name) => view.shows(join(root, name)))).toEqual(['open']);
});
