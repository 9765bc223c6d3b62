import { mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { runGit } from '../src/git/run.ts';
import { cloneRepository, openSnapshots } from '../src/internal.ts';
import { inWorkspace } from '../src/snapshots/site.ts';
import { commit, copyRepository, git, readTree, write } from './file-trees.ts';
import { openConfined, skipWithoutSandbox } from './sandbox-support.ts';
import { temporaryDirectory } from './support.ts';

await skipWithoutSandbox();

test.each(['its parent', '/'])(
  'with %s as the root, a clone cannot read the data directory',
  async (kind) => {
    const root = temporaryDirectory();
    const { host, dataDir } = await openConfined({}, { dataDir: join(root, 'data') });
    commit(join(dataDir, 'private'), { file: 'secret' });
    commit(join(root, 'open'), { file: 'open' });
    const within = { sandbox: host.gitSandbox, roots: [kind === '/' ? '/' : root] };
    const cloneOf = async (common) => {
      write(root, { 'a/.git/HEAD': 'ref: refs/heads/main\n', 'a/.git/commondir': `${common}/.git\n` });
      const clone = temporaryDirectory();
      await cloneRepository({ url: join(root, 'a'), ref: 'main', within }, clone);
      return readTree(clone).get('file');
    };
    expect(await cloneOf(join(root, 'open'))).toBe('file open');
    for (const way of ['', `/proc/${process.pid}/root`])
      await expect(cloneOf(`${way}${dataDir}/private`)).rejects.toMatchObject({ code: 'VALIDATION_ERROR' });
  },
);

test('a snapshot holds the workspace, and its git can open nothing else', async () => {
  const [workspace, outside, links] = [temporaryDirectory(), temporaryDirectory(), temporaryDirectory()];
  const { host, dataDir } = await openConfined({ hidden: [join(workspace, 'config')] });
  symlinkSync(dataDir, join(links, 'data'));
  const place = { directory: join(links, 'data/snapshots'), workspace, sandbox: host.gitSandbox };
  commit(workspace, { '.gitignore': 'tracked', tracked: 'text' });
  write(outside, { key: 'secret' });
  symlinkSync(outside, join(workspace, 'out'));
  git(workspace, ['update-index', '--add', '--cacheinfo', `100644,${'1'.repeat(40)},out/key`]);
  write(workspace, { '.gitignore': 'tracked\nkey' });
  const snapshots = openSnapshots(place);
  const { id, skipped } = await snapshots.take();
  expect(skipped).toEqual([]);
  expect((await snapshots.list(id)).map(({ path }) => path)).toEqual(['.gitignore', 'out', 'tracked']);
  expect(await text((await snapshots.openFile(id, 'tracked')).read())).toBe('text');
  // This opens the path as `update-index` does when a folder becomes a link after its check.
  await expect(runGit(['hash-object', 'out/key'], inWorkspace(place))).rejects.toThrow('No such file');

  write(workspace, { config: 'secret' });
  expect((await snapshots.take()).id).toBe(id);
});

test('a snapshot, a clone and a fork refuse a directory whose parent has become a link', async () => {
  const [root, destination] = [temporaryDirectory(), temporaryDirectory()];
  const { host, dataDir } = await openConfined();
  const [workspace, sandbox] = [join(root, 'tenant/project'), host.gitSandbox];
  commit(join(root, 'other/project'), { file: 'secret' });
  mkdirSync(workspace, { recursive: true });
  const snapshots = openSnapshots({ directory: join(dataDir, 'snapshots'), workspace, sandbox });
  renameSync(join(root, 'tenant'), join(root, 'moved'));
  symlinkSync('other', join(root, 'tenant'));
  const within = { sandbox, roots: [] };
  await expect(snapshots.take()).rejects.toThrow('now leads elsewhere');
  await expect(cloneRepository({ url: workspace, within }, destination)).rejects.toThrow(
    'now leads elsewhere',
  );
  await expect(copyRepository(workspace, destination)).rejects.toThrow('now leads elsewhere');
  expect(readdirSync(destination)).toEqual([]);
});
