import { execFileSync } from 'node:child_process';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { script } from '@harness-runtime/scripted-model';
import { expect, test } from 'vitest';
import { SLOW } from './durability/real-harnesses.ts';
import { newUser } from './support.ts';

test('compare works on copies, asks by name, and keeps patches that apply', SLOW, async () => {
  const user = await newUser();
  const { anthropic, openai } = await user.withHarnesses();
  await user.write('project/kept.txt', 'one\n');
  await user.write('project/gone.txt', 'old\n');
  const task = script({ run: 'echo two >> kept.txt; rm gone.txt' }, { say: 'Done.' });
  const providers = ['claude-code', 'codex', 'gemini'].flatMap((id) => ['--provider', id]);
  const { code, stdout, stderr } = await user.harness(
    ['compare', ...providers, '--patches', '../out', task],
    {
      env: { ...anthropic, ...openai },
      input: 'y\ny\n',
    },
  );

  for (const id of ['claude-code', 'codex']) {
    expect(stderr).toContain(`[${id}] Approval needed`);
    expect(stdout).toMatch(new RegExp(`^${id} +succeeded +[\\d.]+ s +200 +40 +\\S+ +1 +2$`, 'm'));
  }
  expect(stdout, 'it has no key').toMatch(/^gemini +refused( +-){6}$/m);
  expect(code).toBe(1);
  expect([await readdir(user.project), await user.leftInTemp()]).toEqual([['gone.txt', 'kept.txt'], []]);

  execFileSync('git', ['apply', '../out/codex.patch'], { cwd: user.project, env: user.env });
  expect(await readdir(user.project)).toEqual(['kept.txt']);
  expect(await readFile(join(user.project, 'kept.txt'), 'utf8')).toBe('one\ntwo\n');
});

test('run gives a harness files and a skill with no git, and replaces no file', SLOW, async () => {
  const user = await newUser();
  const { model, anthropic: env } = await user.withHarnesses();
  await rm(join(user.root, 'bin/git'));
  await user.write('project/docs/inside.txt', 'in');
  await user.write('outside.txt', 'out');
  await user.write('tidy/SKILL.md', '---\nname: tidy\ndescription: Sweeps the floor.\n---\nSweep.\n');
  const files = ['--file', 'docs/inside.txt', '--file', '../outside.txt'];
  const args = ['run', '--provider', 'claude-code', ...files, '--skill', '../tidy', 'Look'];

  expect(await user.harness(args, { env })).toMatchObject({ code: 0 });
  const sent = JSON.stringify(model.requests.map(({ body }) => body));
  for (const text of ['docs/inside.txt', 'outside.txt', 'Sweeps the floor.']) expect(sent).toContain(text);
  expect(await readdir(user.project)).toEqual(['docs', 'outside.txt']);

  await user.write('outside.txt', 'changed');
  expect(await user.harness(args, { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('another outside.txt'),
  });
  expect(await readFile(join(user.project, 'outside.txt'), 'utf8')).toBe('out');
});

test.each([
  ['{"mcpServers": {"docs": {"url": "http://127.0.0.1/mcp"}}}', 1, 'extension.mcp'],
  ['mcpServers:\n  docs: { command: node, args: [1] }', 2, 'line 2: mcpServers.docs.args.0 must be text'],
  ['mcpServer: {}', 2, 'names no MCP server'],
])('--mcp-config is passed on or refused: %s', async (content, code, message) => {
  const user = await newUser();
  const args = ['run', '--provider', 'mock', '--mcp-config', await user.write('mcp.json', content), 'hi'];
  expect(await user.harness(args)).toMatchObject({ code, stderr: expect.stringContaining(message) });
});
