// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the files under test name variables so
import { expect, onTestFinished, test, vi } from 'vitest';
import { readEnvironmentFile } from '../src/config/environment-file.ts';
import { environmentIdOf } from '../src/environment.ts';
import { credentialsFor } from '../src/git-credentials.ts';
import { newUser } from './support.ts';

const read = async (text) =>
  readEnvironmentFile(await (await newUser()).write('environment.yaml', text), {
    TOKEN: 's3cret',
    EMPTY: '',
  });

test('secrets come from variables, and commands stay as they were written', async () => {
  const text =
    'setup:\n  - echo ${TOKEN}\nenv:\nsecrets:\n  A: ${TOKEN}\n  B: $TOKEN\n  C: Bearer ${TOKEN}\n';
  expect(await read(text)).toEqual({
    setup: ['echo ${TOKEN}'],
    secrets: { A: 's3cret', B: 's3cret', C: 'Bearer s3cret' },
  });
});

test.each([
  ['setup: []\nsecrets:\n  A: pasted-key', 'line 3: secrets.A must come from a variable'],
  ['setup: []\nsecrets:\n  A: ${ABSENT}', 'line 3: secrets.A needs the environment variable ABSENT'],
  ['setup: []\nsecrets:\n  A: ${{ secrets.A }}', 'line 3: secrets.A must come from a variable'],
  [
    'setup: []\nsecrets:\n  A: ${EMPTY}',
    'line 3: secrets.A needs the environment variable EMPTY, which is empty',
  ],
  ['setup: []\nsecrets:\n  A: ~/pasted-key', 'line 3: secrets.A must come from a variable'],
  ['setup: []\nsecrets:\n  A: ${file:/etc/hostname}', 'line 3: secrets.A must come from a variable'],
  ['setup: []\nenv:\n  CI: true', 'line 3: env.CI must be text. Put it in quotes'],
  ['setup:\n  - echo a: b', 'line 2: setup.0 must be text. Put it in quotes'],
  ['setup: []\nsecrets:\n  A:', 'line 3: secrets.A has no value'],
  ['setup: npm ci', 'line 1: setup must be a list'],
])('%j is refused with its line', async (text, message) => {
  const error = await read(text).catch((caught) => caught);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain('pasted-key');
});

test("a file's id follows its commands, and tells nothing of its secrets", async () => {
  const client = { saveEnvironment: async (id) => ({ id }) };
  const idOf = (command, secret) => environmentIdOf(client, { setup: [command], secrets: { A: secret } });
  expect(await idOf('npm ci', 'one')).toBe(await idOf('npm ci', 'two'));
  expect(await idOf('npm ci', 'one')).not.toBe(await idOf('make', 'one'));
});

test("git's credential helper is asked only on request, and only for the repository's host", async () => {
  const user = await newUser();
  const helper = '!f() { echo username=ada; echo password=kept; }; f';
  const config = await user.write('gitconfig', `[credential "https://git.test"]\nhelper = "${helper}"\n`);
  const variables = { GIT_CONFIG_GLOBAL: config, GIT_CONFIG_NOSYSTEM: '1', GIT_ASKPASS: '', SSH_ASKPASS: '' };
  for (const [name, value] of Object.entries({ ...variables, HARNESS_GIT_PASSWORD: '' }))
    vi.stubEnv(name, value);
  const told = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => told.mockRestore());
  const [url, asking] = ['https://git.test/app.git', { credentialHelper: true }];

  expect(await credentialsFor(url, {})).toBeUndefined();
  expect(await credentialsFor(url, asking)).toEqual({ username: 'ada', password: 'kept' });
  await expect(credentialsFor('https://other.test/app.git', asking)).rejects.toThrow('gave no password');
  vi.stubEnv('HARNESS_GIT_PASSWORD', 'token\n');
  expect(await credentialsFor(url, {})).toEqual({ username: 'x-access-token', password: 'token' });
  expect(await credentialsFor('git@git.test:app.git', {})).toBeUndefined();
});
