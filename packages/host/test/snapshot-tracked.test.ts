import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findRepository, openSnapshots } from '../src/internal.ts';
import { commit, git, write } from './file-trees.ts';
import { temporaryDirectory } from './support.ts';

const FILES = { '.gitignore': 'dist\n', 'dist/a': '', 'node_modules/b/c': '', 'src/site-packages/d': '' };
const TRACKED = Object.keys(FILES);

/** Each makes a repository in `top`, and gives the workspace and the folder in it that holds the files. */
const LAYOUTS: Record<string, (top: string) => [workspace: string, prefix: string]> = {
  'a split index'(top) {
    commit(top, FILES);
    git(top, ['update-index', '--split-index']);
    return [top, ''];
  },
  'a SHA-256 repository'(top) {
    git(top, ['init', '--quiet', '--object-format=sha256']);
    write(top, FILES);
    git(top, ['add', '--force', '.']);
    return [top, ''];
  },
  'a nested repository'(top) {
    commit(join(top, 'inner'), FILES);
    return [top, 'inner/'];
  },
  'a submodule in an ignored folder'(top) {
    commit(join(top, 'node_modules/inner'), FILES);
    git(top, ['init', '--quiet']);
    git(top, ['submodule', 'add', '--force', './node_modules/inner', 'node_modules/inner']);
    git(top, ['submodule', 'absorbgitdirs']);
    return [top, 'node_modules/inner/'];
  },
  'a linked work tree'(top) {
    commit(join(top, 'main'), FILES);
    git(join(top, 'main'), ['worktree', 'add', '../linked']);
    return [join(top, 'linked'), ''];
  },
  'a subfolder of a repository'(top) {
    commit(top, Object.fromEntries(Object.entries(FILES).map(([path, text]) => [`app/${path}`, text])));
    return [join(top, 'app'), ''];
  },
};

test.each(Object.entries(LAYOUTS))(
  'holds what is tracked in %s, and no other ignored file',
  async (_, make) => {
    const [workspace, prefix] = make(temporaryDirectory());
    write(join(workspace, prefix), { 'dist/built': '', 'node_modules/b/installed': '' });
    const repository = () => findRepository(workspace);
    const snapshots = openSnapshots({ directory: temporaryDirectory(), workspace, repository });
    const paths = (await snapshots.list((await snapshots.take()).id)).map(({ path }) => path);
    expect(paths.filter((path) => path !== '.gitmodules')).toEqual(TRACKED.map((path) => prefix + path));
  },
);

test("does not read the index of another's repository that a .git names", async () => {
  const [workspace, other] = [temporaryDirectory(), temporaryDirectory()];
  commit(other, FILES);
  write(workspace, { ...FILES, '.git': `gitdir: ${other}/.git\n` });
  const snapshots = openSnapshots({ directory: temporaryDirectory(), workspace });
  expect(await snapshots.list((await snapshots.take()).id)).toMatchObject([{ path: '.gitignore' }]);
});
