import { join } from 'node:path';
import { expect, test } from 'vitest';
import { admitHost } from '../src/git/hosts.ts';
import { scratch, serve, sh } from './files-support.ts';

test('a root that ends in {tenant} gives each tenant its own folder alone', async () => {
  const root = scratch();
  sh(root, 'mkdir -p acme/site rival/site; ln -s ../rival acme/link');
  const { post } = await serve({ roots: [join(root, '{tenant}')] });
  const statusOf = async (tenant, path) =>
    (await post('/v1/conversations', { workspace: { path: join(root, path) } }, { 'x-tenant': tenant }))
      .status;
  expect(await statusOf('acme', 'acme/site')).toBe(201);
  for (const path of ['rival/site', 'acme/link/site', '.']) expect(await statusOf('acme', path)).toBe(403);
  expect(await statusOf('.', 'rival/site')).toBe(403);
});

test('a workspace that is swapped for a link is not followed', async () => {
  const root = scratch();
  sh(root, 'mkdir -p default/site rival; echo theirs > rival/secret');
  const { converse, send } = await serve({ roots: [join(root, '{tenant}')] });
  const id = await converse({ path: join(root, 'default/site') });
  sh(root, 'rmdir default/site; ln -s ../rival default/site');
  const reply = await send(`/v1/conversations/${id}/files/secret`);
  expect([reply.ok, await reply.text()]).toEqual([false, expect.not.stringContaining('theirs')]);
});

test('a tenant cannot have the server clone from loopback', async () => {
  const { post, url } = await serve();
  const git = { url: `${url.replace('http:', 'https:')}/repository.git` };
  expect(await post('/v1/conversations', { workspace: { git } })).toMatchObject({
    status: 403,
    message: expect.stringContaining('workspaces.gitHosts'),
  });
});

test.each([
  ['git@git.example:team/repo.git', true],
  ['ssh://git@GIT.example:2222/repo', true],
  ['https://git.example/repo', true],
  ['git@other.example:repo', false],
  ['ssh://git.example:x@other.example/repo', false],
  ['ssh://git.example@other.example/repo', false],
])('with git.example listed, %s is admitted: %s', async (url, isAdmitted) => {
  expect(
    await admitHost(url, ['git.example']).then(
      () => true,
      () => false,
    ),
  ).toBe(isAdmitted);
});

test("a plain root is the operator's, and another tenant has only what is granted to it, for as long as it is", async () => {
  const root = scratch();
  sh(
    root,
    'mkdir shared private; echo text > shared/file; cd private; git init -q; git commit -qm A --allow-empty',
  );
  const [shared, own] = ['shared', 'private'].map((name) => join(root, name));
  const granted = await serve({ roots: [root], grants: { acme: { roots: [shared] } } });
  const create = (tenant, workspace) =>
    granted.post('/v1/conversations', { workspace }, { 'x-tenant': tenant });
  const refusal = { status: 403, message: expect.stringContaining('tenants.grants') };
  expect(await create('default', { path: own })).toMatchObject({ status: 201 });
  for (const tenant of ['rival', 'constructor'])
    expect(await create(tenant, { path: shared })).toMatchObject(refusal);
  for (const workspace of [{ path: own }, { path: root }, { git: { url: own } }])
    expect(await create('acme', workspace)).toMatchObject(refusal);
  const { id } = await create('acme', { path: shared });
  const headers = { 'x-tenant': 'acme' };
  expect(await (await granted.send(`/v1/conversations/${id}/files/file`, { headers })).text()).toBe('text\n');
  await granted.close();

  const { json, post, start } = await serve({ roots: [root], dataDir: granted.dataDir });
  expect(await json(`/v1/conversations/${id}/files/file`, { headers })).toMatchObject(refusal);
  expect(await start(id, 'cat file', [], headers)).toMatchObject(refusal);
  expect(await post(`/v1/conversations/${id}:fork`, {}, headers)).toMatchObject(refusal);
  await expect(serve({ roots: [shared], grants: { acme: { roots: [own] } } })).rejects.toThrow(
    'not under workspaces.roots',
  );
});
