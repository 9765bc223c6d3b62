import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { newUser } from './support.ts';

const BUGGY = 'export function add(a, b) {\n  return a - b;\n}\n';
const PATCH = '--- a/src/add.js\n+++ b/src/add.js\n@@ -2,2 +2,2 @@\n-  return a - b;\n+  return a + b;\n }\n';

test('the agent reads, searches and patches a repository, once the patch is approved', async () => {
  const user = await newUser();
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const file = await user.write('project/src/add.js', BUGGY);
  const git = (...args) => execFileSync('git', args, { cwd: user.project, env: user.env, stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-m', 'First');
  const task = script(
    { tool: { name: 'grep', input: { pattern: 'function add' } } },
    { read: { path: 'src/add.js' } },
    { tool: { name: 'apply_patch', input: { patch: PATCH } } },
    { tool: { name: 'git_diff' } },
    { say: '{{result}}' },
  );

  const env = { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: 'openai-test-key' };
  const run = user.start(['run', '--provider', 'agent', task], { env });
  await run.printed(/Approval needed: apply_patch \(edit\).*\+ {2}return a \+ b;.*Allow\?/s);
  expect(await readFile(file, 'utf8')).toBe(BUGGY);
  run.stdin.end('y\n');
  const { code, stdout, stderr } = await run.ended;

  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining('+  return a + b;') });
  expect(await readFile(file, 'utf8')).toBe(BUGGY.replace('-', '+'));
  expect(stderr).toContain('Done with agent: 500 tokens in, 100 out');
  const { body, apiKey } = model.requests.at(-1);
  const results = body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  expect(results.slice(0, 2)).toEqual(['src/add.js:1:export function add(a, b) {', BUGGY]);
  expect([body.model, apiKey]).toEqual(['scripted-model', 'openai-test-key']);
});
