import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, git, write } from './file-trees.ts';
import { openConfined, skipWithoutSandbox } from './sandbox-support.ts';
import { scope, temporaryDirectory } from './support.ts';

await skipWithoutSandbox();

const COMMIT = `echo x >> new; git add . && git commit -qm Add 2>&1; git log -1 --format='%an <%ae> %cn'`;

function newUser(files = {}) {
  const home = temporaryDirectory();
  const repository = join(home, 'work/app');
  write(home, { '.gitconfig': '[user]\nname = Ada\nemail = ada@home.test\n', ...files });
  commit(repository, { 'TOP.md': 'top', 'sub/file': 'text' });
  const runIn = (workspace, env = {}, options = {}) =>
    openConfined(
      { network: 'open' },
      { workspace, asUser: true, env: { PATH: '/usr/bin:/bin', HOME: home, ...env }, ...options },
    );
  return { home, repository, runIn };
}

test('on a server the agent commits as the configured author, and its own global settings last', async () => {
  const plain = await openConfined();
  expect(await plain.run(`git init -q; ${COMMIT}`)).toBe(
    'Harness Runtime <harness@localhost> Harness Runtime\n',
  );
  const { host, run } = await openConfined({}, { git: { name: 'Zoë "Z" \\ #1', email: 'z@example.com' } });
  expect(await run(`git init -q; ${COMMIT}`)).toBe('Zoë "Z" \\ #1 <z@example.com> Zoë "Z" \\ #1\n');
  await run('git config --global user.name Own');
  await host.enter(scope);
  expect(await run(COMMIT)).toBe('Own <z@example.com> Own\n');
});

test("the user's author is the one that git finds in that directory", async () => {
  const { home, repository, runIn } = newUser({ 'work.inc': '[user]\nemail = ada@work.test\n' });
  const author = async (env?) => (await runIn(repository, env, { git: { name: 'Config' } })).run(COMMIT);
  git(home, ['config', '--file', '.gitconfig', 'includeIf.gitdir:~/work/.path', 'work.inc']);
  expect(await author()).toBe('Ada <ada@work.test> Ada\n');
  git(repository, ['config', 'user.name', 'Local']);
  expect(await author()).toBe('Local <ada@work.test> Local\n');
  expect(await author({ GIT_AUTHOR_NAME: 'Env' })).toBe('Env <ada@work.test> Local\n');
  git(repository, ['config', '--unset', 'user.name']);
  expect(await author({ GIT_CONFIG_GLOBAL: '/dev/null', EMAIL: 'e@env.test' })).toBe(
    'Config <e@env.test> Config\n',
  );
});

test("the user's ignore file and default branch hold, signing is off with a notice, and no credential shows", async () => {
  const { repository, runIn } = newUser({
    '.config/git/ignore': '*.swp\n',
    '.gitconfig': `[user]\nname = Ada\nemail = a@b.test\n[init]\ndefaultBranch = trunk\n[safe]\ndirectory = /srv/x
[url "https://SECRET@example.com/"]\ninsteadOf = https://example.com/\n[http]\nextraHeader = SECRET\n[github]\ntoken = SECRET\n`,
  });
  git(repository, ['config', 'commit.gpgsign', 'true']);
  const { run, session } = await runIn(repository);
  await run(`touch a.swp; ${COMMIT}`);
  expect(git(repository, ['show', '--name-only', '--format=%an'])).toBe('Ada\n\nnew');
  expect(await run('cd; git init -q x; git -C x branch --show-current; git config safe.directory')).toBe(
    'trunk\n/srv/x\n',
  );
  expect(await run('git config --list; env; grep -r "" ~')).not.toContain('SECRET');
  expect(session.notices).toEqual([{ code: 'SANDBOX_HIDDEN', message: expect.stringContaining('unsigned') }]);
});

test('a broken git config is an error that names it', async () => {
  const { repository, runIn } = newUser({ '.gitconfig': '[user\n' });
  await expect(runIn(repository)).rejects.toThrow(/bad config line 1 in file .*\.gitconfig/);
});

test('a .git file that leads nowhere keeps no task from starting', async () => {
  const { home, runIn } = newUser({ 'copy/.git': 'gitdir: /absent/.git/worktrees/copy\n' });
  const { run } = await runIn(join(home, 'copy'));
  expect(await run('git -C / config user.name')).toBe('Ada\n');
});

test('in a subfolder git works on the whole repository, and the host reads only inside it', async () => {
  const { home, repository, runIn } = newUser({ 'work/beside': 'SECRET' });
  const { run, session } = await runIn(join(repository, 'sub'));
  expect(await run('git status --short; git rev-parse --show-toplevel; cat ../../beside')).toBe(
    `${repository}\n`,
  );
  await run(COMMIT);
  expect(git(repository, ['show', '--name-only', '--format='])).toBe('sub/new');
  expect([session.repositoryRoot, session.notices]).toEqual([repository, []]);
  expect(await session.readFile('../TOP.md', 100)).toEqual({ text: 'top', size: 3 });
  expect(await session.readFile(join(home, 'work/beside'), 100)).toBeUndefined();
  expect((await runIn(repository)).session.repositoryRoot).toBeUndefined();
});

test('a linked work tree commits, and neither sees nor prunes the others', async () => {
  const { home, repository, runIn } = newUser();
  for (const name of ['one', 'two']) git(repository, ['worktree', 'add', '-q', join(home, name)]);
  const { run } = await runIn(join(home, 'one/sub'));
  expect(await run(`${COMMIT}; git worktree prune; cat ${repository}/TOP.md`)).toBe(
    'Ada <ada@home.test> Ada\n',
  );
  expect(git(repository, ['log', '-1', '--format=%s', 'one'])).toBe('Add');
  await (await runIn(repository)).run('git worktree prune');
  for (const name of ['one', 'two']) expect(git(join(home, name), ['branch', '--show-current'])).toBe(name);
});

test('a submodule commits, from inside it and from its parent', async () => {
  const { home, repository, runIn } = newUser();
  commit(join(home, 'library'), { file: 'text' });
  git(repository, [
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    '-q',
    join(home, 'library'),
    'module',
  ]);
  expect(await (await runIn(join(repository, 'module'))).run(COMMIT)).toBe('Ada <ada@home.test> Ada\n');
  await (await runIn(join(repository, 'sub'))).run(`cd ../module; ${COMMIT}`);
  expect(git(join(repository, 'module'), ['rev-list', '--count', 'HEAD'])).toBe('3');
});

test('a .git that names a stranger, or one that holds the whole home, opens nothing', async () => {
  const { home, repository, runIn } = newUser({ key: 'SECRET' });
  write(home, { 'other/.git': `gitdir: ${repository}/.git\n` });
  git(home, ['init', '-q']);
  mkdirSync(join(home, 'notes'));
  for (const folder of ['other', 'notes']) {
    const { run, session } = await runIn(join(home, folder));
    expect(await run(`cat ${home}/key ${repository}/.git/HEAD; touch ${repository}/.git/made`)).toBe('');
    expect(session.notices[0].message).toContain('the git repository around this directory');
  }
  expect(existsSync(join(repository, '.git/made'))).toBe(false);
});
