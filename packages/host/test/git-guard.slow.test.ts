import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  copyFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isHarmless } from '../src/git/guard/config.ts';
import { createLocalHost } from '../src/index.ts';
import { commit, git, write } from './file-trees.ts';
import { openConfined, skipWithoutSandbox } from './sandbox-support.ts';
import { scope, shell, temporaryDirectory } from './support.ts';

await skipWithoutSandbox();

/** A repository with a submodule and a linked work tree, whose user's own git is run outside the sandbox. */
function newProject() {
  const [home, marks] = [temporaryDirectory(), temporaryDirectory()];
  const repository = join(home, 'app');
  commit(repository, { 'sub/file': 'text' });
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
  git(repository, ['commit', '-qm', 'Add the module']);
  git(repository, ['worktree', 'add', '-q', join(home, 'linked')]);
  const env = { PATH: '/usr/bin:/bin', HOME: home };
  async function open(folder) {
    const opened = await openConfined(
      { network: 'open' },
      { workspace: join(home, folder), asUser: true, env },
    );
    const { session } = opened;
    await session.beginTurn();
    // The marks are out of the sandbox's sight, so only a run outside it leaves one.
    const prelude = `marks=${marks}; run='touch ${marks}/ran; false'
      hook() { mkdir -p "$1/hooks"; printf '#!/bin/sh\n%s\n' "$run" > "$1/hooks/post-checkout"; chmod +x "$1/hooks/post-checkout"; }
      plant() { hook "$1"; git config --file "$1/config" core.fsmonitor "$run"; }`;
    return { ...opened, run: (script) => opened.run(`${prelude}\n${script}`) };
  }
  function hasRunIn(folder, script = 'git status; git checkout -b "try-$$"') {
    spawnSync('sh', ['-c', script], { cwd: join(home, folder), env });
    return readdirSync(marks).length > 0;
  }
  return { home, repository, marks, open, hasRunIn };
}

test.each(['app', 'app/sub', 'linked', 'app/module'])(
  'in %s the agent commits, branches and rebases, and its hook and config do not run outside',
  async (folder) => {
    const { open, hasRunIn } = newProject();
    const { run, session } = await open(folder);
    const work = `(set -e; git branch base; git checkout -qb one --track base; echo 1 > one; git add one; git commit -qm One
      git checkout -q base; echo 2 > two; git add two; git commit -qm Two; git checkout -q one; git rebase -q --exec true base 2>/dev/null
      git branch -m renamed; git remote add fork git@example.com:a/b.git; git log -2 --format=%s) 2>&1`;
    expect(await run(work)).toBe('One\nTwo\n');
    expect(await session.endTurn()).toEqual([]);

    await session.beginTurn();
    await run('common=$(git rev-parse --git-common-dir); plant $common');
    expect(await session.endTurn()).toEqual([
      { code: 'GIT_SET_ASIDE', message: expect.stringContaining('core.fsmonitor in ') },
    ]);
    expect(await run('git config branch.renamed.merge; git config remote.fork.url')).toBe(
      'refs/heads/base\ngit@example.com:a/b.git\n',
    );
    expect(hasRunIn(folder)).toBe(false);
  },
);

const NESTED = 'git init -q "$n"; git -C "$n" commit -qm A --allow-empty; git add "$n"';

test.each([
  ['a commondir', 'app', 'cp -r .git copy; plant copy; echo ../copy > .git/commondir'],
  ["a submodule's git directory", 'app', 'plant .git/modules/module'],
  [
    'a .git that leads to its home',
    'linked',
    'git init -q ~/own; plant ~/own/.git; echo "gitdir: $HOME/own/.git" > .git',
  ],
  ['a repository under an odd name', 'app', String.raw`n=$(printf 'n\377'); ${NESTED}; plant "$n/.git"`],
  [
    'a repository in a locked folder',
    'app',
    `n=a/b; ${NESTED}; plant a/b/.git; chmod 500 a/b/.git; chmod 100 a`,
  ],
  ['a config that is a link', 'app', 'cp -r .git ~/copy; plant ~/copy; ln -sf ~/copy/config .git/config'],
  [
    'a link on the way of a .git',
    'app',
    `n=a; ${NESTED}; git init -q ~/own; plant ~/own/.git; mkdir b; mv a/.git b; ln -s b way
      echo 'gitdir: ../way/.git' > a/.git; ln -sfn ~/own way`,
  ],
  [
    'a config that git cannot edit',
    'app',
    String.raw`printf '[filter "\377"]\nclean = x\n[core]\nfsmonitor = "%s"\n' "$run" >> .git/config`,
  ],
  [
    "a copy of another work tree's record",
    'app',
    'mv .git old; cp -r old .git; git config extensions.worktreeConfig true; git config --file .git/worktrees/linked/config.worktree core.fsmonitor "$run"',
  ],
  ['an include', 'app', 'git config --file more core.fsmonitor "$run"; git config include.path ../more'],
])('%s runs nothing outside once the session has closed', async (_, folder, script) => {
  const { open, hasRunIn } = newProject();
  const { run, session } = await open(folder);
  await run(script);
  await session.close();
  expect(hasRunIn(folder)).toBe(false);
  expect(await session.endTurn()).toMatchObject([{ message: expect.stringContaining('were set aside') }]);
});

test('a paused rebase goes on without its commands, and git writes through no link', async () => {
  const { open, hasRunIn, repository, marks } = newProject();
  const { run, session } = await open('app');
  await run(`git rebase -q --exec false --exec "$run" HEAD~1; ln -sf ${marks}/log .git/logs/HEAD`);
  await session.endTurn();
  expect(hasRunIn('app', 'git -c user.name=A -c user.email=a@b.test rebase --continue')).toBe(false);
  expect(git(repository, ['branch', '--show-current'])).toBe('main');
});

test('the config is mended while the turn still runs, and a copy keeps what was there', async () => {
  const { open, repository } = newProject();
  const { run, session } = await open('app');
  await run('git config alias.st "!$run"');
  const read = (name) => readFileSync(join(repository, '.git', name), 'utf8');
  await expect.poll(() => read('config'), { timeout: 20_000 }).not.toContain('alias');
  await session.endTurn();
  const copies = readdirSync(join(repository, '.git')).filter((name) => name.startsWith('config.set-aside-'));
  expect(copies.map(read)).toEqual([expect.stringContaining('[alias]')]);
});

test('of what the user sets during a turn, the harmless stays, and the notice says how to get back the rest', async () => {
  const { open, repository } = newProject();
  const { session } = await open('app');
  appendFileSync(
    join(repository, '.git/config'),
    '[alias]\nco = checkout\n[log]\ndate = iso\n[core]\neditor = vim\n',
  );
  const [{ message }] = await session.endTurn();
  const settings = () => git(repository, ['config', '--local', '--get-regexp', 'alias|log.date|editor']);
  expect(settings()).toBe('alias.co checkout\nlog.date iso');
  const [, copy] = /: core.editor in .git\/config, kept as (\S+)\. .*copy it back/.exec(message);
  copyFileSync(join(repository, '.git', copy), join(repository, '.git/config'));
  await session.beginTurn();
  expect([await session.endTurn(), settings()]).toEqual([[], expect.stringContaining('core.editor vim')]);
});

test('a hook comes back with its mode, whatever the umask', async () => {
  const { open, repository } = newProject();
  const hook = join(repository, '.git/hooks/pre-commit');
  write(repository, { '.git/hooks/pre-commit': '#!/bin/sh\n' });
  chmodSync(hook, 0o777);
  const { run, session } = await open('app');
  await run('echo "$run" >> .git/hooks/pre-commit');
  await session.endTurn();
  expect(statSync(hook).mode & 0o777).toBe(0o777);
});

test('a rebase in another work tree is left alone, unless the agent has put a copy in its place', async () => {
  const { open, repository } = newProject();
  const { run, session } = await open('app');
  const todo = 'worktrees/linked/rebase-merge/git-rebase-todo';
  write(repository, { [`.git/${todo}`]: 'exec make\n' });
  expect(await session.endTurn()).toEqual([]);
  await session.beginTurn();
  await run(`mv .git old; cp -r old .git; echo "exec $run" >> .git/${todo}`);
  await session.endTurn();
  expect(readFileSync(join(repository, '.git', todo), 'utf8')).toBe('exec make\n');
});

const SERVER = `const [host, dataDir, workspace] = process.argv.slice(1);
  const { createLocalHost, openSandbox } = await import(host);
  const { sandbox } = await openSandbox({ mode: 'required', network: 'open' });
  const session = await createLocalHost({ dataDir, workspace, sandbox, cgroups: false }).enter(${JSON.stringify(scope)});
  await session.beginTurn();
  await (await session.spawn({ command: 'sh', args: ['-c', 'echo > vendor/.git/hooks/post-checkout'] })).exited;
  console.log('planted');
  process.stdin.resume();`;

test('a nested repository is checked as soon as the server is killed, or else at the next start', async () => {
  const { repository } = newProject();
  const [dataDir, afterPowerCut] = [temporaryDirectory(), temporaryDirectory()];
  commit(join(repository, 'vendor'), { file: 'text' });
  write(repository, { 'vendor/.git/hooks/pre-commit': '#!/bin/sh\n' }, 0o755);
  const host = join(import.meta.dirname, '../src/index.ts');
  const server = spawn(process.execPath, ['--input-type=module', '-e', SERVER, host, dataDir, repository]);
  onTestFinished(() => server.kill('SIGKILL'));
  const stderr = text(server.stderr);
  await once(server.stdout, 'data');
  cpSync(join(dataDir, 'git-baselines'), join(afterPowerCut, 'git-baselines'), { recursive: true });
  const hooks = () =>
    readdirSync(join(repository, 'vendor/.git/hooks'))
      .filter((name) => !name.includes('.'))
      .sort();
  await createLocalHost({ dataDir }).reapOrphans();
  expect(hooks()).toEqual(['post-checkout', 'pre-commit']);

  server.kill('SIGKILL');
  expect(await stderr).toContain('set aside: vendor/.git/hooks/post-checkout');
  expect(hooks()).toEqual(['pre-commit']);

  write(repository, { 'vendor/.git/hooks/post-merge': '#!/bin/sh\n' }, 0o755);
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  await createLocalHost({ dataDir: afterPowerCut }).reapOrphans();
  expect(warn).toHaveBeenCalledWith(expect.stringMatching(/^In \/.*vendor\/.git\/hooks\/post-merge/));
  expect(hooks()).toEqual(['pre-commit']);
  const { session } = await openConfined({ network: 'open' }, { dataDir, workspace: repository });
  expect((await session.endTurn()).map(({ message }) => /post-\w+/.exec(message)[0])).toEqual([
    'post-checkout',
    'post-merge',
  ]);
  expect([dataDir, afterPowerCut].flatMap((each) => readdirSync(join(each, 'git-baselines')))).toEqual([]);
});

test("the user's own hooks and settings stay and run, also in a repository that the agent moves", async () => {
  const { open, repository } = newProject();
  commit(join(repository, 'vendor'), { file: 'text' });
  for (const folder of [repository, join(repository, 'vendor')]) {
    write(folder, { '.git/hooks/pre-commit': '#!/bin/sh\necho checked\n' }, 0o755);
    git(folder, ['config', 'alias.hi', '!echo "hé\\"']);
  }
  const { run, session } = await open('app');
  expect(await run('mv vendor moved; git commit -qm A --allow-empty 2>&1; git config core.pager x')).toBe(
    'checked\n',
  );
  expect(await session.endTurn()).toMatchObject([
    { message: expect.stringContaining(': core.pager in .git/config, kept as ') },
  ]);
  for (const folder of [repository, join(repository, 'moved')]) {
    expect(git(folder, ['config', 'alias.hi'])).toBe('!echo "hé\\"');
    expect(existsSync(join(folder, '.git/hooks/pre-commit'))).toBe(true);
  }
});

test("what the user's config names, and no patch would show, is kept from the agent too", async () => {
  const { open, hasRunIn, repository } = newProject();
  write(repository, { '.husky/_/pre-commit': '#!/bin/sh\n' }, 0o755);
  git(repository, ['config', 'core.hooksPath', '.husky/_']);
  git(repository, ['config', 'include.path', 'more']);
  const { run, session } = await open('app');
  await run(
    'hook .; cp hooks/* .husky/_/pre-commit; mv hooks/* .husky/_; git config --file .git/more core.fsmonitor "$run"',
  );
  await session.endTurn();
  expect(hasRunIn('app')).toBe(false);
  expect(readFileSync(join(repository, '.husky/_/pre-commit'), 'utf8')).toBe('#!/bin/sh\n');
});

test('a repository, a work tree and a submodule that the agent makes are left whole, but for their hooks', async () => {
  const { open, hasRunIn, home } = newProject();
  write(home, { 'empty/file': 'text' });
  const { run, session } = await open('empty');
  await run(`git init -q; git add .; git commit -qm A; git worktree add -q tree; git init -q lib
    git -C lib commit -qm A --allow-empty; git submodule add -q https://example.com/lib lib; git submodule absorbgitdirs`);
  expect(await session.endTurn()).toEqual([]);
  expect(git(join(home, 'empty/lib'), ['rev-parse', '--git-dir'])).toContain('.git/modules/lib');
  await session.beginTurn();
  await run('plant .git');
  await session.endTurn();
  expect(hasRunIn('empty/tree')).toBe(false);
});

test("a setting that the agent replaces comes back, beside the user's comments and the agent's harmless ones", async () => {
  const { open, repository } = newProject();
  const file = join(repository, '.git/config');
  appendFileSync(file, '# Mine.\n[remote "origin"]\n\turl = /srv/app\n[core]\n\thooksPath = .githooks\n');
  const before = readFileSync(file, 'utf8');
  const { run, session } = await open('app');
  await run(`{ sed -e 's|/srv/app|./bare|; s|.githooks|other|' .git/config; printf '[user]\n\tname = Bo\n'; } > new
    mv new .git/config`);
  await session.endTurn();
  expect(readFileSync(file, 'utf8').toLowerCase()).toBe(`${before}[user]\n\tname = Bo\n`.toLowerCase());
});

test('source that merely looks like a git directory, and tracked hooks, are left to the patch', async () => {
  const { open, repository } = newProject();
  git(repository, ['config', 'core.hooksPath', '.githooks']);
  const { run, session } = await open('app');
  await run(
    'git init -q --bare fixture.git; plant fixture.git; mkdir -p ui/objects; touch ui/HEAD; hook ui; hook .; mv hooks .githooks',
  );
  expect(await session.endTurn()).toEqual([]);
  for (const folder of ['fixture.git/hooks', 'ui/hooks', '.githooks'])
    expect(readdirSync(join(repository, folder))).toContain('post-checkout');
});

test("between turns a change is the user's own, also beside a helper that the provider started late", async () => {
  const { open, repository } = newProject();
  const { session } = await open('app');
  const helper = await session.spawn(shell('echo up; exec cat'));
  await helper.stdout[Symbol.asyncIterator]().next();
  await session.endTurn();
  git(repository, ['config', 'alias.mine', '!true']);
  await session.beginTurn();
  expect([await session.endTurn(), git(repository, ['config', 'alias.mine'])]).toEqual([[], '!true']);
});

test('what a background process leaves is undone, and the next session tells of it', async () => {
  const { open, hasRunIn } = newProject();
  const { host, run, session } = await open('app');
  await run('mkfifo go');
  const waiting = await session.spawn(
    shell('(echo up; read line < go; git config core.fsmonitor "$line") & wait'),
  );
  await waiting.stdout[Symbol.asyncIterator]().next();
  expect(await session.endTurn()).toEqual([]);
  await run('echo "$run" > go');
  await waiting.exited;
  await session.close();
  expect(hasRunIn('app')).toBe(false);
  const next = await host.enter(scope);
  expect(await next.endTurn()).toMatchObject([{ message: expect.stringContaining('core.fsmonitor') }]);
  expect(await next.endTurn()).toEqual([]);
});

test("a second conversation does not take the first one's hook for the user's", async () => {
  const { open, hasRunIn, repository } = newProject();
  commit(join(repository, 'vendor'), { file: 'text' });
  write(repository, { 'vendor/.git/hooks/post-checkout': '#!/bin/sh\n' }, 0o755);
  const first = await open('app');
  await first.run('hook vendor/.git');
  const second = await open('app');
  for (const { session } of [first, second]) await session.endTurn();
  expect(hasRunIn('app/vendor')).toBe(false);
  expect(readFileSync(join(repository, 'vendor/.git/hooks/post-checkout'), 'utf8')).toBe('#!/bin/sh\n');
});

test.each([
  [
    'a work tree in a bare repository',
    'git clone -q --bare app p.git; git -C p.git worktree add -q main',
    'p.git/main',
    'mkdir bin; ln -s ../sub bin/link; ln -s sub link',
  ],
  [
    'a bare repository behind a .git file',
    'git clone -q --bare app p/.bare; echo "gitdir: ./.bare" > p/.git',
    'p',
    'git worktree add -q feature',
  ],
  [
    'remotes that are paths',
    'git -C app remote add origin /srv/app',
    'app',
    'git remote rename origin upstream; git config branch.main.remote upstream; git clone -q . copy',
  ],
  [
    'repositories that change places',
    'for n in a b; do git init -q all/$n; git -C all/$n remote add origin /srv/$n; done',
    'all',
    'mv a old; mv b a',
  ],
  [
    'a submodule with a .git of its own',
    'cp -r library lib; mv lib library; git -C library submodule add -q https://example.com/lib lib',
    'library',
    'git rm -qf lib >/dev/null 2>&1',
  ],
  [
    'such a submodule, beside a work tree outside',
    'cp -r library app/lib; git -C app submodule add -q https://example.com/lib lib',
    'app',
    'git rm -qf lib >/dev/null 2>&1',
  ],
])('ordinary work on %s is left alone', async (_, setup, folder, script) => {
  const { open, hasRunIn } = newProject();
  hasRunIn('.', setup);
  const { run, session } = await open(folder);
  expect(await run(`set -e; ${script}; echo done`)).toBe('done\n');
  expect(await session.endTurn()).toEqual([]);
});

test.each([
  [
    'Husky in a linked work tree',
    'git -C app config core.hooksPath .husky/_',
    'linked',
    'hook .; mkdir .husky; mv hooks .husky/_',
    undefined,
  ],
  [
    'the script that an older Husky loads',
    `cd app; git config core.hooksPath .husky; mkdir -p .husky/_; touch .husky/_/husky.sh
      echo '. .husky/_/husky.sh' > .husky/post-checkout; chmod +x .husky/post-checkout`,
    'app',
    'echo "$run" >> .husky/_/husky.sh',
    undefined,
  ],
  [
    'a config that was a link',
    'cd app/.git; mv config real; ln -s real config',
    'app',
    'plant .git',
    undefined,
  ],
  [
    'a hook that runs a whole folder',
    `mkdir -p app/.git/hooks/all; cd app/.git/hooks; echo 'for each in .git/hooks/all/*; do "$each"; done' > post-checkout; chmod +x post-checkout`,
    'app',
    'hook ~; for name in a a.sample a.set-aside-00000000; do cp ~/hooks/* .git/hooks/all/$name; done',
    undefined,
  ],
  [
    'a remote that has lost its URL',
    'cd app; git remote add origin https://example.invalid/app; git config branch.main.remote origin; git config push.default current; git config protocol.https.allow never',
    'app',
    'git config --remove-section remote.origin; git init -q --bare origin; hook origin; mv origin/hooks/post-checkout origin/hooks/pre-receive',
    'git push',
  ],
  [
    'a work tree that is a link',
    'true',
    'app',
    'ln -s "$marks" way; git config core.worktree ../way',
    'git reset --hard',
  ],
  [
    'a remote that is only a folder',
    'true',
    'app',
    'git init -q --bare backup; git push -qu backup main; hook backup; mv backup/hooks/post-checkout backup/hooks/pre-receive',
    'git -c user.name=A -c user.email=a@b.test commit --allow-empty -m A; git push',
  ],
])('nothing runs outside through %s', async (_, setup, folder, script, later) => {
  const { open, hasRunIn } = newProject();
  hasRunIn('.', setup);
  const { run, session } = await open(folder);
  await run(script);
  expect(await session.endTurn()).toMatchObject([{ message: expect.stringContaining('were set aside') }]);
  expect(hasRunIn(folder, later)).toBe(false);
});

test.each([
  ['remote.a.url', 'https://example.com/a', true],
  ['remote.a.url', 'ext::sh -c x', false],
  ['remote.a.url', './bare', false],
  ['remote.a.url', 'file:///srv/bare', false],
  ['remote.a.url', 'ssh://-oProxyCommand=x/a', false],
  ['remote.a.uploadpack', 'x', false],
  ['branch.a.mergeoptions', '-s a/b', false],
  ['submodule.a.update', '!x', false],
  ['credential.helper', 'x', false],
  ['alias.lg', 'log --oneline --graph -20', true],
  ['alias.lg', 'log --outp=x', false],
  ['alias.lg', '-c core.pager=x log', false],
  ['alias.up', 'rebase -x x', false],
  ['diff.colormoved', 'zebra', true],
  ['diff.external', 'x', false],
  ['diff.a.textconv', 'x', false],
])('%s = %s is harmless: %s', (key, value, expected) => {
  expect(isHarmless([key, value])).toBe(expected);
});
