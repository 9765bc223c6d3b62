import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { openPostgresStore } from '@harness-runtime/store-sql';
import { unzipSync } from 'fflate';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { exportFiles } from '../src/internal.ts';
import { sealSecrets } from '../src/sealed-store.ts';
import { ENCRYPTION_KEY, filesUnder, scratch, serve, sh } from './files-support.ts';
import { openNode, sharedStore } from './moving-support.ts';

const postgres = withoutPostgres ? undefined : await startPostgres();
afterAll(() => postgres?.stop());
beforeEach(({ skip }) => skip(withoutPostgres !== undefined, withoutPostgres));

const inline = (name, text) => ({ type: 'file', name, data: btoa(text) });

async function cluster() {
  const url = await postgres.createDatabase();
  const [root, directory] = [scratch(), scratch()];
  const addNode = async (role) =>
    serve({ store: await openPostgresStore({ url }), role, roots: [root], blobs: { directory } });
  const worker = await addNode('all');
  return { root, directory, addNode, worker, api: await addNode('api') };
}

test('a node that runs nothing serves every file route, and another worker goes on', async () => {
  const { root, directory, addNode, worker, api } = await cluster();
  sh(root, 'git init -qb main; echo cloned > README; git add .; git commit -qm One');
  const id = await api.converse({ git: { url: root } });
  const upload = await worker.upload('up.txt', 'uploaded');
  const parts = [{ type: 'file', fileId: upload.id }, inline('in.txt', 'inline')];
  const first = await api.run(
    id,
    'cat README up.txt in.txt > all; echo note > ~/note; ln -s all link',
    parts,
  );
  expect(first).toMatchObject({ state: 'succeeded', names: ['all'] });

  const ranged = await api.send(first.artifacts[0].uri, { headers: { range: 'bytes=7-14' } });
  expect([ranged.status, await ranged.text()]).toEqual([206, 'uploaded']);
  expect(await api.text(`/v1/executions/${first.id}/patch`)).toContain('+uploadedinline');
  const names = ['README', 'all', 'in.txt', 'link', 'up.txt'];
  expect((await api.json(`/v1/conversations/${id}/files`)).files.map(({ path }) => path)).toEqual(names);
  const zip = await (await api.send(`/v1/conversations/${id}/archive`)).bytes();
  expect(Object.keys(unzipSync(zip))).toEqual(names);
  expect(existsSync(`${api.host.conversationDirectory(id)}/home`)).toBe(false);
  expect((await api.send(`/v1/files/${upload.id}`, { method: 'DELETE' })).status).toBe(204);
  expect(await api.start(id, 'true', [parts[0]])).toMatchObject({ status: 404 });

  await worker.close();
  const next = await addNode('all');
  const second = await api.run(id, 'cat ~/note > all; git log --format=%s >> all', [first.input[2]]);
  expect(second).toMatchObject({ state: 'succeeded', names: ['all'] });
  expect(await api.text(`/v1/conversations/${id}/files/all`)).toBe('note\nOne\n');
  const fork = await api.post(`/v1/conversations/${id}:fork`, { executionId: first.id });
  expect(await next.text(`/v1/conversations/${fork.id}/files/all`)).toBe('cloned\nuploadedinline');

  for (const each of [id, fork.id])
    expect((await api.send(`/v1/conversations/${each}`, { method: 'DELETE' })).status).toBe(204);
  await vi.waitUntil(() => ![id, fork.id].map(next.host.conversationDirectory).some(existsSync), 30_000);
  expect(filesUnder(api.dataDir)).toEqual([]);
  expect(filesUnder(directory)).toEqual([expect.stringContaining('markers')]);
});

test('reading and submitting do not disturb a turn, and other nodes show the last save', async () => {
  const { worker, api } = await cluster();
  const id = await api.converse();
  await api.run(id, 'echo saved > file');
  const running = await api.start(id, 'echo live > file; mkfifo gate; echo ready; cat gate');
  await api.firstOutput(running.id);
  const queued = [
    await api.start(id, 'cat a > b', [inline('a', 'A')]),
    await worker.start(id, 'cat b c > d', [inline('c', 'C')]),
  ];
  const path = `/v1/conversations/${id}/files/file`;
  expect([await api.text(path), await worker.text(path)]).toEqual(['saved\n', 'live\n']);
  sh(join(worker.host.conversationDirectory(id), 'workspace'), 'echo > gate');
  expect(await api.text((await api.finish(queued[1].id)).artifacts[0].uri)).toBe('AC');
  expect(await api.text(path)).toBe('live\n');
});

test('a directory in place is used where it is, and must be there', async () => {
  const { root, api } = await cluster();
  const path = join(root, 'app');
  sh(path, 'echo here > file');
  const id = await api.converse({ path });
  expect(await api.text((await api.run(id, 'cp file copy')).artifacts[0].uri)).toBe('here\n');
  expect(existsSync(join(path, 'copy'))).toBe(true);
  renameSync(path, `${path}.away`);
  expect((await api.run(id, 'true')).error.message).toContain(`${path} is not a directory`);
});

test('an export brings a single machine along, changes nothing of it and can be repeated', async () => {
  const single = await serve();
  const upload = await single.upload('up.txt', 'uploaded');
  const id = await single.converse();
  const first = await single.run(id, 'echo made > made; echo note > ~/note', [inline('in.txt', 'inline')]);
  await single.close();
  const describeSource = () => sh(single.dataDir, "find . -printf '%p %m %s %T@ %C@\\n' | sort");
  const before = describeSource();
  const target = { store: sharedStore(), blobs: { directory: scratch() }, encryptionKey: ENCRYPTION_KEY };
  const exportAll = async () =>
    expect(await exportFiles({ ...target, dataDir: single.dataDir })).toEqual({
      conversations: 1,
      uploads: 1,
    });
  await sealSecrets(target.store, ENCRYPTION_KEY);
  await expect(
    exportFiles({ ...target, dataDir: single.dataDir, encryptionKey: 'x'.repeat(32) }),
  ).rejects.toThrow('another key');
  await exportAll();
  await exportAll();
  expect(describeSource()).toBe(before);

  const { files, dataDir } = await openNode(target);
  await files.moving.checkOut(id, async () => {});
  expect((await files.endExecution(first)).artifacts).toMatchObject([{ name: 'made' }]);
  const execution = { id: 'exec_next', conversationId: id };
  const input = await files.acceptInput('default', execution, [
    { type: 'file', fileId: upload.id },
    first.input[1],
  ]);
  await (await files.beginExecution({ ...execution, input })).baseline;
  const script = `cd conversations/${id}; cat workspace/* home/shell/note`;
  expect(sh(dataDir, script)).toBe('inlinemade\nuploadednote\n');

  await files.moving.save(id, { lease: 'held', isLast: true });
  await exportAll();
  const other = await openNode(target);
  await other.files.moving.checkOut(id, async () => {});
  expect(sh(other.dataDir, script)).toBe('inlinemade\nuploadednote\n');
});
