import { execFileSync } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openSandbox } from '@harness-runtime/host';
import { expect, onTestFinished, test } from 'vitest';
import { startGitServer } from '../../deployment/test/git-server.ts';
import { ADMIN_KEY, patiently, startService } from './durability/service.ts';
import { newUser } from './support.ts';

const EXAMPLE = join(import.meta.dirname, '../../../examples/evaluation/tasks.yaml');
const NO_SANDBOX = { sandbox: { mode: 'off' } };

const playing = (name, ...script) => ({ name, provider: 'mock', options: { script } });
const outcomesOf = ({ stdout }) => JSON.parse(stdout).trials.map(({ outcome }) => outcome);
/** Tells the test that it runs, and waits to be let go. */
const waitingIn = ({ root }) => `touch ${root}/waiting; until test -e ${root}/go; do sleep 0.05; done`;
const untilWaiting = ({ root }) => expect.poll(() => readdir(root), patiently).toContain('waiting');

test('the example runs on the real Claude Code and Codex, and a second run calls no model', async ({
  skip,
}) => {
  const { reason } = await openSandbox();
  skip(reason !== undefined, `no sandbox: ${reason}`);
  const user = await newUser();
  const defaultScript = [{ run: "test -e sum.sh && echo 'echo $(($1 + $2))' > sum.sh" }, { say: 'Done.' }];
  const { model, anthropic, openai } = await user.withHarnesses({ defaultScript });
  const env = { ...anthropic, ...openai };

  const first = await user.harness(['eval', EXAMPLE, '--json'], { env });
  expect(outcomesOf(first)).toEqual(['passed', 'passed', 'failed', 'failed']);
  const { candidates, trials } = JSON.parse(first.stdout);
  expect(candidates).toMatchObject([
    { name: 'claude-code/claude-sonnet-4-5', passRate: 0.5, costUsd: expect.any(Number) },
    { name: 'codex', passRate: 0.5, meanWorkMs: expect.any(Number) },
  ]);
  expect(trials[3]).toMatchObject({ checkAttempts: 2, error: { code: 'CHECK_FAILED' } });
  expect(await readFile(trials[1].patch, 'utf8')).toContain('-echo $(($1 - $2))\n+echo $(($1 + $2))');

  const calls = model.requests.length;
  const second = await user.harness(['eval', EXAMPLE], { env });
  expect(second).toMatchObject({ code: 1, stdout: expect.stringMatching(/^codex +1\/2 +50% +0 /m) });
  expect([model.requests.length, await user.leftInTemp()]).toEqual([calls, []]);
});

test('with no server it goes on after kill -9, at the same commit, and leaves the checkout alone', async () => {
  const user = await newUser();
  user.env.HARNESS_CONFIG = await user.write('config.yaml', JSON.stringify(NO_SANDBOX));
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: user.project,
      env: user.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const tasks = [
    { name: 'first', prompt: 'Go', check: `touch made; echo ran >> ${user.root}/runs` },
    { name: 'second', prompt: 'Go', check: `${waitingIn(user)}; test ! -e later` },
  ];
  const candidates = [playing('asking', { input: { title: 'Which?' } }, { approval: { title: 'May I?' } })];
  const defaults = { repository: '.', policy: { default: 'ask' } };
  await user.write('project/tasks.json', JSON.stringify({ candidates, defaults, tasks }));
  git('init');
  git('add', '.');
  git('commit', '-m', 'Begin');
  const commit = git('rev-parse', 'HEAD').trim();

  const args = ['eval', 'tasks.json', '--concurrency', '1', '--json'];
  const killed = user.start(args);
  await untilWaiting(user);
  await killed.stop('SIGKILL');
  await user.write('project/later', '');
  git('add', '.');
  git('commit', '-m', 'Move on');
  await user.write('go', '');

  const resumed = await user.harness(args);
  expect([resumed.code, outcomesOf(resumed)]).toEqual([0, ['passed', 'passed']]);
  expect(JSON.parse(resumed.stdout).tasks).toMatchObject([{ commit }, { commit }]);
  expect(await readFile(join(user.root, 'runs'), 'utf8')).toBe('ran\n');
  expect([git('status', '--porcelain'), await user.leftInTemp()]).toEqual(['', []]);
});

test('on a server it checks first, collects what ended meanwhile, and repeats only faults', async () => {
  const [{ user, client, url, finish }, remote] = await Promise.all([
    startService(NO_SANDBOX),
    startGitServer(),
  ]);
  onTestFinished(() => remote.close());
  const { username, password } = remote.credentials;
  Object.assign(user.env, { HARNESS_API_KEY: ADMIN_KEY, TOKEN: password });
  await client.saveEnvironment('tools', { setup: [`test -e ${user.root}/mended`] });
  const repository = remote.create('app', { file: 'text' }).url;
  const defaults = { repository, credentials: { username, passwordEnv: 'TOKEN' } };
  const tasks = [
    { name: 'waits', prompt: 'Go', check: `echo ran >> ${user.root}/runs; ${waitingIn(user)}` },
    { name: 'needs tools', prompt: 'Go', check: 'test -e file', environment: 'tools' },
  ];
  const locked = playing('locked out', { fail: { code: 'MODEL_AUTH', message: 'Wrong key.' } });
  const write = (content) =>
    user.write('project/tasks.yaml', JSON.stringify({ defaults, ...content }, null, 1));
  const args = ['eval', 'tasks.yaml', '--url', url, '--concurrency', '1', '--json'];

  await write({
    candidates: ['mock', 'claude-code', { name: 'odd', provider: 'mock', options: { odd: 1 } }],
    tasks: [{ ...tasks[0], ref: 'absent' }],
  });
  const refused = await user.harness(args);
  expect([refused.code, refused.stderr.match(/line \d+: \S+ cannot be used/g)]).toEqual([
    2,
    ['defaults.repository', 'candidates.1', 'candidates.2'].map((key) => expect.stringContaining(key)),
  ]);
  expect(await readdir(user.root)).not.toContain('runs');

  await write({ candidates: ['mock', locked], tasks });
  const stopped = user.start(args);
  await untilWaiting(user);
  expect((await stopped.stop('SIGINT')).code).toBe(130);
  await user.write('go', '');
  await finish((await client.listExecutions()).executions[0]);

  const resumed = await user.harness(args);
  expect([resumed.code, outcomesOf(resumed)]).toEqual([1, ['passed', 'fault', 'fault', 'pending']]);
  await user.write('mended', '');
  await write({ candidates: ['mock'], tasks });
  const mended = await user.harness(args);
  expect([mended.code, outcomesOf(mended)]).toEqual([0, ['passed', 'passed']]);
  expect(await readFile(join(user.root, 'runs'), 'utf8')).toBe('ran\n');
  expect((await client.listConversations()).conversations).toEqual([]);
  expect((await client.listEnvironments()).environments).toMatchObject([{ id: 'tools' }]);
});

test('compare sets each copy up, and names the candidate that passed', async () => {
  const user = await newUser();
  const environment = await user.write('environment.yaml', 'setup: [touch installed]');
  const { code, stdout } = await user.harness([
    ...['compare', '--provider', 'mock', '--provider', 'agent', '--policy', 'allow'],
    ...['--env', environment, '--check', 'test -e installed', 'Go'],
  ]);
  expect(stdout).toMatch(/^mock +succeeded .* passed\nagent +refused .* -\n\nCheapest that passed: mock /m);
  expect(code).toBe(1);
});
