import { execFileSync } from 'node:child_process';
import { readdir, rm, symlink, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, setUp } from './support.ts';

const failed = (text) => ({ status: 'failed', output: expect.stringContaining(text) });

test('read, list, glob and grep need no approval inside the workspace, and follow no link out of it', async () => {
  const { run, write, root, workspace } = await setUp({
    files: {
      'src/a.ts': 'one\nTwo\nthree\n',
      'src/.hidden/b.ts': 'two\n',
      'node_modules/c.ts': 'two\n',
      'notes.md': 'two\n',
      'image.bin': 'two\0',
    },
  });
  await write('../outside/secret.ts', 'two\n');
  await symlink(join(root, 'outside'), join(workspace, 'link'));
  const { calls, outputs, all } = await run(
    [
      call('read', { path: 'src/a.ts', offset: 2, limit: 1 }),
      call('list', { path: 'src' }),
      call('glob', { pattern: '*.ts' }),
      call('glob', { pattern: '../outside/*' }),
      call('grep', { pattern: '^two' }),
      call('grep', { pattern: 'TWO', ignore_case: true, glob: 'src/*.ts' }),
      call('read', { path: 'link/secret.ts' }),
    ],
    { respond: () => ({ approved: false }) },
  );
  expect(outputs).toEqual([
    'Two\n[These are lines 2 to 2 of 3. Go on with offset 3.]',
    '.hidden/\na.ts',
    'src/.hidden/b.ts\nsrc/a.ts',
    'No file matches.',
    'notes.md:1:two\nsrc/.hidden/b.ts:1:two',
    'src/a.ts:2:Two',
    'The user denied this call.',
  ]);
  expect(new Set(calls.map(({ kind }) => kind))).toEqual(new Set(['read']));
  expect(all('action.required').map(({ payload }) => payload.input.paths)).toEqual([
    [join(root, 'outside/secret.ts'), 'link/secret.ts'],
  ]);
});

test('a failed tool, bad arguments and an unknown tool are results that the model gets', async () => {
  const { run, workspace, lastRequest } = await setUp({
    files: { 'a.txt': 'x x', 'latin.txt': Buffer.from([0x61, 0xe9]) },
  });
  execFileSync('mkfifo', [join(workspace, 'pipe')]);
  const faults = [
    [call('read', { path: 'absent' }), 'There is no file absent'],
    [call('read', { path: 'pipe' }), 'not a regular file'],
    [call('read', { file: 'a.txt' }), 'path'],
    [call('grep', { pattern: '(' }), 'Invalid regular expression'],
    [call('teleport'), 'teleport'],
    [call('edit', { path: 'a.txt', old_text: 'y', new_text: '' }), 'is not in a.txt'],
    [call('edit', { path: 'a.txt', old_text: 'x', new_text: '' }), '2 times'],
    [call('edit', { path: 'latin.txt', old_text: 'a', new_text: '' }), 'not UTF-8'],
    [call('apply_patch', { patch: 'please fix it' }), 'no unified diff'],
  ];
  const turn = await run([...faults.map(([step]) => step), { say: 'Recovered.' }]);
  expect(turn).toMatchObject({ finalOutput: 'Recovered.', calls: faults.map(([, text]) => failed(text)) });
  const results = lastRequest().messages.filter(({ role }) => role === 'tool');
  expect(results).toMatchObject(faults.map(([, text]) => ({ content: expect.stringContaining(text) })));
});

test('edits of one reply apply in order, and take their text as it is', async () => {
  const { run, read } = await setUp();
  const edit = (old_text, new_text, more) => call('edit', { path: 'new/a.txt', old_text, new_text, ...more });
  const write = { write: { path: 'new/a.txt', content: '\uFEFFa\r\nb b\r\n' } };
  const { calls } = await run([
    { parallel: [write, edit('a', '$&'), edit('b', 'c', { replace_all: true })] },
  ]);
  expect(await read('new/a.txt')).toBe('\uFEFF$&\r\nc c\r\n');
  expect(calls[2]).toMatchObject({ kind: 'edit', diff: expect.stringContaining('-b b\r\n+c c\r\n') });
});

test('a patch changes, adds and deletes files, or none of them', async () => {
  const { run, read, workspace } = await setUp({ files: { 'a.txt': 'one\ntwo\n', 'old.txt': 'old\n' } });
  const patch = [
    '--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+three\n',
    '--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1,1 @@\n+new\n',
    '--- a/old.txt\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-old\n',
  ].join('');
  const rules = [{ kind: 'edit', match: 'old.txt', decision: 'deny' }];
  const denied = await run([call('apply_patch', { patch })], {
    config: { policy: { default: 'allow', rules } },
  });
  expect(denied.calls).toMatchObject([
    { status: 'denied', input: { paths: ['a.txt', 'new.txt', 'old.txt'] } },
  ]);
  const stale = await run([call('apply_patch', { patch: patch.replace('-old', '-other') })]);
  expect(stale.calls).toMatchObject([failed('does not match old.txt')]);
  expect(await readdir(workspace)).toEqual(['a.txt', 'old.txt']);

  expect((await run([call('apply_patch', { patch })])).calls).toMatchObject([
    { status: 'succeeded', diff: patch },
  ]);
  expect([await readdir(workspace), await read('a.txt')]).toEqual([['a.txt', 'new.txt'], 'one\nthree\n']);
});

test('a call whose path became a link while it waited for approval does not run', async () => {
  const { run, read, workspace } = await setUp({ files: { 'a.txt': 'a', 'kept.txt': 'kept' } });
  const { calls } = await run([{ write: { path: 'a.txt', content: 'changed' } }], {
    async respond() {
      await rm(join(workspace, 'a.txt'));
      await symlink('kept.txt', join(workspace, 'a.txt'));
      return { approved: true };
    },
  });
  expect(calls).toMatchObject([failed('leads elsewhere')]);
  expect(await read('kept.txt')).toBe('kept');
});

test('git_diff shows changes and untracked files, and runs nothing that the repository names', async () => {
  const { run, write, workspace } = await setUp({
    files: { 'a.txt': 'one\n', '.gitattributes': '*.txt filter=x.y diff=x\n' },
  });
  const env = { PATH: '/usr/bin:/bin' };
  const git = (...args) => execFileSync('git', args, { cwd: workspace, env, stdio: 'pipe' });
  const diff = async () => (await run([call('git_diff')], { respond: () => undefined })).calls[0];
  expect(await diff()).toMatchObject(failed('not a git repository'));
  git('init');
  git('add', '.');
  expect((await diff()).output).toContain('+one');

  git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-m', 'First');
  for (const key of [
    'filter.x.y.clean',
    'diff.x.textconv',
    'diff.x.command',
    'diff.external',
    'core.fsmonitor',
  ])
    git('config', key, 'touch ran; true');
  git('config', 'filter.x.y.required', 'true');
  await write('a.txt', 'two\n');
  await write('new.md', '');
  await utimes(join(workspace, '.gitattributes'), 0, 0);
  expect((await diff()).output).toMatch(/-one\n\+two\nUntracked files:\nnew.md\n$/);
  expect(await readdir(workspace)).not.toContain('ran');
  git('status');
  expect(await readdir(workspace)).toContain('ran');
});
