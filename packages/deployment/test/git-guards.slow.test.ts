import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { openSandbox } from '@harness-runtime/host';
import { openPostgresStore } from '@harness-runtime/store-sql';
import { expect, onTestFinished, test } from 'vitest';
import { PLANTED_ATTRIBUTES, plantPrograms } from '../../host/test/file-trees.ts';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { scratch, serve, sh } from './files-support.ts';
import { startGitServer } from './git-server.ts';
import { FILES, namesIn, rejected, withRemote } from './git-support.ts';
import { PAST_THE_LIMIT, serveTenants } from './storage-support.ts';

async function otherHost(credentials?) {
  const other = await startGitServer(credentials);
  onTestFinished(other.close);
  return other;
}

function addSubmodule(repository, path, url, commit) {
  const modules = `[submodule "${path}"]\npath = ${path}\nurl = ${url}\n`;
  repository.commit({ '.gitmodules': modules });
  const script = `export GIT_INDEX_FILE=$PWD/index; git read-tree main; git update-index --add --cacheinfo 160000,${commit},${path}
    git update-ref refs/heads/main $(git commit-tree -p main -m Submodule $(git write-tree))`;
  sh(repository.path, script);
  return repository.git('rev-parse', 'main');
}

test("nothing in the agent's repository runs, or leads git elsewhere", async () => {
  const { origin, clone, filesOf } = await withRemote();
  const [agent, other, theirs] = [await clone(), await otherHost(), scratch()];
  agent.sh(
    `git remote set-url origin ${other.url}/x; git config url.${other.url}/.insteadOf http://; git config http.proxy ${other.url}`,
  );
  writeFileSync(join(agent.workspace, '.gitattributes'), PLANTED_ATTRIBUTES);
  const { ran } = plantPrograms(agent.workspace);
  origin.commit({ moved: '' });
  expect((await agent.fetch()).status).toBe(200);
  expect((await agent.push()).status).toBe(200);
  expect(namesIn(await agent.patch())).toContain('.gitattributes');
  expect(filesOf()).toContain('.gitattributes');
  expect([ran(), other.requests]).toEqual([[], []]);

  const secret = sh(
    theirs,
    'git init -qb main; echo x > secret; git add .; git commit -qm Secret; git rev-parse HEAD',
  ).trim();
  for (const script of [
    `echo ${theirs}/.git/objects > .git/objects/info/alternates; echo ${secret} > .git/HEAD`,
    `rm -r .git/objects; ln -s ${theirs}/.git/objects .git/objects`,
    `rm -r .git; ln -s ${theirs}/.git .git`,
    `rm .git; echo gitdir: ${theirs}/.git > .git`,
  ]) {
    agent.sh(script);
    expect([script, await agent.push({ branch: 'leak' })]).toMatchObject([
      script,
      { status: 409, code: 'INVALID_STATE' },
    ]);
  }
  expect(() => origin.git('cat-file', '-e', secret)).toThrow();
});

test("a replaced or forged commit does not pass for a descendant of another's", async () => {
  const { origin, clone } = await withRemote();
  const [theirs, main] = [origin.commit({ theirs: '' }, { branch: 'fix' }), origin.commit({ moved: '' })];
  const agent = await clone();
  agent.sh(`git replace --graft ${main} ${theirs}`);
  expect(await agent.push()).toMatchObject(rejected('remote_changed'));
  const forged = `${agent.sh(`git cat-file commit ${main}`)}\n`;
  agent.sh('mv .git/objects/pack/*.pack ../pack; rm .git/objects/pack/*; git unpack-objects -q < ../pack');
  const path = join(agent.workspace, '.git/objects', main.slice(0, 2), main.slice(2));
  rmSync(path);
  writeFileSync(path, deflateSync(`commit ${forged.length}\0${forged}`));
  agent.sh(`git update-ref refs/heads/main $(git commit-tree -p ${main} -m Top $(git write-tree))`);
  expect((await agent.push()).status).toBe(409);
  expect(origin.git('rev-parse', 'fix')).toBe(theirs);
});

test('a redirect to another host takes no credentials along', async () => {
  const { remote, clone, credentials } = await withRemote();
  const [agent, other] = [await clone(), await otherHost(credentials)];
  other.create('app', FILES);
  for (const isAfterLogin of [false, true]) {
    remote.intercept = ({ url, headers }, response) =>
      (!isAfterLogin || !!headers.authorization) &&
      !!response.writeHead(302, { location: other.url + url }).end();
    expect([(await agent.fetch()).code, (await agent.push()).code]).toEqual([
      'REMOTE_REFUSED',
      'REMOTE_REFUSED',
    ]);
  }
  expect(new Set(other.requests.map(({ authorization }) => authorization))).toEqual(new Set([undefined]));
});

test('clones submodules by the same rules, and pushes no link that others cannot follow', async () => {
  const { remote, server, origin, clone, credentials } = await withRemote();
  const [lib, inner] = [remote.create('lib', FILES), remote.create('deep/inner', { inner: 'x\n' })];
  addSubmodule(
    origin,
    'lib',
    '../lib.git',
    addSubmodule(lib, 'inner', '../deep/inner.git', inner.git('rev-parse', 'main')),
  );
  const agent = await clone({ submodules: true });
  expect(agent.sh('cat lib/inner/inner; git status --porcelain')).toBe('x');
  expect(await agent.push()).toEqual({ status: 200, branch: 'fix', commit: origin.git('rev-parse', 'main') });
  agent.sh('echo x >> lib/a.txt');
  expect(await agent.push()).toMatchObject({ status: 200, omitted: ['lib'] });
  agent.sh('git -C lib commit -qam Local; git commit -qam Bump');
  expect(await agent.push()).toMatchObject({
    status: 409,
    message: expect.stringContaining('only the workspace has'),
  });

  const other = await otherHost(credentials);
  const commit = other.create('lib', FILES).git('rev-parse', 'main');
  for (const [url, status] of [
    [`${other.url}/lib.git`, 400],
    [`${other.url.replace('127.0.0.1', 'localhost')}/lib.git`, 403],
    [lib.path, 403],
  ]) {
    addSubmodule(origin, 'lib', url, commit);
    const git = { url: origin.url, credentials, submodules: true };
    expect([url, await server.post('/v1/conversations', { workspace: { git } })]).toMatchObject([
      url,
      { status },
    ]);
  }
  expect(other.requests.filter(({ authorization }) => authorization)).toEqual([]);
  expect(readdirSync(join(server.dataDir, 'conversations'))).toEqual([agent.id]);
});

test("a tenant's push to a path runs nothing there, and the path is judged each time", async () => {
  const root = scratch();
  const { sandbox } = await openSandbox({});
  const { converse, post, dataDir } = await serve({ roots: [root], sandbox });
  const [url, lib] = [join(root, 'app'), join(root, 'lib')];
  sh(lib, 'git init -qb main; echo x > file; git add .; git commit -qm One');
  sh(url, 'git init -qb main; git -c protocol.file.allow=always submodule -q add ../lib; git commit -qm One');
  sh(
    url,
    `git config receive.denyCurrentBranch updateInstead; git config core.alternateRefsCommand 'touch ${url}/ran'
    echo ${lib}/.git/objects > .git/objects/info/alternates; mkdir -p .git/hooks
    for hook in pre-receive update post-receive reference-transaction; do printf '#!/bin/sh\ntouch ${url}/ran' > .git/hooks/$hook; done; chmod +x .git/hooks/*`,
  );
  const id = await converse({ git: { url, submodules: true } });
  sh(join(dataDir, 'conversations', id, 'workspace'), 'cp lib/file own');
  expect(await post(`/v1/conversations/${id}:push`, { branch: 'fix' })).toMatchObject({ status: 200 });
  expect([sh(url, 'git show fix:own'), existsSync(join(url, 'ran'))]).toEqual(['x\n', false]);
  expect(await post(`/v1/conversations/${id}:fetch`, {})).toEqual({ status: 200, updated: [] });
  const outside = scratch();
  sh(root, `mv app ${outside}; ln -s ${outside}/app app`);
  expect(await post(`/v1/conversations/${id}:push`, { branch: 'fix' })).toMatchObject({ status: 403 });
});

test("a tenant with a grant uses the operator's credentials, on record and within its storage", async () => {
  const remote = await otherHost();
  const origin = remote.create('acme/app', FILES);
  const { as } = await serveTenants({
    gitHosts: ['127.0.0.1'],
    gitCredentials: { acme: { url: `${remote.url}/acme`, ...remote.credentials } },
    grants: { ann: { gitCredentials: ['acme'] } },
    tenantDefaults: { limits: { storageMb: 1 } },
  });
  const workspace = { git: { url: origin.url } };
  await expect(as('bob').client.createConversation({ workspace })).rejects.toMatchObject({ status: 400 });
  expect(remote.requests.filter(({ authorization }) => authorization)).toEqual([]);
  const { client } = as('ann');
  const { id } = await client.createConversation({ workspace });
  const { commit } = await client.pushConversation(id, { branch: 'fix' });
  await client.fetchConversation(id, {});
  origin.commit({ large: randomBytes(1_500_000).toString('base64') });
  await expect(client.fetchConversation(id, {})).rejects.toMatchObject(PAST_THE_LIMIT);
  await client.createConversation();
  expect((await client.listAuditChanges()).changes).toMatchObject([
    { change: 'fetched', conversationId: id, gitCredentials: 'acme', caller: { tenant: 'ann' } },
    { change: 'pushed', conversationId: id, branch: 'fix', commit, gitCredentials: 'acme' },
  ]);
});

test('a deletion does not wait for a silent remote', async () => {
  const { remote, server, clone } = await withRemote();
  const agent = await clone();
  const asked = Promise.withResolvers();
  remote.intercept = () => asked.resolve() ?? true;
  const pushing = agent.push();
  await asked.promise;
  expect(await server.json(`/v1/conversations/${agent.id}`, { method: 'DELETE' })).toEqual({ status: 204 });
  expect((await pushing).status).toBe(404);
  expect(readdirSync(join(server.dataDir, 'conversations'))).toEqual([]);
});

test('nodes that lack the files push and fetch, and the worker goes on from there', async ({ skip }) => {
  skip(withoutPostgres !== undefined, withoutPostgres);
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const [url, blobs] = [await postgres.createDatabase(), { directory: scratch() }];
  const optionsFor = async (role) => ({
    store: await openPostgresStore({ url }),
    role,
    blobs,
    gitHosts: ['127.0.0.1'],
  });
  const { server, origin, clone, open, filesOf } = await withRemote(FILES, await optionsFor('all'));
  const agent = await clone();
  const [one, two] = [
    open(agent.id, await serve(await optionsFor('api'))),
    open(agent.id, await serve(await optionsFor('api'))),
  ];
  const live = await server.start(agent.id, 'mkfifo go; echo x > own; echo started; cat go; rm go');
  await server.firstOutput(live.id);
  for (const node of [agent, one]) expect((await node.push()).code).toBe('INVALID_STATE');
  await writeFile(join(agent.workspace, 'go'), '');
  expect((await server.finish(live.id)).state).toBe('succeeded');
  const pushes = await Promise.all([one.push(), two.push()]);
  expect(pushes).toMatchObject([0, 1].map(() => ({ status: 200, commit: origin.git('rev-parse', 'fix') })));
  origin.commit({ moved: '' });
  await two.fetch();
  await agent.run('git rebase -q origin/main');
  expect((await one.push()).status).toBe(200);
  expect(filesOf()).toEqual(['a.txt', 'b.txt', 'moved', 'own']);
  expect(namesIn(await two.patch())).toEqual(['own']);
});
