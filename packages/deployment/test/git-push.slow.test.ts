import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deploy } from './environments-support.ts';
import { scratch, serve, sh } from './files-support.ts';
import { FILES, namesIn, rejected, withRemote } from './git-support.ts';

const inline = (name, text) => ({ type: 'file', name, data: btoa(text) });
const invalidState = (words) => ({
  status: 409,
  code: 'INVALID_STATE',
  message: expect.stringContaining(words),
});

test('commits what git would, without input files, dependencies or what needs a filter', async () => {
  const { origin, clone, filesOf } = await withRemote({
    ...FILES,
    '.gitattributes': '*.bat text eol=crlf\n*.psd filter=lfs\n',
    '.gitignore': '*.log\n',
    'same.bat': 'x\n',
    'edited.bat': 'x\n',
    'tracked.log': '',
  });
  const agent = await clone();
  await agent.run('echo secret > .env', [inline('issue.txt', 'the issue'), inline('logo.txt', 'logo')]);
  await agent.run(`echo .env >> .gitignore; printf 'y\\r\\n' >> edited.bat; echo x > a.log; echo x > forced.log
    git add -f forced.log logo.txt; mkdir -p node_modules/x nested; echo x > node_modules/x/i.js; echo raw > art.psd
    git -C nested init -q; echo x > nested/file; chmod +x a.txt; rm b.txt; mkdir b.txt; ln -s /etc b.txt/link
    echo x > 'größe "1"'; git worktree add -q other; git checkout -q --detach`);
  const fork = await agent.fork();
  const pushed = await agent.push();
  expect(pushed).toMatchObject({
    status: 200,
    omitted: expect.arrayContaining(['art.psd', 'issue.txt', 'other/a.txt']),
  });
  expect(
    origin
      .git('-c', 'core.quotePath=false', 'diff', '--name-status', '--no-renames', 'main', 'fix')
      .split('\n'),
  ).toEqual([
    'M\t.gitignore',
    'M\ta.txt',
    'D\tb.txt',
    'A\tb.txt/link',
    'M\tedited.bat',
    'A\tforced.log',
    'A\t"größe \\"1\\""',
    'A\tlogo.txt',
    'A\tnested/file',
  ]);
  expect(origin.git('show', 'fix:edited.bat')).toBe('x\ny');
  expect(agent.sh('git fsck --no-dangling; git status --porcelain')).toBe(
    '?? art.psd\n?? issue.txt\n?? node_modules/\n?? other/',
  );
  await fork.push({ branch: 'forked' });
  expect(filesOf('forked')).toEqual(filesOf('fix'));
});

test('leaves out what setup did, also in a fork and from a file that the agent edits, and the agent can rebase', async () => {
  const { origin, credentials, filesOf } = await withRemote({ ...FILES, conf: '1\n2\n3\n4\n5\n' });
  const { converse, run, call } = await deploy();
  const setup = ['echo made > generated; echo more >> a.txt; echo 6 >> conf; rm b.txt'];
  const id = await converse({ setup }, { git: { url: origin.url, credentials } });
  await run(id, 'sed -i s/1/one/ conf; echo x > own; git add -A');
  const fork = await call('POST', `/conversations/${id}:fork`, {});
  for (const [each, branch] of [
    [id, 'fix'],
    [fork.id, 'forked'],
  ]) {
    expect(await call('POST', `/conversations/${each}:push`, { branch, credentials })).toMatchObject({
      status: 200,
    });
    expect(origin.git('diff', '--name-only', 'main', branch)).toBe('conf\nown');
    expect(origin.git('show', `${branch}:conf`)).toBe('one\n2\n3\n4\n5');
  }
  origin.commit({ theirs: '' });
  await call('POST', `/conversations/${id}:fetch`, { credentials });
  expect(await run(id, 'git rebase -q origin/main; grep -q more a.txt')).toMatchObject({
    state: 'succeeded',
  });
  await call('POST', `/conversations/${id}:push`, { branch: 'fix', credentials });
  expect(filesOf()).toEqual(['a.txt', 'b.txt', 'conf', 'own', 'theirs']);
  expect(origin.git('diff', '--name-only', 'main', 'fix')).toBe('conf\nown');
});

test("never drops a reviewer's commit, not even after it was pushed again and rebased", async () => {
  const { origin, clone } = await withRemote();
  const agent = await clone();
  agent.sh('echo x > own');
  const first = await agent.push();
  const review = origin.commit({ review: '' }, { branch: 'fix', message: 'Review' });
  expect(await agent.push()).toEqual(first);
  agent.sh('git commit -q --amend -m Amended');
  expect(await agent.push()).toMatchObject(rejected('remote_changed'));
  expect(origin.git('rev-parse', 'fix')).toBe(review);

  origin.commit({ moved: '' });
  await agent.fetch();
  agent.sh('git reset -q --hard origin/fix; echo y >> own');
  expect((await agent.push()).status).toBe(200);
  agent.sh('git rebase -q origin/main');
  const rebased = await agent.push();
  expect(rebased.status).toBe(200);
  agent.sh('git rebase -q --onto HEAD~2 HEAD~1');
  expect(await agent.push()).toMatchObject({
    ...rejected('remote_changed'),
    message: expect.stringContaining('drop'),
  });
  expect(origin.git('rev-parse', 'fix')).toBe(rebased.commit);
});

test('a rewound conversation replaces its own push, and a fork does not', async () => {
  const { server, clone, filesOf } = await withRemote();
  const agent = await clone();
  const { id: executionId } = await agent.run('echo x > first');
  await agent.run('echo x > second');
  await agent.push();
  const fork = await agent.fork();
  fork.sh('rm second');
  expect(await fork.push()).toMatchObject(rejected('remote_changed'));
  await server.post(`/v1/conversations/${agent.id}:rewind`, { executionId });
  expect((await agent.push()).status).toBe(200);
  expect(filesOf()).toEqual(['a.txt', 'b.txt', 'first']);
});

test('a push whose answer was lost, and repeats at once, make one commit', async () => {
  const { remote, origin, clone } = await withRemote();
  const agent = await clone();
  agent.sh('echo x > own');
  remote.intercept = (request, response) => {
    if (request.url.endsWith('/git-receive-pack')) response.end = () => response.destroy();
    return false;
  };
  expect(await agent.push()).toMatchObject({ status: 502, code: 'REMOTE_UNAVAILABLE' });
  const commit = origin.git('rev-parse', 'fix');
  remote.intercept = undefined;
  for (const each of await Promise.all([agent.push(), agent.push()]))
    expect(each).toEqual({ status: 200, branch: 'fix', commit });
  expect(agent.sh('git rev-parse HEAD')).toBe(commit);
});

test("a refusal has the remote's words, and changes nothing", async () => {
  const { remote, server, origin, clone, credentials } = await withRemote();
  const agent = await clone();
  agent.sh('echo x > own');
  const refused = (words) => ({
    status: 422,
    code: 'REMOTE_REFUSED',
    message: expect.stringContaining(words),
  });
  expect(await agent.push({ credentials: { username: 'bot', password: 'wrong' } })).toMatchObject(
    refused('Invalid username'),
  );
  expect(await agent.fetch({ credentials: undefined })).toMatchObject(refused('Give credentials'));
  sh(
    origin.path,
    `mkdir hooks; printf '#!/bin/sh\necho No ticket, ${credentials.password}; exit 1' > hooks/pre-receive; chmod +x hooks/*`,
  );
  expect(await agent.push()).toMatchObject({
    ...rejected('declined'),
    message: expect.stringContaining('No ticket, ***'),
  });
  sh(origin.path, 'rm -r hooks');
  remote.intercept = ({ url }) => {
    if (url.endsWith('/git-receive-pack')) origin.commit({ raced: '' }, { branch: 'fix' });
    return false;
  };
  expect(await agent.push()).toMatchObject(rejected('remote_changed'));
  expect(agent.sh('git status --porcelain')).toBe('?? own');

  agent.sh(
    'echo 1 > a.txt; git commit -qam One; git checkout -qb side HEAD~; echo 2 > a.txt; git commit -qam Two; ! git rebase main',
  );
  expect(await agent.push()).toMatchObject(invalidState('middle of a rebase'));
  agent.sh('git rebase --abort; echo 3 > a.txt; git stash -q; git checkout -q main; ! git stash pop');
  expect(await agent.push()).toMatchObject(invalidState('conflicts'));
  const live = await server.start(agent.id, 'echo started; exec cat');
  await server.firstOutput(live.id);
  expect(await agent.fetch()).toMatchObject(invalidState(live.id));
  await server.post(`/v1/executions/${live.id}:cancel`, {});
  expect(
    await server.post(`/v1/conversations/${await server.converse()}:push`, { branch: 'fix' }),
  ).toMatchObject(invalidState('no clone'));
});

test('an empty repository gets its first commit', async () => {
  const { clone, filesOf } = await withRemote(null);
  const agent = await clone();
  expect(await agent.push()).toMatchObject(invalidState('nothing to push'));
  agent.sh('echo x > first');
  expect(namesIn(await agent.patch())).toEqual(['first']);
  expect(await agent.push({ branch: 'main' })).toMatchObject(rejected('default_branch'));
  expect((await agent.push({ branch: 'main', allowDefaultBranch: true })).status).toBe(200);
  expect(filesOf('main')).toEqual(['first']);
});

test('a fetch brings new branches and tags, and removes the branches that have gone', async () => {
  const { origin, clone } = await withRemote();
  origin.commit({ old: '' }, { branch: 'topic' });
  const agent = await clone();
  origin.git('branch', '-D', 'topic');
  const commit = origin.commit({ next: '' }, { branch: 'topic/next' });
  origin.git('tag', 'v1', commit);
  expect((await agent.fetch()).updated).toEqual([{ branch: 'topic/next', commit }, { branch: 'topic' }]);
  expect(
    agent.sh('git fsck --no-dangling; git for-each-ref --format="%(refname:lstrip=2)"').split('\n'),
  ).toEqual(['main', 'origin/HEAD', 'origin/main', 'origin/topic/next', 'v1']);
  expect((await agent.fetch()).updated).toEqual([]);
});

test('the patch of a clone keeps what was pushed to the cloned branch, and outlasts its .git', async () => {
  const { origin, clone } = await withRemote();
  origin.commit({ earlier: '' }, { branch: 'fix' });
  const agent = await clone({ ref: 'fix' });
  await agent.run('echo x > first');
  await agent.push();
  await agent.run('printf "\\0" > second');
  expect(namesIn(await agent.patch())).toEqual(['first', 'second']);
  expect(namesIn(await (await agent.fork()).patch())).toEqual(['first', 'second']);
  agent.sh('rm -rf .git');
  expect(namesIn(await agent.patch())).toEqual(['first', 'second']);
});

test('the patch of another workspace joins those of the executions that count', async () => {
  const root = scratch();
  const { converse, run, post, text } = await serve({ roots: [root] });
  sh(root, 'mkdir work; echo 1 > work/kept; echo 1 > work/gone; cp -r work copy');
  const id = await converse({ path: join(root, 'work') });
  const patch = () => text(`/v1/conversations/${id}/patch`);
  expect(await patch()).toBe('');
  await run(id, 'echo 2 >> kept; echo x > brief; rm gone');
  sh(root, 'echo mine > work/mine');
  const { id: executionId } = await run(id, 'echo 3 >> kept; rm brief; mkdir gone; echo x > gone/new');
  await run(id, 'echo x > rewound');
  await post(`/v1/conversations/${id}:rewind`, { executionId });
  expect(sh(join(root, 'copy'), 'git apply; ! diff -r . ../work', await patch())).toBe(
    'Only in ../work: mine\n',
  );
});
