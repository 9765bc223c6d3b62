import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { installRelease } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { findHarness } from '../src/harnesses.ts';
import { CACHE_DIR, newUser } from './support.ts';

/** Asks for a token as a sign-in would, and keeps it with what it could see. */
const STAND_IN = `
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';

const lines = createInterface({ input: process.stdin, output: process.stdout });
const token = await lines.question('Token: ');
lines.close();
if (token === 'wrong') process.exit(3);
const seen = { token, args: process.argv.slice(2), env: process.env, cwd: process.cwd(), tty: process.stdin.isTTY };
if (token !== 'none') writeFileSync(process.env.TOKEN_FILE, JSON.stringify(seen));
`;

async function withStandIn() {
  const user = await newUser();
  const login = { args: ['sign-in'], env: { TOKEN_FILE: '{{home}}/token.json' }, files: ['token.json'] };
  const command = await user.write('stand-in.mjs', STAND_IN);
  const config = await user.write(
    'config.json',
    JSON.stringify({ providers: { mine: { type: 'acp', command, login } } }),
  );
  const dataDir = join(user.root, 'data');
  return {
    user,
    directory: join(dataDir, 'logins/mine'),
    where: ['--config', config, '--data-dir', dataDir],
  };
}

test("signs in on the terminal, away from the user's own settings and keys, and signs out", async () => {
  const { user, directory, where } = await withStandIn();
  Object.assign(user.env, { OPENAI_API_KEY: 'my-key', XDG_DATA_HOME: user.home });
  const terminal = user.onTerminal(`harness login mine ${where.join(' ')} -- --device`);
  await terminal.printed(/Token: /);
  terminal.stdin.write('secret\n');
  expect(await terminal.ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('bypass the gateway'),
  });

  const { env, ...seen } = JSON.parse(await readFile(join(directory, 'token.json'), 'utf8'));
  expect(seen).toEqual({ token: 'secret', args: ['sign-in', '--device'], cwd: directory, tty: true });
  expect([env.HOME, env.OPENAI_API_KEY, env.XDG_DATA_HOME]).toEqual([directory, undefined, undefined]);
  expect((await stat(directory)).mode & 0o777).toBe(0o700);

  expect((await user.harness(['logout', 'mine', ...where])).code).toBe(0);
  expect(existsSync(directory)).toBe(false);
});

test.each([
  ['mine', 'wrong', 1, 'ended with code 3'],
  ['mine', 'none', 1, 'left no credentials in token.json'],
  ['mock', '', 2, 'has no sign-in of its own'],
  ['codex', '', 2, 'harness install codex'],
])('login %s with the token %j fails', async (id, token, code, message) => {
  const { user, where } = await withStandIn();
  const ended = await user.harness(['login', id, ...where], { input: `${token}\n` });
  expect(ended).toMatchObject({ code, stderr: expect.stringContaining(message) });
});

test('the real Codex signs in with a key, and a conversation uses it', async () => {
  const user = await newUser();
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const codex = await installRelease(findHarness('codex').release, { cacheDir: CACHE_DIR });
  // With a sign-in Codex picks its own address, so it is started through a script that gives it this one.
  const settings = [`model_providers.endpoint.base_url`, 'openai_base_url', 'chatgpt_base_url'];
  const addresses = settings.map((name) => `-c '${name}="${model.url}/v1"'`).join(' ');
  const provider = `-c 'model_providers.endpoint.name="endpoint"'`;
  const command = await user.write(
    'codex',
    `#!/bin/sh\nexec '${codex}' ${provider} ${addresses} "$@"\n`,
    0o755,
  );
  const config = { providers: { codex: { command } }, sandbox: { readable: [CACHE_DIR] } };
  user.env.HARNESS_CONFIG = await user.write('config.json', JSON.stringify(config));
  const run = () => user.harness(['run', '--provider', 'codex', script({ say: 'Signed in.' })]);

  expect((await run()).stderr).toContain('harness login codex');
  const login = await user.harness(['login', 'codex', '--', '--with-api-key'], { input: 'made-up-key\n' });
  expect(login).toMatchObject({ code: 0 });
  expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining('Signed in.') });
  expect(model.requests.map(({ apiKey }) => apiKey)).toEqual(['made-up-key']);
});
