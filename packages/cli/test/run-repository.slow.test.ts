import { execFileSync } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { openSandbox } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { ADMIN_KEY, startService } from './durability/service.ts';
import { newUser } from './support.ts';

async function userWithModel() {
  const [user, model] = [await newUser(), await startScriptedModel()];
  onTestFinished(() => model.close());
  Object.assign(user.env, { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: 'openai-test-key' });
  return user;
}

test("in a subfolder the agent runs the user's toolchain and commits, and a note names what is hidden", async ({
  skip,
}) => {
  const { reason } = await openSandbox();
  skip(reason !== undefined, `no sandbox: ${reason}`);
  const user = await userWithModel();
  await user.write('home/.gitconfig', '[user]\nname = Ada\n');
  await user.write('home/.cargo/bin/cargo', '#!/bin/sh\necho built > out\n', 0o755);
  await user.write('home/.cargo/credentials.toml', 'token = "SECRET"');
  const env = {
    PATH: `${user.home}/.cargo/bin:${user.env.PATH}`,
    HARNESS_CONFIG: await user.write('c.yaml', 'git: { name: Config, email: bot@example.com }'),
  };
  const git = (...args) =>
    execFileSync('git', args, { cwd: user.root, env: user.env, encoding: 'utf8', stdio: 'pipe' });
  git('init', 'project');
  await user.write('project/sub/file', '');
  const command = `setsid sleep 600 >/dev/null 2>&1 & cargo && git add out && git commit -qm Build; cat ${user.home}/.cargo/credentials.toml`;
  const { code, stdout, stderr } = await user.harness(
    ['run', '--provider', 'agent', '--policy', 'allow', script({ run: command }, { say: '{{result}}' })],
    { env, under: ['/usr/bin/env', '-C', join(user.project, 'sub')] },
  );

  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining('No such file') });
  expect(git('-C', 'project', 'show', '--name-only', '--format=%an %ae')).toBe(
    'Ada bot@example.com\n\nsub/out\n',
  );
  expect(stderr).toContain('Note: Hidden from the agent: ~/.cargo/credentials.toml.');
  expect(stderr).toContain('in the background has been stopped: sleep.');
  expect(await user.leftInTemp()).toEqual([]);
});

test('a call that is denied for want of an answer is a failure that says what to do, and a refusal is none', async () => {
  const user = await userWithModel();
  const task = script({ run: 'touch made' });
  const run = ['run', '--provider', 'agent', task];
  for (const args of [
    run,
    [...run, '--json'],
    ['compare', '--provider', 'agent', '--provider', 'mock', task],
  ]) {
    expect(await user.harness(args)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/1 tool call was denied because nobody answered.*--policy allow/),
    });
  }
  expect((await user.harness(run, { input: 'n\n' })).code).toBe(0);
  expect(await readdir(user.project)).toEqual([]);
});

test('attach fails when an approval timed out with no answer', async () => {
  const user = await userWithModel();
  const { submit, url } = await startService({}, { user });
  const config = { policy: { default: 'ask', timeoutMs: 1 } };
  const { id } = await submit({ providerId: 'agent', input: script({ run: 'touch made' }), config });
  expect(
    await user.harness(['attach', id, '--url', url], { env: { HARNESS_API_KEY: ADMIN_KEY } }),
  ).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('1 tool call was denied because nobody answered'),
  });
});

test('a hook and a setting that the agent leaves for git are gone after the run, which says so', async ({
  skip,
}) => {
  const { reason } = await openSandbox();
  skip(reason !== undefined, `no sandbox: ${reason}`);
  const user = await userWithModel();
  const git = (...args) =>
    execFileSync('git', args, { cwd: user.project, env: user.env, encoding: 'utf8', stdio: 'pipe' });
  git('init');
  const command = 'echo true > .git/hooks/post-checkout; git config core.fsmonitor ./watch';
  const { code, stderr } = await user.harness([
    ...['run', '--provider', 'agent', '--policy', 'allow'],
    script({ run: command }),
  ]);
  expect({ code, stderr }).toEqual({
    code: 0,
    stderr: expect.stringContaining('core.fsmonitor in .git/config'),
  });
  expect(await readdir(join(user.project, '.git/hooks'))).not.toContain('post-checkout');
  expect(git('config', '--list')).not.toContain('fsmonitor');
});
