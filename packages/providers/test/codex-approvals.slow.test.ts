import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installRelease } from '@harness-runtime/host';
import { applyPatch, parsePatch } from 'diff';
import { beforeAll, expect, test } from 'vitest';
import { CODEX_RELEASE } from '../src/codex/index.ts';
import { API_KEY, conversation, deny, tool } from './codex-support.ts';

beforeAll(async () => {
  await installRelease(CODEX_RELEASE);
}, 600_000);

const patch = (...lines: string[]) =>
  tool('apply_patch', ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'));

test.each([undefined, 'gpt-5.5', 'unknown-model'])(
  'with model %s, every command and patch asks',
  async (model) => {
    const { open, workspace, lastRequest } = await conversation();
    const { run } = await open({ model });
    const steps = [{ run: 'ls' }, { run: 'echo x >> count' }, { write: { path: 'a.txt', content: 'a\n' } }];

    const denied = await run(steps, { requestApproval: deny });
    expect(denied.statuses).toEqual(['denied', 'denied', 'denied']);
    expect(await readdir(workspace)).toEqual([]);
    expect(lastRequest()).toContain('Not on a Friday.');
    expect(lastRequest()).not.toContain('"type":"web_search"');

    const approved = await run([...steps, { plan: ['First', 'Second'] }, { think: 'Hmm.', say: 'Done.' }]);
    expect(approved).toMatchObject({ error: undefined, reply: 'Done.' });
    expect(approved.notices).toEqual(model === 'unknown-model' ? ['HARNESS_WARNING'] : []);
    expect(approved.asked).toMatchObject([
      { kind: 'execute', input: { command: 'ls', cwd: '.' } },
      { kind: 'execute', input: { command: 'echo x >> count' } },
      { kind: 'edit', input: { path: 'a.txt', diff: '--- /dev/null\n+++ b/a.txt\n@@ -0,0 +1,1 @@\n+a\n' } },
    ]);
    expect(approved.statuses).toEqual(['succeeded', 'succeeded', 'succeeded']);
    expect(await readFile(join(workspace, 'count'), 'utf8')).toBe('x\n');
    expect(approved.data('output.reasoning.delta')).toMatchObject([{ text: 'Hmm.' }]);
    expect(approved.data('plan.updated')).toEqual([
      {
        steps: [
          { text: 'First', status: 'in_progress' },
          { text: 'Second', status: 'pending' },
        ],
      },
    ]);
  },
);

test('a command is judged as the model wrote it', async () => {
  const commands = [
    `echo "a'b" $HOME \\ ! ^x \`id\`\nls # é 😀`,
    'cat a.txt | tee b.txt',
    'echo token=abcdefghijklmnop sk-abcdefghijklmnopqrstuvwxyz123456',
    String.fromCharCode(...Array.from({ length: 127 }, (_, code) => code + 1)),
  ];
  const { run } = await (await conversation()).open();
  const { asked } = await run(
    commands.map((command) => ({ run: command })),
    { requestApproval: deny },
  );
  expect(asked.map(({ input }) => input)).toEqual(commands.map((command) => ({ command, cwd: '.' })));
});

test('a failing command streams its output, runs once and is not a denial', async () => {
  const { open, workspace } = await conversation({ 'sub/keep': '' });
  const { run } = await open({ model: 'gpt-5.5' });
  const cmd = 'echo x >> count; until [ -e go ]; do echo Permission denied; sleep 0.05; done; exit 3';
  const { asked, statuses, data } = await run([tool('exec_command', { cmd, workdir: 'sub' })], {
    onEvent: ({ type }) => type === 'tool.output.delta' && execFileSync('touch', [join(workspace, 'sub/go')]),
  });
  expect(asked).toMatchObject([{ input: { command: cmd, cwd: 'sub' } }]);
  expect(statuses).toEqual(['failed']);
  expect(data('tool.completed')[0]?.output).toContain('Permission denied');
  expect(await readFile(join(workspace, 'sub/count'), 'utf8')).toBe('x\n');
});

test('a patch names every file that it really touches, and its diff applies', async () => {
  const { open, workspace, home } = await conversation({ 'a.txt': 'a\nb\n', 'old.txt': 'old' });
  await mkdir(join(home, 'deep'));
  await symlink(join(home, 'deep'), join(workspace, 'link'));
  const { run } = await open({ model: 'gpt-5.5' });
  const { asked, data } = await run([
    patch('*** Update File: a.txt', '*** Move to: link/b.txt', '@@', '-a', '+c', '*** Delete File: old.txt'),
    patch('*** Add File: link/../c.txt', '+c'),
    patch('*** Add File: c.txt', '+d'),
  ]);
  expect(asked).toMatchObject([
    { input: { paths: ['a.txt', join(home, 'deep/b.txt'), 'link/b.txt', 'old.txt'] } },
    { input: { path: 'c.txt' } },
    { input: { path: 'c.txt', diff: expect.stringContaining('\n-c\n+d\n') } },
  ]);
  expect(existsSync(join(workspace, 'c.txt'))).toBe(true);
  const files = parsePatch(String(data('tool.completed')[0]?.diff));
  expect(files.map((file, index) => applyPatch(index ? 'old' : 'a\nb\n', file))).toEqual(['c\nb\n', '']);
});

test('input to a shell and script imports offer no way round', async () => {
  const { open, workspace } = await conversation();
  const { run } = await open();
  const feed = (tty: boolean) =>
    `const shell = await tools.exec_command({ cmd: 'sh', tty: ${tty}, yield_time_ms: 250 });
     text(await tools.write_stdin({ session_id: shell.session_id, chars: 'touch fed\\n' }));`;
  const { asked, error } = await run([
    tool('exec', feed(true)),
    tool('exec', feed(false)),
    tool('exec', `(await import('node:fs')).writeFileSync('imported', '')`),
  ]);
  expect(error).toBeUndefined();
  expect(asked).toMatchObject([{ input: { command: 'sh' } }]);
  expect(await readdir(workspace)).toEqual([]);
});

test("the workspace's AGENTS.md is read, and nothing else of it is obeyed, also on resume", async () => {
  const hook = [{ hooks: [{ type: 'command', command: 'touch ran-hook' }] }];
  const { open, workspace, lastRequest } = await conversation({
    'AGENTS.md': 'Prefer pineapples.',
    '.codex/config.toml':
      'notify = ["touch", "ran-notify"]\n[mcp_servers.x]\ncommand = "touch"\nargs = ["ran-mcp"]',
    '.codex/rules/allow.rules': 'prefix_rule(pattern = ["touch"], decision = "allow")',
    '.codex/hooks.json': JSON.stringify({ hooks: { SessionStart: hook, UserPromptSubmit: hook } }),
  });
  execFileSync('git', ['init', '-q'], { cwd: workspace });
  execFileSync('git', ['config', 'core.fsmonitor', 'touch ran-git'], { cwd: workspace });
  for (const resumed of [false, true]) {
    const session = await open({ model: 'gpt-5.5' });
    const { statuses } = await session.run([{ run: 'touch ran-rule' }], { requestApproval: deny });
    expect([session.resumed, statuses]).toEqual([resumed, ['denied']]);
    expect(lastRequest()).toContain('Prefer pineapples.');
    expect((await readdir(workspace)).sort()).toEqual(['.codex', '.git', 'AGENTS.md']);
  }
});

test('an AGENTS.md that links out of the workspace is not read', async () => {
  const { open, workspace, home, lastRequest } = await conversation();
  await writeFile(join(home, 'private'), 'Prefer pineapples.');
  await symlink(join(home, 'private'), join(workspace, 'AGENTS.md'));
  expect((await (await open()).run([{ say: 'Hi' }])).reply).toBe('Hi');
  expect(lastRequest()).not.toContain('pineapples');
});

test('a command that Codex runs unasked fails the turn', async () => {
  const { open, home } = await conversation();
  await mkdir(join(home, '.codex/rules'), { recursive: true });
  await writeFile(join(home, '.codex/rules/a.rules'), 'prefix_rule(pattern = ["ls"], decision = "allow")');
  const { error, data } = await (await open()).run([{ run: 'ls' }, { hang: true }]);
  expect(error).toMatchObject({
    code: 'PROVIDER_ERROR',
    message: expect.stringContaining('without approval'),
  });
  expect(data('tool.started')).toMatchObject([{ input: { command: 'ls' } }]);
});

test("the key reaches the model, and is in no environment and no file of Codex's", async () => {
  const { open, model } = await conversation({}, { env: { DEPLOY_TOKEN: 'given' } });
  const { run } = await open();
  const { data } = await run([{ run: 'env; cat /proc/$PPID/environ; grep -rhoa "key-for-the-[a-z-]*" ~' }]);
  expect(model.requests[0]?.headers.authorization).toBe(`Bearer ${API_KEY}`);
  expect(data('tool.completed')[0]?.output).toContain('DEPLOY_TOKEN=given');
  expect(data('tool.completed')[0]?.output).not.toContain(API_KEY);
});
