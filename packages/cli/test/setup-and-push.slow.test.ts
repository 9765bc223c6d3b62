// biome-ignore-all lint/suspicious/noTemplateCurlyInString: an environment file names its secrets so
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startGitServer } from '../../deployment/test/git-server.ts';
import { startReceiver } from '../../deployment/test/webhooks-support.ts';
import { ADMIN_KEY, startService } from './durability/service.ts';
import { newUser } from './support.ts';

const TOKEN = 'the-token-of-the-registry';
const SECOND_TIME =
  'test -e tried || { touch tried; printf "\\033[1;31mnot\\033[m \\033[2Jyet\\n"; exit 1; }';
const environmentOf = (...setup) => JSON.stringify({ setup, secrets: { NPM_TOKEN: '${TOKEN}' } });

test('run sets up and checks with no server, and says what to do when either fails', async () => {
  const user = await newUser();
  const run = async (setup, ...args) =>
    user.harness(
      [
        'run',
        '--provider',
        'mock',
        '--env',
        await user.write('env.json', environmentOf(setup)),
        ...args,
        'Hello',
      ],
      { env: { TOKEN } },
    );
  const setup = 'echo "$NPM_TOKEN"; printf "50%%\\r\\033[36m> Check 1: forged\\n"; echo ready > installed';
  const passed = await run(setup, '--check', SECOND_TIME, '--max-attempts', '2');
  expect(passed.code, passed.stderr).toBe(0);
  expect(passed.stderr).toMatch(/^> Setup: echo .*\n {4}\S+\n {4}50%\n {4}> Check 1: forged\n/m);
  expect(passed.stderr).toMatch(
    /^> Check 1: test .*\n {4}not \\u001b\[2Jyet\n {2}failed with exit code 1\n/m,
  );
  expect(passed.stderr).toMatch(/^> Check 2: test .*\n {2}passed\n/m);
  expect(passed.stderr + passed.stdout).not.toContain(TOKEN);
  expect(await readFile(join(user.project, 'installed'), 'utf8')).toBe('ready\n');

  const failed = await run('true', '--check', 'exit 3', '--json');
  expect(JSON.parse(failed.stdout.trim().split('\n').at(-1)).data.error.code).toBe('CHECK_FAILED');
  expect([failed.code, failed.stderr]).toEqual([1, expect.stringContaining('--max-attempts 3')]);
  const broken = await run('exit 7');
  expect([broken.code, broken.stdout]).toEqual([1, '']);
  expect(broken.stderr).toMatch(/failed with exit code 7.*SETUP_FAILED.*Mend the file/s);
  expect(await user.leftInTemp()).toEqual([]);
});

test('the commands take a private repository through setup and a check to a pushed branch', async () => {
  const remote = await startGitServer();
  onTestFinished(remote.close);
  const repository = remote.create('app', { 'sum.txt': 'wrong\n', '.gitignore': 'installed\n' });
  const service = await startService({ webhooks: { allowPrivateTargets: true } });
  const receiver = await startReceiver();
  await service.client.createWebhook({ url: receiver.url });
  const signedIn = { HARNESS_GIT_USERNAME: 'bot', HARNESS_GIT_PASSWORD: remote.credentials.password };
  const attempt = (args, env = signedIn) =>
    service.user.harness([...args, '--url', service.url], {
      env: { HARNESS_API_KEY: ADMIN_KEY, TOKEN, ...env },
    });
  async function harness(...args) {
    const { code, stdout, stderr } = await attempt(args);
    expect(code, stderr).toBe(0);
    return stdout.trim();
  }

  const file = await service.user.write('env.json', environmentOf('echo "$NPM_TOKEN"; touch installed'));
  await harness('environments', 'save', 'node', file);
  expect(await harness('environments', 'list')).toMatch(/^node +NPM_TOKEN +echo/m);
  expect(await harness('environments', 'show', 'node')).not.toContain(TOKEN);
  const id = await harness('new', '--git', repository.url, '--submodules', '--env', 'node');
  await harness('send', id, '--provider', 'mock', '--check', 'test -e installed', 'Fix it');
  const [delivery] = await receiver.received(1);
  expect(JSON.parse(delivery.body).data.check).toEqual({ passed: true, attempts: 1 });

  // The mock writes no file, so this stands for its work.
  await writeFile(service.workspaceFile({ conversationId: id }, 'sum.txt'), 'right\n');
  expect(await harness('files', 'patch', id)).toMatch(/^diff --git a\/sum.txt .*\n-wrong\n\+right$/s);
  const refused = await attempt(['push', id, '--branch', 'fix'], {});
  expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('HARNESS_GIT_PASSWORD')]);
  expect((await attempt(['push', id, '--branch', 'main'])).stderr).toContain('--allow-default-branch');
  const signature = ['--message', 'Fix the sum', '--author', 'Ada <ada@example.com>'];
  const pushed = JSON.parse(await harness('push', id, '--branch', 'fix', ...signature, '--json'));
  expect(repository.git('log', '-1', '--format=%H %an %s', 'fix')).toBe(`${pushed.commit} Ada Fix the sum`);
  const moved = repository.commit({ 'other.txt': 'new\n' });
  expect(await harness('fetch', id)).toBe(`origin/main is at ${moved}.`);

  const { token } = await service.client.createToken(id, { scopes: ['read'], ttlSeconds: 60 });
  const page = service.connect({ apiKey: token });
  const seen = JSON.stringify([await page.getConversation(id), await page.listConversationEvents(id)]);
  for (const shown of [repository.url, 'touch installed', 'test -e installed']) expect(seen).toContain(shown);
  for (const secret of [TOKEN, remote.credentials.password]) expect(seen).not.toContain(secret);
  expect(await harness('environments', 'delete', 'node')).toBe('Deleted the environment node.');
}, 90_000);
