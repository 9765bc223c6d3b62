import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { runGit } from '../src/git/run.ts';
import { openSnapshots } from '../src/internal.ts';
import { inWorkspace } from '../src/snapshots/site.ts';
import {
  commit,
  git,
  newWorkspace,
  PLANTED_ATTRIBUTES,
  plantPrograms,
  readTree,
  write,
} from './file-trees.ts';
import { temporaryDirectory } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

test('describes changes and entries', async () => {
  const { workspace, snapshots } = newWorkspace();
  write(workspace, { kept: '1', edited: '22', deleted: '333' });
  const before = await snapshots.take();
  write(workspace, { edited: '4444', 'bin/run': '#!' }, 0o755);
  fs.rmSync(join(workspace, 'deleted'));
  fs.symlinkSync('kept', join(workspace, 'link'));
  const after = await snapshots.take();

  expect(await snapshots.changes(before.id, after.id)).toEqual([
    { path: 'bin/run', status: 'added', kind: 'file', bytes: 2 },
    { path: 'deleted', status: 'deleted', kind: 'file', bytes: 3 },
    { path: 'edited', status: 'modified', kind: 'file', bytes: 4 },
    { path: 'link', status: 'added', kind: 'link', bytes: 4 },
  ]);
  expect(await snapshots.list(after.id)).toEqual([
    { path: 'bin/run', kind: 'file', bytes: 2, executable: true },
    { path: 'edited', kind: 'file', bytes: 4, executable: false },
    { path: 'kept', kind: 'file', bytes: 1, executable: false },
    { path: 'link', kind: 'link', bytes: 4, executable: false },
  ]);
  expect(await snapshots.take()).toEqual(after);
});

test('reads files as they were, by range, and never through a link', async () => {
  const { workspace, snapshots } = newWorkspace();
  const [data, outside] = [randomBytes(200_000), temporaryDirectory()];
  write(outside, { secret: 'no' });
  write(workspace, { 'folder/data*': data, 'folder/data2': 'other', empty: '' });
  fs.symlinkSync(outside, join(workspace, 'out'));
  const { id } = await snapshots.take();
  write(workspace, { 'folder/data*': 'later' });
  const read = async (path: string, range?: { start: number; end: number }) =>
    buffer((await snapshots.openFile(id, path))?.read(range) ?? expect.unreachable());

  expect(data.equals(await read('folder/data*'))).toBe(true);
  for (const [start, end] of [
    [0, 0],
    [65_000, 140_000],
    [199_999, 300_000],
  ] as const) {
    expect(data.subarray(start, end + 1).equals(await read('folder/data*', { start, end }))).toBe(true);
  }
  expect(await read('empty')).toHaveLength(0);
  expect(String(await read('out'))).toBe(outside);
  for (const path of [
    'out/secret',
    'folder',
    'folder/',
    '../x',
    '/empty',
    '',
    'a\0',
    'e*',
    'x'.repeat(200_000),
  ]) {
    expect(await snapshots.openFile(id, path)).toBeUndefined();
  }
  for (const unknown of ['--help', 'f'.repeat(40)]) {
    await expect(snapshots.list(unknown)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(text(snapshots.patch(id, unknown))).rejects.toMatchObject({ code: 'NOT_FOUND' });
  }
});

test.each([
  ['', false],
  [' with its mtime put back', true],
])('sees an edit of the same size straight after a snapshot%s', async (_, backdate) => {
  const { workspace, snapshots } = newWorkspace();
  const ids = new Set<string>();
  for (const content of '1234') {
    write(workspace, { file: content });
    if (backdate) fs.utimesSync(join(workspace, 'file'), 1e9, 1e9);
    ids.add((await snapshots.take()).id);
  }
  expect(ids.size).toBe(4);
});

test('leaves out ignored files and dependency folders, but not what the repository tracks', async () => {
  const { workspace, snapshots, paths } = newWorkspace();
  commit(workspace, { '.gitignore': '*.log\ndist/\n!node_modules\n', 'dist/tracked.js': '' });
  commit(join(workspace, 'nested'), { '.gitignore': 'out\n', code: '' });
  commit(join(workspace, 'nested/deeper'), { code: '' });
  for (const path of [
    'a.log',
    'dist/b.js',
    'node_modules/c',
    'd/.venv/e',
    'nested/out',
    'nested/__pycache__/f',
  ]) {
    write(workspace, { [path]: '' });
  }
  const expected = [
    '.gitignore',
    'dist/tracked.js',
    'nested/.gitignore',
    'nested/code',
    'nested/deeper/code',
  ];
  expect(await paths((await snapshots.take()).id)).toEqual(expected);

  fs.rmSync(join(workspace, 'dist'), { recursive: true });
  expect(await paths((await snapshots.take()).id)).not.toContain('dist/tracked.js');
  write(workspace, { 'dist/tracked.js': 'rebuilt', '.gitignore': '*\n' });
  expect(await paths((await snapshots.take()).id)).toEqual(expected);
});

test('leaves out its own store', async () => {
  const workspace = temporaryDirectory();
  const snapshots = openSnapshots({ directory: join(workspace, 'data[1]/store'), workspace });
  write(workspace, { file: '' });
  expect(await snapshots.list((await snapshots.take()).id)).toMatchObject([{ path: 'file' }]);
});

test('skips what it cannot hold, and takes the rest', async () => {
  const { workspace, snapshots, paths } = newWorkspace();
  write(workspace, { fine: '', pipe: '', large: '', '.GIT/config': '', 'git~1': '' });
  await snapshots.take();
  fs.truncateSync(join(workspace, 'large'), 100 * 1024 * 1024 + 1);
  fs.rmSync(join(workspace, 'pipe'));
  execFileSync('mkfifo', ['pipe', 'new-pipe'], { cwd: workspace });
  const { id, skipped } = await snapshots.take();
  expect(skipped).toEqual(['.GIT/config', 'git~1', 'large', 'pipe']);
  expect(await paths(id)).toEqual(['fine', 'large']);
});

test('skips what it may not read', async () => {
  const { workspace, directory, paths } = newWorkspace();
  write(workspace, { fine: '', file: '', 'folder/file': '' });
  for (const name of ['file', 'folder']) fs.chmodSync(join(workspace, name), 0);
  const script = `const { openSnapshots } = await import(process.argv[1]);
    console.log(JSON.stringify(await openSnapshots(JSON.parse(process.argv[2])).take()));`;
  const node = [
    process.execPath,
    '-e',
    script,
    join(import.meta.dirname, '../src/internal.ts'),
    JSON.stringify({ workspace, directory }),
  ];
  // Root may read everything unless it gives up the capabilities for that.
  const [program, ...args] =
    process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search', ...node] : node;
  const { id, skipped } = JSON.parse(execFileSync(program, args, { encoding: 'utf8' }));
  fs.chmodSync(join(workspace, 'folder'), 0o700);
  expect(skipped).toEqual(['file', 'folder']);
  expect(await paths(id)).toEqual(['fine']);
});

test('a workspace of mode 000 keeps its last snapshot', async () => {
  const { workspace, snapshots } = newWorkspace();
  write(workspace, { file: '' });
  const { id } = await snapshots.take();
  fs.chmodSync(workspace, 0);
  const closed = await snapshots.take().finally(() => fs.chmodSync(workspace, 0o700));
  expect(closed).toMatchObject({ id, skipped: ['.'] });
});

test('takes a name that is not UTF-8', async ({ skip }) => {
  skip(process.platform !== 'linux', 'the file system refuses such names');
  const { workspace, snapshots, paths } = newWorkspace();
  fs.writeFileSync(Buffer.from(`${workspace}/caf\xe9`, 'latin1'), 'menu');
  const [{ id }, restored] = [await snapshots.take(), temporaryDirectory()];
  expect(await snapshots.openFile(id, 'caf%E9')).toMatchObject({ bytes: 4 });
  expect(await paths(id)).toEqual(['caf%E9']);
  await snapshots.restore(id, restored);
  expect(readTree(restored)).toEqual(readTree(workspace));
});

test('succeeds while files appear, shrink and vanish', async () => {
  const { workspace, snapshots, paths } = newWorkspace();
  write(workspace, { steady: '' });
  const churn = `console.log(); for (let n = 0; ; n++) {
    fs.writeFileSync('file' + (n % 7), Buffer.alloc(50_000, n));
    fs.rmSync('file' + ((n + 3) % 7), { force: true });
  }`;
  const writer = spawn(process.execPath, ['-e', churn], { cwd: workspace });
  onTestFinished(() => void writer.kill());
  await once(writer.stdout, 'data');
  for (let round = 0; round < 10; round++)
    expect(await paths((await snapshots.take()).id)).toContain('steady');
  writer.kill();
  await once(writer, 'exit');
  expect(await paths((await snapshots.take()).id)).toEqual(fs.readdirSync(workspace).sort());
});

test('works after a crash left a lock and a damaged index, with calls that overlap', async () => {
  const { workspace, directory, snapshots } = newWorkspace();
  write(workspace, { old: '1' });
  const before = await snapshots.take();
  write(directory, { 'index.lock': '', index: 'DIRC cut short' });
  write(workspace, { new: '2' });
  const reopened = openSnapshots({ directory, workspace });
  const [first, ...others] = await Promise.all([reopened.take(), reopened.take(), snapshots.take()]);
  expect(others).toEqual([first, first]);
  expect(await reopened.changes(before.id, first.id)).toMatchObject([{ path: 'new', status: 'added' }]);
});

test('restores over what is in the way, without writing through a link', async () => {
  const { workspace, snapshots } = newWorkspace();
  const [destination, outside] = [temporaryDirectory(), temporaryDirectory()];
  write(workspace, { 'folder/file': '1', file: '2' });
  write(destination, { 'file/old': '', other: '3' });
  fs.symlinkSync(outside, join(destination, 'folder'));
  await snapshots.restore((await snapshots.take()).id, destination);
  expect(readTree(destination)).toEqual(readTree(workspace).set('other', 'file 3'));
  expect(fs.readdirSync(outside)).toEqual([]);
});

test("runs nothing from the workspace or the user's config, and leaves .git as it was", async () => {
  const { workspace, snapshots } = newWorkspace();
  const repositories = [workspace, join(workspace, 'nested')];
  for (const root of repositories) commit(root, { '.gitattributes': PLANTED_ATTRIBUTES, file: 'one\n' });
  const planted = repositories.map(plantPrograms);
  vi.stubEnv('GIT_CONFIG_GLOBAL', planted[0]?.config);
  vi.stubEnv('GIT_CONFIG_SYSTEM', planted[0]?.config);
  const state = () => repositories.map((root) => readTree(join(root, '.git')));
  const original = state();

  const before = await snapshots.take();
  for (const root of repositories) write(root, { file: 'two\n' });
  const { id } = await snapshots.take();
  expect(await text(snapshots.patch(before.id, id))).toContain('-one\n+two\n');
  await snapshots.restore(id, temporaryDirectory());
  expect(planted.flatMap(({ ran }) => ran())).toEqual([]);
  expect(state()).toEqual(original);

  git(workspace, ['add', 'file']);
  expect(planted[0]?.ran()).toEqual(expect.arrayContaining(['core.fsmonitor', 'filter.planted.clean']));
});

test('says so when git is missing, or the workspace has become a link', async () => {
  const { workspace, directory, snapshots } = newWorkspace();
  fs.symlinkSync(temporaryDirectory(), join(workspace, 'link'));
  const linked = openSnapshots({ directory, workspace: join(workspace, 'link') });
  await expect(linked.take()).rejects.toMatchObject({ code: 'INVALID_STATE' });
  vi.stubEnv('PATH', temporaryDirectory());
  await expect(snapshots.take()).rejects.toMatchObject({
    name: 'ProtocolError',
    message: expect.stringContaining('Install git'),
  });
});

test('a git that waits for ever is stopped, and a snapshot ends when it is told to', async ({ skip }) => {
  skip(process.platform !== 'linux', 'only Linux tells whether a process is waiting');
  const { workspace, directory, snapshots } = newWorkspace();
  write(workspace, { file: '' });
  await snapshots.take();
  execFileSync('mkfifo', ['.gitignore'], { cwd: workspace });
  const options = { ...inWorkspace({ directory, workspace }), stallMs: 50 };
  await expect(runGit(['ls-files', '--others', '--exclude-standard'], options)).rejects.toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining('FIFO'),
  });
  await expect(snapshots.take(AbortSignal.abort(new Error('Enough.')))).rejects.toThrow('Enough.');
});
