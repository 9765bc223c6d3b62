// Runs the shell steps of the example's workflow as a runner would. This checkout stands for the install, and a script for `gh`.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { openSandbox } from '@harness-runtime/host';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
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
const workflow = parse(readFileSync(join(EXAMPLE, 'agent.yml'), 'utf8'));
const JQ = ['/usr/bin/jq', '/usr/local/bin/jq'].find(existsSync);
const SHELL_WORDS = '$(touch ran) `touch ran` "; touch ran #';
const PULL = { state: 'open', head: { ref: BRANCH, repo: { id: 1 } }, base: { repo: { id: 1 } } };
const GH = `#!/bin/sh
case "$1 $2" in
  "api repos/acme/app/collaborators/ada/permission") cat permission.json ;;
  "api repos/acme/app/pulls/8") cat pull.json ;;
  "pr "*) { printf '%s\\n' "$@"; cat; } > posted ;;
  *) exit 1 ;;
esac\n`;

beforeEach(({ skip }) => skip(!JQ, 'jq is not installed.'));

/** A fresh runner for one event. A job gives what its steps printed, and rejects if one fails. */
async function newRunner(project, event, { permission = 'write', pull = PULL } = {}) {
  const { user, host, password, anthropic } = project;
  const cwd = await mkdtemp(join(user.root, 'runner-'));
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : undefined);
  await symlink(join(EXAMPLE, '../..'), join(cwd, 'runtime'));
  await symlink(JQ, join(cwd, 'jq'));
  await writeFile(join(cwd, 'gh'), GH, { mode: 0o755 });
  for (const [name, value] of Object.entries({ event, permission: { permission }, pull }))
    await writeFile(join(cwd, `${name}.json`), JSON.stringify(value));

  const expressions = () => ({
    'github.event.repository.default_branch': 'main',
    'github.repository': 'acme/app',
    'github.event.issue.number || github.event.pull_request.number': event.comment ? '8' : '7',
    "github.event_name == 'issues' && 'issue' || 'review'": event.comment ? 'review' : 'issue',
    'github.event.sender.login': 'ada',
    'github.token': password,
    'needs.admit.outputs.branch': read('output')?.trim().replace('branch=', ''),
    'secrets.ANTHROPIC_API_KEY': anthropic.ANTHROPIC_API_KEY,
    'secrets.OPENAI_API_KEY': '',
  });
  function evaluate(value) {
    return value.replace(/\$\{\{ (.*?) \}\}/g, (_, expression) => {
      expect(Object.keys(expressions())).toContain(expression);
      return expressions()[expression];
    });
  }
  async function runStep(job, step) {
    const variables = Object.entries({ ...workflow.env, ...job.env, ...step.env });
    const env = {
      ...user.env,
      PATH: `${cwd}:${user.env.PATH}`,
      ANTHROPIC_BASE_URL: anthropic.ANTHROPIC_BASE_URL,
      GITHUB_EVENT_PATH: join(cwd, 'event.json'),
      GITHUB_OUTPUT: join(cwd, 'output'),
      GITHUB_SERVER_URL: host.url,
      RUNNER_TOOL_CACHE: TOOLCHAIN,
      ...Object.fromEntries(variables.map(([name, value]) => [name, evaluate(value)])),
    };
    const args = ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run];
    const { stdout, stderr } = await promisify(execFile)('bash', args, { cwd, env });
    return stdout + stderr;
  }
  async function runJob(name) {
    const job = workflow.jobs[name];
    const steps = job.steps.filter((step) => step.run && step.name !== 'Install');
    let output = '';
    try {
      for (const step of steps.filter((each) => !each.if)) output += await runStep(job, step);
    } finally {
      for (const step of steps.filter((each) => each.if)) output += await runStep(job, step);
    }
    return output;
  }
  // The server is no child of this process. It removes its address as it ends.
  onTestFinished(() => expect.poll(() => read('data/server.url'), { timeout: 60_000 }).toBeUndefined());
  return { read, runJob };
}

test('no expression is pasted into a shell, and no checkout keeps the token', () => {
  const steps = Object.values(workflow.jobs).flatMap((job) => job.steps);
  expect(steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
  const checkouts = steps.filter(({ uses }) => uses?.startsWith('actions/checkout'));
  expect(checkouts.map((step) => step.with['persist-credentials'])).toEqual([false]);
});

test("only somebody who may write is admitted, and only to the agent's own open pull request", async () => {
  const project = await newProject();
  for (const [replies, message] of [
    [{ permission: 'read' }, 'ada may not write'],
    [{ pull: { ...PULL, state: 'closed' } }, 'not an open pull request of the agent'],
    [{ pull: { ...PULL, head: { ref: BRANCH, repo: { id: 2 } } } }, 'not an open pull request of the agent'],
    [
      { pull: { ...PULL, head: { ref: 'release', repo: { id: 1 } } } },
      'not an open pull request of the agent',
    ],
  ]) {
    const runner = await newRunner(project, { comment: { body: '/agent Go' } }, replies);
    await expect(runner.runJob('admit')).rejects.toMatchObject({ stderr: expect.stringContaining(message) });
    expect(runner.read('output')).toBeUndefined();
  }
});

test('a label opens a pull request, and a comment continues it on another runner', {
  timeout: 240_000,
}, async ({ skip }) => {
  skip(!sandbox, `There is no sandbox: ${reason}`);
  const project = await newProject();
  const { remote } = project;
  async function handle(event) {
    const runner = await newRunner(project, event);
    const output = (await runner.runJob('admit')) + (await runner.runJob('work'));
    expect(runner.read('ran')).toBeUndefined();
    project.expectNoPassword(output);
    return runner.read('posted');
  }

  const title = `--fix ${SHELL_WORDS}`;
  expect(await handle({ issue: { title, body: `${SHELL_WORDS}\n${ISSUE_SCRIPT}` } })).toContain(
    `pr\ncreate\n--base\nmain\n--head\n${BRANCH}\n--title=${title}\n--body-file\n-\nCloses #7\n\nIt adds now.\n`,
  );
  expect(project.log()).toEqual([title, 'Begin']);

  const main = remote.commit({ 'NEWS.md': 'News\n' }, { message: 'Move main' });
  const body = `/agent Name them x and y\n${reviewScript('git merge -m "Merge main" origin/main')}`;
  expect(await handle({ comment: { body, path: 'add.js', diff_hunk: '@@ -1 +1 @@ hunk' } })).toContain(
    `pr\ncomment\n8\n--body-file\n-\nPushed to ${BRANCH}.\n\nRenamed.\n`,
  );
  expect(project.toldModel()).toMatch(/and origin\/main, and then address.*@@ -1 \+1 @@ hunk/);
  expect(project.log()).toEqual(['Name them x and y', 'Merge main', title, 'Begin']);
  expect(remote.git('rev-parse', `${BRANCH}^^2`)).toBe(main);
  expect(remote.git('show', `${BRANCH}:add.js`)).toBe(REVIEWED);
  expect(project.touched()).toEqual(['add.js']);
});
