import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { openSession, scope, shell, temporaryDirectory } from './support.ts';

const modeOf = (path: string) => fs.statSync(path).mode & 0o777;

test('providers share the workspace and not the home, and both keep their contents', async () => {
  const { host, session } = await openSession();
  const path = await session.writeFile('.tool/config.json', '{}');
  const other = await host.enter({ ...scope, providerId: 'other' });
  expect(other.workspace).toBe(session.workspace);
  expect(other.home).not.toBe(session.home);
  expect(path).toBe(join((await host.enter(scope)).home, '.tool/config.json'));
  expect([fs.readFileSync(path, 'utf8'), modeOf(path), modeOf(session.home)]).toEqual(['{}', 0o600, 0o700]);

  await host.removeConversation(scope.conversationId);
  expect([session.workspace, session.home, other.home].filter(fs.existsSync)).toEqual([]);
});

test('any id gets a directory of its own inside the data directory', async () => {
  const { host, dataDir, session } = await openSession();
  const ids = ['', '.', '..', '../../x', '/x', 'a/b', 'a\0b', 'CONV_1', 'x'.repeat(999)];
  const sessions = await Promise.all(ids.map((id) => host.enter({ conversationId: id, providerId: id })));
  expect(new Set(sessions.map(({ workspace }) => workspace.toLowerCase())).size).toBe(ids.length);
  for (const { workspace, home } of sessions) {
    expect(dirname(dirname(workspace))).toBe(join(dataDir, 'conversations'));
    expect(dirname(dirname(home))).toBe(dirname(workspace));
  }
  for (const id of ids) await host.removeConversation(id);
  expect(fs.existsSync(session.workspace)).toBe(true);
});

test('a supplied workspace is used in place, never deleted, and must be a directory', async () => {
  const workspace = temporaryDirectory();
  const { host, session } = await openSession({ workspace });
  await (await session.spawn(shell('touch made'))).exited;
  await host.removeConversation(scope.conversationId);
  expect(fs.readdirSync(workspace)).toEqual(['made']);
  for (const name of ['made', 'missing']) {
    await expect(openSession({ workspace: join(workspace, name) })).rejects.toThrow('is not a directory');
  }
});

test('links left by an agent lead neither writeFile nor the workspace astray', async () => {
  const { host, session } = await openSession();
  const outside = temporaryDirectory();
  fs.symlinkSync(outside, join(session.home, 'folder'));
  fs.symlinkSync(join(outside, 'file'), join(session.home, 'file'));
  for (const path of ['../x', join(outside, 'x'), 'folder/deep/x', '']) {
    await expect(session.writeFile(path, 'x')).rejects.toMatchObject({ code: 'VALIDATION_ERROR' });
  }
  await session.writeFile('file', 'x');
  expect(fs.readdirSync(outside)).toEqual([]);

  fs.rmdirSync(session.workspace);
  fs.symlinkSync(outside, session.workspace);
  await expect(host.enter(scope)).rejects.toThrow('replaced by a link');
});

test('locate names the file that a path really leads to', async () => {
  const { session } = await openSession();
  const { workspace, home } = session;
  const outside = temporaryDirectory();
  fs.mkdirSync(join(outside, 'deep'));
  fs.symlinkSync(workspace, join(outside, 'back'));
  const links = { out: `${outside}/deep`, dangling: `${outside}/new`, alias: 'src/a.ts', loop: 'loop' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(workspace, name));
  const expected = {
    '': '.',
    [workspace]: '.',
    './src//new/../a.ts': 'src/a.ts',
    '..dots': '..dots',
    '..': dirname(workspace),
    [`${workspace}-sibling`]: `${workspace}-sibling`,
    alias: 'src/a.ts',
    dangling: `${outside}/new`,
    'out/../x': `${outside}/x`,
    'missing/../out/x': `${outside}/deep/x`,
    [`${outside}/back/x`]: 'x',
    '~': home,
    '~/.ssh/key': `${home}/.ssh/key`,
    'a/~': 'a/~',
    '/proc/self/cwd/.env': '.env',
  };
  for (const [path, name] of Object.entries(expected)) expect(await session.locate(path), path).toBe(name);
  await expect(session.locate('loop')).rejects.toThrow('more than 256 links');
});

test('the environment is an allow-list', async () => {
  const allowed = { PATH: '/usr/bin:/bin', LC_ALL: 'C', TZ: 'UTC', no_proxy: 'localhost' };
  const env = { ...allowed, HOME: '/elsewhere', SOME_API_KEY: 'secret', NODE_OPTIONS: '--inspect' };
  const { session, dataDir } = await openSession({ env });
  const child = await session.spawn({ command: 'env', env: { OWN: 'yes' } });
  const lines = (await text(child.stdout)).trim().split('\n');
  const { HARNESS_PROCESS_TREE: _, ...seen } = Object.fromEntries(lines.map((line) => line.split('=')));
  expect(seen).toEqual({
    ...allowed,
    GIT_CEILING_DIRECTORIES: expect.stringMatching(/conv_1$/),
    OWN: 'yes',
    HOME: session.home,
    TMPDIR: expect.stringContaining(dataDir),
  });
});

test('exec has a throwaway home, no input, and limits', async () => {
  const { host } = await openSession();
  const result = await host.exec(shell('cat; touch ~/file && printf %s "$HOME"; exit 3'));
  expect(result).toMatchObject({ exitCode: 3, stdout: expect.stringMatching(/^\//) });
  expect(fs.existsSync(String(result?.stdout))).toBe(false);

  const flood = await host.exec({ command: 'yes' });
  expect([flood?.stdout.length, flood?.exitCode]).toEqual([1024 * 1024, null]);
  expect(flood?.stderrTail).toContain('output limit');

  const impatient = await openSession({ execTimeoutMs: 20 });
  expect((await impatient.host.exec(shell('sleep 120')))?.stderrTail).toContain('time limit of 20 ms');
});
