import { execFile } from 'node:child_process';
import { globSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { createRuntime } from '@harness-runtime/core';
import { createLocalHost, installRelease } from '@harness-runtime/host';
import { mock } from '@harness-runtime/provider-mock';
import { CLAUDE_CODE_RELEASE, claudeCode } from '@harness-runtime/providers/claude-code';
import { CODEX_RELEASE, codex } from '@harness-runtime/providers/codex';
import { startScriptedModel } from '@harness-runtime/scripted-model';
import { createApp, listen, requireKey } from '@harness-runtime/server';
import { expect, onTestFinished, test } from 'vitest';
import { newUser } from '../../packages/cli/test/support.ts';
import { ADMIN_KEY, serve } from '../../packages/uhp/test/support.ts';
import shout from '../minimal-provider.ts';

const runExample = async (name, args = [], env = {}) =>
  (await promisify(execFile)(process.execPath, [join(import.meta.dirname, '..', name), ...args], { env }))
    .stdout;

test('run-task does the same work on either real harness, by one string', async () => {
  const dataDir = await mkdtemp(join(tmpdir(), 'example-'));
  const model = await startScriptedModel({
    defaultScript: [
      { write: { path: 'hello.txt', content: 'Hello.\n' } },
      { run: 'cat hello.txt' },
      { say: '{{result}}' },
    ],
  });
  const runtime = createRuntime({
    host: createLocalHost({ dataDir }),
    providers: [
      claudeCode({
        command: await installRelease(CLAUDE_CODE_RELEASE),
        endpoint: { baseUrl: model.url, apiKey: 'none' },
      }),
      codex({
        command: await installRelease(CODEX_RELEASE),
        endpoint: { baseUrl: `${model.url}/v1`, apiKey: 'none' },
      }),
    ],
  });
  const server = await listen(createApp(runtime, { authenticate: requireKey('key') }));
  onTestFinished(async () => {
    await runtime.close();
    await Promise.all([server.close(), model.close(), rm(dataDir, { recursive: true })]);
  });

  for (const providerId of ['claude-code', 'codex']) {
    const printed = await runExample('run-task.ts', [providerId], {
      HARNESS_URL: server.url,
      HARNESS_ADMIN_KEY: 'key',
    });
    const [{ conversationId }] = (await runtime.listExecutions()).executions;
    expect(printed).toMatch(/^succeeded .*Hello\./s);
    expect(
      await readFile(join(dataDir, 'conversations', conversationId, 'workspace/hello.txt'), 'utf8'),
    ).toBe('Hello.\n');
  }
}, 180_000);

test('embedded runs the real Claude Code in under 20 lines, and exits by itself', async () => {
  const user = await newUser();
  const { anthropic } = await user.withHarnesses({
    defaultScript: [{ write: { path: 'a.md', content: '# A\n' } }, { run: 'touch b.md' }, { say: 'Done.' }],
  });
  const ended = await user.harness([], { entry: '../../../examples/embedded.ts', env: anthropic });
  expect(ended).toEqual({ code: 0, stdout: 'Done.', stderr: '' });
  const made = globSync('data/conversations/*/workspace/*', { cwd: user.project });
  expect(made.map((path) => basename(path))).toEqual(['a.md']);
  const source = await readFile(join(import.meta.dirname, '../embedded.ts'), 'utf8');
  expect(source.trimEnd().split('\n').length).toBeLessThan(20);
});

test('minimal-provider answers', async () => {
  const runtime = createRuntime({ providers: [shout] });
  const { id: conversationId } = await runtime.createConversation();
  const { id } = await runtime.startExecution({ conversationId, providerId: 'shout', input: 'hi' });
  await Array.fromAsync(runtime.streamEvents(id));
  expect(await runtime.getExecution(id)).toMatchObject({ state: 'succeeded', finalOutput: 'HI' });
});

test('run-suite prints a JUnit report of the chosen cases', async () => {
  expect(await runExample('run-suite.ts')).toMatch(/<testcase [^>]*PRV-11/);
});

test('openai-client continues a response, and reads its stream again', async () => {
  const { url } = await serve({ providers: [mock({ id: 'claude-code' })] });
  const printed = await runExample('openai-client.ts', [], { HARNESS_URL: url, KEY: ADMIN_KEY });
  expect(printed).toMatch(/^Now show it\..*response\.completed\n$/s);
  expect(printed).not.toContain('response.created');
});
