import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acp } from '../src/acp/index.ts';
import { findHarness } from '../src/catalogue/index.ts';
import { conversation } from './acp-support.ts';
import { directoryWith } from './login-support.ts';

const FILE = '.agent/token';
const ENTRY = {
  id: 'stand-in',
  command: process.execPath,
  args: [join(import.meta.dirname, 'acp-fake-agent.ts')],
  modelApis: ['anthropic'],
  login: { args: [], files: [FILE] },
};

test('copies only the credentials, afresh at each start, and never back', async () => {
  const loginDirectory = await directoryWith({ [FILE]: 'mine', '.agent/history': 'private' });
  const { open, home } = await conversation(acp(ENTRY, { loginDirectory }));
  await open();
  expect(existsSync(join(home, '.agent/history'))).toBe(false);
  await writeFile(join(home, FILE), 'changed by the agent');
  await open();
  expect(await readFile(join(home, FILE), 'utf8')).toBe('mine');
  expect(await readFile(join(loginDirectory, FILE), 'utf8')).toBe('mine');
});

test('removes the copy for an endpoint, and after a sign-out', async () => {
  const options = { loginDirectory: await directoryWith({ [FILE]: 'mine' }), endpoint: undefined };
  const { open, home } = await conversation(acp(ENTRY, options));
  const copy = join(home, FILE);
  await open();
  options.endpoint = { apiKey: 'key' };
  await open();
  expect(existsSync(copy)).toBe(false);

  options.endpoint = undefined;
  await open();
  expect(existsSync(copy)).toBe(true);
  await rm(join(options.loginDirectory, FILE));
  await expect(open()).rejects.toMatchObject({
    code: 'PROVIDER_UNAVAILABLE',
    message: expect.stringContaining('harness login stand-in'),
  });
  expect(existsSync(copy)).toBe(false);
});

test('follows no link that is left in the home', async () => {
  const elsewhere = await directoryWith({ token: 'not to be touched' });
  const { open, home } = await conversation(
    acp(ENTRY, { loginDirectory: await directoryWith({ [FILE]: 'mine' }) }),
  );
  await mkdir(join(home, '.agent'));
  await symlink(join(elsewhere, 'token'), join(home, FILE));
  await open();
  await rm(join(home, '.agent'), { recursive: true });
  await symlink(elsewhere, join(home, '.agent'));
  await expect(open()).rejects.toThrow("inside the session's home");
  expect(await readFile(join(elsewhere, 'token'), 'utf8')).toBe('not to be touched');
});

test.each([
  ['mine', true],
  ['{}\n', false],
  ['', false],
])('with %j as the credentials, authenticated is %s', async (text, authenticated) => {
  const provider = acp(ENTRY, { loginDirectory: await directoryWith({ [FILE]: text }) });
  const { readiness } = await provider.probe((await conversation(provider)).localHost);
  expect(readiness.authenticated).toBe(authenticated);
  expect(readiness.authHint ?? '').toMatch(authenticated ? /^$/ : /harness login stand-in/);
});

test('OpenCode refuses a model of a vendor that it is not signed in to', async () => {
  const { create, login } = findHarness('opencode');
  const loginDirectory = await directoryWith({ [login.files[0]]: '{"openai": {}}' });
  const { open } = await conversation(create({ command: '/bin/false', loginDirectory }));
  await expect(open({ model: 'opencode/free' })).rejects.toThrow('signed in to (openai)');
});
