import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openSandbox } from '@harness-runtime/host';
import { createClient } from '@harness-runtime/sdk';
import { expect, test } from 'vitest';
import {
  BRANCH,
  EXAMPLE,
  ISSUE_SCRIPT,
  newProject,
  REVIEWED,
  reviewScript,
  TOOLCHAIN,
} from './issue-to-branch-support.ts';

const { sandbox, reason } = await openSandbox();
const KEY = 'admin-key-of-the-issue-bot-0123456789';

test('the bot has fewer than 60 lines', async () => {
  expect((await readFile(join(EXAMPLE, 'bot.ts'), 'utf8')).split('\n').length).toBeLessThan(60);
});

test.for(['claude-code', 'codex'])(
  'on %s, an issue becomes a branch, and a review rebases it',
  { timeout: 240_000 },
  async (PROVIDER, { skip }) => {
    skip(!sandbox, `There is no sandbox: ${reason}`);
    const project = await newProject();
    const { user, remote } = project;
    const config = await user.write('harness.yaml', JSON.stringify({ sandbox: { readable: [TOOLCHAIN] } }));
    const server = await user.serve(['--config', config], {
      env: { ...project.anthropic, ...project.openai, HARNESS_ADMIN_KEY: KEY },
    });
    const bot = (job, input) =>
      user.harness([job, remote.url, BRANCH], {
        entry: '../../../examples/issue-to-branch/bot.ts',
        env: { PROVIDER, HARNESS_URL: server.url, HARNESS_API_KEY: KEY, GIT_TOKEN: project.password },
        input,
      });

    const opened = await bot('issue', `Make add add\n\n${ISSUE_SCRIPT}`);
    expect(opened).toEqual({ code: 0, stdout: 'It adds now.\n', stderr: '' });
    expect(project.log()).toEqual(['Make add add', 'Begin']);
    expect(project.toldModel()).toContain('The sum is 6');

    const main = remote.commit({ 'NEWS.md': 'News\n' }, { message: 'Move main' });
    const reviewed = await bot('review', `Name them x and y\n\n${reviewScript('git rebase origin/main')}`);
    expect(reviewed).toEqual({ code: 0, stdout: 'Renamed.\n', stderr: '' });
    expect(project.toldModel()).toContain('Rebase on origin/main');
    expect(project.log()).toEqual(['Name them x and y', 'Make add add', 'Move main', 'Begin']);
    expect(remote.git('rev-parse', 'main', `${BRANCH}~2`)).toBe(`${main}\n${main}`);
    expect(remote.git('show', `${BRANCH}:add.js`)).toBe(REVIEWED);
    expect(project.touched()).toEqual(['add.js']);

    const client = createClient({ baseUrl: server.url, apiKey: KEY });
    const [second, first] = (await client.listExecutions()).executions;
    expect([first.check, second.check]).toEqual([
      { passed: true, attempts: 2 },
      { passed: true, attempts: 1 },
    ]);
    expect(second.conversationId).toBe(first.conversationId);
    const patch = await (await client.downloadPatch(first.id)).text();
    expect(patch.match(/^diff --git \S+/gm)).toEqual(['diff --git a/add.js']);

    const { stdout, stderr } = await server.stop('SIGTERM');
    expect(stdout).toContain('Sandbox: on');
    project.expectNoPassword(stdout + stderr);
  },
);
