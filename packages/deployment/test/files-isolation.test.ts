import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, serve, sh } from './files-support.ts';

const REPOSITORY = 'git init -q; echo first > a; git add .; git commit -qm first';

test("git in a fork never works on the source's files, and the fork needs no more than the snapshot", async () => {
  const root = scratch();
  const work = join(root, 'work');
  sh(work, `${REPOSITORY}; git config core.worktree "$PWD"; echo unsaved > a`);
  const { converse, run, post } = await serve({ roots: [root] });
  const id = await converse({ path: work });
  await run(id, 'true');
  await run((await post(`/v1/conversations/${id}:fork`, {})).id, 'git reset -q --hard');
  expect(readFileSync(join(work, 'a'), 'utf8')).toBe('unsaved\n');

  renameSync(work, join(root, 'moved'));
  expect((await run((await post(`/v1/conversations/${id}:fork`, {})).id, 'cat a')).finalOutput).toBe(
    'unsaved\n',
  );
});

test('git in a private workspace does not find a repository that holds the data directory', async () => {
  const project = scratch();
  sh(project, REPOSITORY);
  const { converse, run } = await serve({ dataDir: join(project, 'data') });
  expect((await run(await converse(), 'git log')).error.message).toContain('not a git repository');
});

test('a linked work tree under a root does not open a repository outside it', async () => {
  const [root, outside] = [scratch(), scratch()];
  sh(outside, `${REPOSITORY}; git worktree add -q ${root}/linked`);
  const { post } = await serve({ roots: [root] });
  expect((await post('/v1/conversations', { workspace: { git: { url: join(root, 'linked') } } })).code).toBe(
    'FORBIDDEN',
  );
});

test('an execution that runs again after a crash at its very end has all of its changes', async () => {
  const { converse, files, host } = await serve();
  const execution = { id: 'exec_1', conversationId: await converse(), input: 'go' };
  const { path } = await host.workspaceOf(execution.conversationId);
  const ends = [];
  for (const name of ['one', 'two']) {
    await (await files.beginExecution(execution)).baseline;
    sh(path, `touch ${name}`);
    ends.push((await files.endExecution(execution)).artifacts.map((artifact) => artifact.name));
  }
  expect(ends).toEqual([['one'], ['one', 'two']]);
});

test('one that runs again after its end still knows which files were there before, and which it left out', async () => {
  const { converse, files, host } = await serve();
  const execution = { id: 'exec_1', conversationId: await converse(), input: 'go' };
  const { path } = await host.workspaceOf(execution.conversationId);
  sh(path, 'echo old > .gitignore; touch old');
  await (await files.beginExecution(execution)).baseline;
  sh(path, 'mkdir git~1; touch git~1/refused');
  await files.endExecution(execution);
  await (await files.beginExecution(execution)).baseline;
  sh(path, 'rm .gitignore; touch new');
  expect(await files.endExecution(execution)).toMatchObject({
    artifacts: [{ name: 'new' }],
    notices: [{ code: 'FILES_OMITTED', message: expect.stringContaining('git~1/refused') }],
  });
});

test('an opening snapshot that a stop cut short is taken by the next server', async () => {
  const { converse, files, host, dataDir, close } = await serve();
  const execution = { id: 'exec_1', conversationId: await converse(), input: 'go' };
  const { path } = await host.workspaceOf(execution.conversationId);
  sh(path, 'touch old');
  await files.beginExecution(execution);
  await close();

  const restarted = (await serve({ dataDir })).files;
  await (await restarted.beginExecution(execution)).baseline;
  sh(path, 'touch new');
  expect((await restarted.endExecution(execution)).artifacts).toMatchObject([{ name: 'new' }]);
});

test('an opening snapshot that failed is an error, and not a turn that changed nothing', async () => {
  const { converse, files, host, dataDir, close } = await serve();
  const execution = { id: 'exec_1', conversationId: await converse(), input: 'go' };
  const directory = host.conversationDirectory(execution.conversationId);
  sh(directory, 'mkdir workspace; touch workspace/a snapshots');
  await expect((await files.beginExecution(execution)).baseline).rejects.toThrow(/snapshots/);
  sh(directory, 'rm snapshots; touch workspace/made');
  await expect(files.endExecution(execution)).rejects.toThrow(/snapshots/);

  await close();
  const restarted = await serve({ dataDir });
  await (await restarted.files.beginExecution(execution)).baseline;
  await expect(restarted.files.endExecution(execution)).rejects.toThrow(/snapshots/);
});

test('a quotation mark in the name of an upload arrives as it was', async () => {
  expect((await (await serve()).upload('a "b".txt', 'text')).name).toBe('a "b".txt');
});
