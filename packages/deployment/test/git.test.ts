import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkBranch } from '../../host/src/git/source.ts';
import { resolveSubmoduleUrl } from '../../host/src/git/submodules.ts';
import { operatorCredentials } from '../src/git/credentials.ts';
import { filesUnder } from './files-support.ts';
import { namesIn, rejected, withRemote } from './git-support.ts';

test('a clone and its fork say where they came from, and a renewed token is the same request', async () => {
  const { remote, server, origin, credentials } = await withRemote();
  const { url, git } = origin;
  const create = (credentials) =>
    server.post('/v1/conversations', { workspace: { git: { url, credentials } }, idempotencyKey: 'key' });
  const [clone, repeat] = await Promise.all([create(credentials), create(credentials)]);
  expect(repeat.id).toBe(clone.id);
  // Each clone first asks without a password.
  expect(remote.requests.filter(({ authorization }) => !authorization)).toHaveLength(1);
  expect(clone.git).toEqual({ url, ref: 'main', baseCommit: git('rev-parse', 'main') });
  expect((await create({ username: 'bot', password: 'renewed' })).id).toBe(clone.id);
  expect((await server.post(`/v1/conversations/${clone.id}:fork`, {})).git).toEqual(clone.git);
});

test('pushes, fetches a main that has moved, and replaces the branch after a rebase', async () => {
  const { server, origin, clone, credentials } = await withRemote();
  const agent = await clone();
  await agent.run('echo 1 >> a.txt; git commit -qam Own; echo new > c.txt; rm b.txt');
  const first = await agent.push({ message: 'The rest', author: { name: 'Ann', email: 'ann@example.com' } });
  expect(first).toEqual({ status: 200, branch: 'fix', commit: origin.git('rev-parse', 'fix') });
  expect(origin.git('log', '--format=%s,%an,%cn', 'main..fix')).toBe(
    'The rest,Ann,Harness Runtime\nOwn,Test,Test',
  );
  expect(agent.sh('git status --porcelain; git rev-parse HEAD origin/fix')).toBe(
    `${first.commit}\n${first.commit}`,
  );
  expect(await agent.push({ branch: 'main' })).toMatchObject(rejected('default_branch'));

  const main = origin.commit({ 'd.txt': 'theirs\n' });
  expect(await agent.fetch()).toEqual({ status: 200, updated: [{ branch: 'main', commit: main }] });
  await agent.run('git rebase -q origin/main');
  expect(await agent.push()).toMatchObject({ status: 200, commit: agent.sh('git rev-parse HEAD') });
  expect(origin.git('rev-parse', 'fix~2')).toBe(main);
  const patch = await server.send(`/v1/conversations/${agent.id}/patch`);
  expect(patch.headers.get('harness-base-commit')).toBe(main);
  expect(namesIn(await patch.text())).toEqual(['a.txt', 'b.txt', 'c.txt']);

  await server.close();
  expect(
    filesUnder(server.dataDir).filter((path) => readFileSync(path).includes(credentials.password)),
  ).toEqual([]);
});

test("the operator's credentials go to their own folder alone, for those who were granted them", () => {
  const secret = { username: 'u', password: 'p' };
  const find = operatorCredentials({
    gitCredentials: {
      acme: { url: 'https://git.invalid/acme', ...secret },
      vault: { url: 'https://git.invalid/acme/vault.git', ...secret },
    },
    grants: { ann: { gitCredentials: ['acme'] } },
  });
  for (const [url, tenant, name] of [
    ['https://GIT.invalid:443/acme/app.git', 'ann', 'acme'],
    ['https://git.invalid/acme/vault', 'default', 'vault'],
    ['https://git.invalid/acme/vault', 'ann', 'acme'],
    ['https://git.invalid/acme/app', 'bob'],
    ['https://git.invalid/acme/app', 'constructor'],
    ['https://git.invalid/acme-rival/app', 'ann'],
    ['https://git.invalid/acme/../rival/app', 'ann'],
    ['https://git.invalid/acme/..%2Frival/app', 'ann'],
    ['https://git.invalid/acme/..;/rival/app', 'ann'],
    ['https://git.invalid.other.invalid/acme/app', 'ann'],
    ['https://git.invalid:8443/acme/app', 'ann'],
    ['http://git.invalid/acme/app', 'ann'],
  ])
    expect([url, tenant, find(url, { tenant, admin: false })?.name]).toEqual([url, tenant, name]);
  expect(() => operatorCredentials({ grants: { ann: { gitCredentials: ['acme'] } } })).toThrow(
    'not under git.credentials',
  );
});

test('takes only the name of a branch', () => {
  for (const name of ['fix', 'agent/fix-1.2', 'größe', 'a@b']) checkBranch(name);
  for (const name of [
    '-f',
    '+a',
    'a:b',
    'a b',
    'HEAD',
    'refs/tags/v1',
    'a//b',
    '/a',
    'a/',
    '.a',
    'a.',
    'a.lock',
    'a*',
  ])
    expect(() => checkBranch(name), name).toThrow('not the name of a branch');
});

test.each([
  ['../lib.git', 'https://git.invalid/acme/app.git', 'https://git.invalid/acme/lib.git'],
  ['./lib', 'ssh://git@git.invalid:22/app/', 'ssh://git@git.invalid:22/app/lib'],
  ['../../../../other.invalid/lib', 'https://git.invalid/app', 'https://git.invalid/other.invalid/lib'],
  ['../../rival/lib', 'git@git.invalid:acme/app', 'git@git.invalid:rival/lib'],
  ['../lib', '/srv/app', '/srv/lib'],
])('the submodule %s of %s', (url, parent, resolved) => {
  expect(resolveSubmoduleUrl(url, parent)).toBe(resolved);
});
