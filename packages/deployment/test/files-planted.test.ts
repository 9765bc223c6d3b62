import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { openSandbox } from '@harness-runtime/host';
import { expect, test, vi } from 'vitest';
import { placeInput } from '../src/files/place-input.ts';
import { scratch, serve, sh } from './files-support.ts';

const { sandbox, reason } = await openSandbox();

async function twoTenants() {
  const root = scratch();
  for (const tenant of ['default', 'rival'])
    sh(
      join(root, tenant, 'app'),
      `git init -qb main; echo of-${tenant} > file; git add .; git commit -qm One`,
    );
  const server = await serve({ roots: [join(root, '{tenant}')], sandbox });
  const own = join(root, 'default');
  const clone = (name) => server.post('/v1/conversations', { workspace: { git: { url: join(own, name) } } });
  return { ...server, root, own, clone };
}

test.for([
  ['commondir', 'mkdir -p a/.git; cp $R/.git/HEAD a/.git; echo $R/.git > a/.git/commondir'],
  ['a link beside it', 'mkdir a; ln -s $R a.git'],
  [
    'alternates',
    'git init -qb main a; cp $R/.git/refs/heads/main a/.git/refs/heads; echo $R/.git/objects > a/.git/objects/info/alternates',
  ],
])("a clone follows %s within the tenant's roots alone", async ([, plant], { skip }) => {
  skip(!sandbox, `no sandbox: ${reason}`);
  const { root, own, clone, text } = await twoTenants();
  sh(own, `R=${own}/app; ${plant}`);
  expect(await text(`/v1/conversations/${(await clone('a')).id}/files/file`)).toBe('of-default\n');
  sh(own, `rm -rf a a.git; R=${root}/rival/app; ${plant}`);
  expect(await clone('a')).toMatchObject({
    status: 400,
    message: expect.stringContaining('Could not clone'),
  });
});

test('a refusal does not quote the file that .git links to', async () => {
  const { own, clone } = await twoTenants();
  sh(own, 'mkdir a; ln -s ../../rival/app/file a/.git');
  expect(await clone('a')).toMatchObject({ status: 400, message: expect.not.stringContaining('of-rival') });
});

test('a directory that is swapped between two looks at it is refused', async () => {
  const { own, host, post, converse, send } = await twoTenants();
  const workspace = { path: join(own, 'app') };
  const id = await converse(workspace);
  const swap = () => sh(own, 'mv app moved; ln -s ../rival/app app');
  const { bindWorkspace, workspaceOf } = host;
  vi.spyOn(host, 'workspaceOf').mockImplementationOnce((each) => workspaceOf(each).finally(swap));
  expect((await send(`/v1/conversations/${id}/files/file`)).status).toBe(403);

  sh(own, 'rm app; mv moved app');
  vi.spyOn(host, 'bindWorkspace').mockImplementationOnce((...args) => {
    swap();
    return bindWorkspace(...args);
  });
  expect((await post('/v1/conversations', { workspace })).status).toBe(403);
});

test('an input file is not written through a workspace that has become a link', async () => {
  const root = scratch();
  sh(root, 'mkdir rival; ln -s rival workspace; echo text > source');
  const placing = placeInput(join(root, 'workspace'), { name: 'notes', bytes: 5 }, join(root, 'source'));
  await expect(placing).rejects.toThrow('now leads elsewhere');
  expect(readdirSync(join(root, 'rival'))).toEqual([]);
});

test('a file that the sandbox hides in a workspace cannot be downloaded', async ({ skip }) => {
  skip(!sandbox, `no sandbox: ${reason}`);
  const path = scratch();
  sh(path, 'mkdir keys; echo secret | tee .env keys/key; echo plain > file; ln -s .env link');
  const hiding = await openSandbox({ hidden: [join(path, '.env'), join(path, 'keys')] });
  const { converse, send } = await serve({ roots: [path], sandbox: hiding.sandbox });
  const id = await converse({ path });
  const statusOf = async (name) => (await send(`/v1/conversations/${id}/files/${name}`)).status;
  expect(await Promise.all(['.env', 'keys/key', 'link', 'file'].map(statusOf))).toEqual([404, 404, 404, 200]);
});
