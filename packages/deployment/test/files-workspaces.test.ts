import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder, scratch, serve, sh } from './files-support.ts';

const REPOSITORY =
  'git init -q; echo one > a; git add .; git commit -qm one; git tag v1; echo two > a; git commit -qam two';

test('a local path must really lie under the roots, and away from the data directory', async () => {
  const base = scratch();
  sh(join(base, 'root-sibling'), REPOSITORY);
  sh(join(base, 'root'), 'mkdir -p server/data/inner; ln -s ../root-sibling link');
  const { post } = await serve({ roots: [join(base, 'root')], dataDir: join(base, 'root/server/data') });
  const refusals = {
    'root-sibling': [403, 'workspaces.roots'],
    'root/link': [403, 'workspaces.roots'],
    'root/link/missing': [403, 'workspaces.roots'],
    'root/../root-sibling': [403, 'workspaces.roots'],
    'root/server': [403, 'data directory'],
    'root/server/data/inner': [403, 'data directory'],
    'root/missing': [400, 'not a directory'],
  };
  for (const [name, [status, words]] of Object.entries(refusals)) {
    const path = `${base}/${name}`;
    for (const workspace of [{ path }, { git: { url: path } }, { git: { url: `file://${path}` } }]) {
      const reply = await post('/v1/conversations', { workspace });
      expect({ workspace, ...reply }).toMatchObject({
        workspace,
        status,
        message: expect.stringContaining(words),
      });
    }
  }
  for (const workspace of [
    { path: 'root' },
    { git: { url: '../root-sibling' } },
    { git: { url: 'ext::true' } },
  ])
    expect((await post('/v1/conversations', { workspace })).status).toBe(400);
});

test('the roots are judged again at each use', async () => {
  const [root, outside] = [scratch(), scratch()];
  sh(root, 'mkdir swapped kept; echo a > kept/a');
  sh(outside, 'echo secret > a');
  const before = await serve({ roots: [root] });
  const swapped = await before.converse({ path: join(root, 'swapped') });
  const kept = await before.converse({ path: join(root, 'kept') });
  sh(root, `rmdir swapped; ln -s ${outside} swapped`);
  expect((await before.json(`/v1/conversations/${swapped}/files/a`)).code).toBe('PROVIDER_UNAVAILABLE');
  expect((await before.run(swapped, 'touch ran')).error.message).toContain('now leads elsewhere');
  expect(readdirSync(outside)).toEqual(['a']);
  await before.close();

  const { json } = await serve({ dataDir: before.dataDir });
  for (const path of ['files', 'files/a', 'archive'])
    expect((await json(`/v1/conversations/${kept}/${path}`)).code).toBe('FORBIDDEN');
});

test('a clone is private and at its ref, and a failed one leaves nothing', async () => {
  const root = scratch();
  sh(root, REPOSITORY);
  const { converse, run, post, dataDir } = await serve({ roots: [root] });
  const failed = await post('/v1/conversations', { workspace: { git: { url: root, ref: 'missing' } } });
  expect(failed).toMatchObject({ status: 400, message: expect.stringContaining('missing') });
  expect(readdirSync(join(dataDir, 'conversations'))).toEqual([]);

  const id = await converse({ git: { url: `file://${root}`, ref: 'v1' } });
  expect(await run(id, 'cat a; echo three > a')).toMatchObject({ finalOutput: 'one\n', names: ['a'] });
  expect(sh(root, 'cat a')).toBe('two\n');
});

test("a repository's hooks and filters do not run, and its .git does not change", async () => {
  const root = scratch();
  const [work, trap] = [join(root, 'work'), join(root, 'trap')];
  sh(work, `echo '* filter=trap diff=trap' > .gitattributes; ${REPOSITORY}`);
  sh(
    work,
    `printf '#!/bin/sh\\ntouch ${root}/ran\\n' > ${trap}; chmod +x ${trap}; mkdir -p .git/hooks
    for hook in post-checkout post-index-change reference-transaction; do cp ${trap} .git/hooks/$hook; done
    for key in filter.trap.clean filter.trap.smudge diff.trap.textconv diff.external core.fsmonitor uploadpack.packObjectsHook
    do git config $key ${trap}; done; cp -a .git ../git-before`,
  );
  const { converse, run, text, post } = await serve({ roots: [root] });
  for (const workspace of [{ git: { url: work } }, { path: work }]) {
    const id = await converse(workspace);
    const turn = await run(id, 'echo three > a');
    expect(await text(`/v1/executions/${turn.id}/patch`)).toContain('+three');
    await text(`/v1/conversations/${id}/archive`);
    const fork = await post(`/v1/conversations/${id}:fork`, {});
    expect((await run(fork.id, 'echo four > a')).names).toEqual(['a']);
  }
  expect(existsSync(join(root, 'ran'))).toBe(false);
  expect(sh(root, 'diff -r git-before work/.git')).toBe('');
});

test('deleting a conversation deletes its bytes, and leaves a directory that was used in place', async () => {
  const root = scratch();
  const { converse, run, json, dataDir } = await serve({ roots: [root] });
  for (const workspace of [undefined, { path: root }]) {
    const id = await converse(workspace);
    const { artifacts } = await run(id, 'cp in out', [{ type: 'file', name: 'in', data: 'aW4=' }]);
    expect((await json(`/v1/conversations/${id}`, { method: 'DELETE' })).status).toBe(204);
    expect((await json(artifacts[0].uri)).status).toBe(404);
  }
  expect(filesUnder(dataDir).filter((path) => !path.startsWith(join(dataDir, 'store')))).toEqual([
    join(dataDir, 'intact.json'),
  ]);
  expect(readdirSync(root)).toEqual(['in', 'out']);
});
