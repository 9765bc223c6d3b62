import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { deflateSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { UNDO_SEARCH } from '../../store-sql/test/support.ts';
import { scratch, sh } from './files-support.ts';
import { FLOOD, MB, PAST_THE_LIMIT, patiently, serveTenants } from './storage-support.ts';

test('a tenant has a limit by default, the operator has none, and each sees what is its to see', async () => {
  const { as } = await serveTenants();
  const [acme, operator] = [as('acme'), as('default')];
  await acme.upload(100_000);
  await operator.client.createConversation();
  const { tenants } = await operator.client.getStorage();
  expect(tenants.map(({ tenant }) => tenant)).toEqual(['acme', 'default']);
  expect(tenants[0].limitBytes).toBeGreaterThan(1024 * MB);
  expect(tenants[0].limitBytes).toBeLessThanOrEqual(100 * 1024 * MB);
  expect(tenants[1]).not.toHaveProperty('limitBytes');
  expect(await acme.client.getStorage()).toEqual({ tenants: [tenants[0]] });
  await expect(acme.client.getStorage({ tenant: 'default' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
});

test('a flood of output stops at the limit; then only what adds is refused, until a deletion', async () => {
  const { as } = await serveTenants();
  const [acme, rival] = [as('acme'), as('rival')];
  await as('default').client.saveTenant('acme', { limits: { storageMb: 2 } });
  const waiting = await acme.start([{ approval: { title: 'May I?' } }]);
  const queued = await acme.start([{ text: 'Never said.' }], waiting.conversationId);
  for await (const { type } of acme.client.streamEvents(waiting.id)) if (type === 'action.required') break;
  const flood = await acme.finish(await acme.start(FLOOD));
  const error = { code: 'LIMIT_EXCEEDED', details: { limit: 'storageMb', value: 2 } };
  expect(flood).toMatchObject({ state: 'failed', error });
  expect((await acme.use()).recordBytes).toBeLessThan(6 * MB);

  const { conversationId } = flood;
  for (const add of [
    () => acme.client.createConversation(),
    () => acme.client.forkConversation(conversationId),
    () => acme.start([{ text: 'More.' }], conversationId),
    () => acme.upload(1),
    () => acme.client.createProfile({ providerId: 'mock' }),
    () => acme.client.saveEnvironment('dev', { setup: [] }),
  ])
    await expect(add()).rejects.toMatchObject(PAST_THE_LIMIT);
  expect((await rival.finish(await rival.start([{ text: 'Mine.' }]))).state).toBe('succeeded');

  await acme.client.cancelExecution(waiting.id);
  expect(await acme.finish(queued)).toMatchObject({ state: 'failed', error });
  await acme.client.deleteConversation(conversationId);
  expect((await acme.finish(await acme.start([{ text: 'Again.' }], waiting.conversationId))).state).toBe(
    'succeeded',
  );
  await acme.client.deleteConversation(waiting.conversationId);
  await expect.poll(acme.use, patiently).toMatchObject({ usedBytes: 0 });
});

test('with no limit, a log is bounded by its bytes, which escapes make six times its text', async () => {
  const operator = (await serveTenants({ limits: { maxOutputLength: 2 * MB } })).as('default');
  const { error, finalOutput } = await operator.finish(
    await operator.start([{ text: '\u0001'.repeat(1000), repeat: 1900 }]),
  );
  expect(error).toMatchObject({ code: 'LIMIT_EXCEEDED', details: { limit: 'maxOutputLength' } });
  expect(finalOutput).toBeDefined();
});

test('uploads, clones and forks that do not fit are refused and not kept, however many come at once', async () => {
  const root = scratch();
  sh(
    join(root, 'acme/repo'),
    'git init -q; head -c 1000000 /dev/urandom > big; git add .; git commit -qm one',
  );
  const options = { roots: [join(root, '{tenant}')], tenantDefaults: { limits: { storageMb: 3 } } };
  const acme = (await serveTenants(options)).as('acme');
  await expect(acme.upload(4 * MB)).rejects.toMatchObject(PAST_THE_LIMIT);
  const tries = await Promise.allSettled(Array.from({ length: 6 }, () => acme.upload(MB)));
  const kept = tries.flatMap(({ value }) => value ?? []);
  expect(kept.length).toBeLessThan(3);
  for (const { id } of kept) await acme.client.deleteFile(id);
  expect(await acme.use()).toMatchObject({ usedBytes: 0 });

  const workspace = { git: { url: join(root, 'acme/repo') } };
  const { id } = await acme.client.createConversation({ workspace });
  const { fileBytes } = await acme.use();
  expect(fileBytes).toBeGreaterThan(2_000_000);
  await expect(acme.client.createConversation({ workspace })).rejects.toMatchObject(PAST_THE_LIMIT);
  await expect(acme.client.forkConversation(id)).rejects.toMatchObject(PAST_THE_LIMIT);
  expect(await acme.use()).toMatchObject({ fileBytes });
  expect(acme.conversationsOnDisk()).toEqual([id]);
});

test('what was stored before anything was counted is counted as if it had been', async () => {
  const first = await serveTenants();
  const acme = first.as('acme');
  const { id: fileId } = await acme.upload(300_000);
  const { id: conversationId } = await acme.client.createConversation();
  const input = [{ type: 'file', fileId }];
  await acme.finish(await acme.client.startExecution({ conversationId, providerId: 'mock', input }));
  await acme.client.createProfile({ providerId: 'mock' });
  // The input, its place in the workspace, and its snapshot.
  await expect.poll(async () => (await acme.use()).fileBytes, patiently).toBeGreaterThan(900_000);
  const { recordBytes, uploadBytes } = await acme.use();
  await first.close();

  const dataDir = scratch();
  cpSync(first.dataDir, dataDir, { recursive: true });
  const old = new DatabaseSync(join(dataDir, 'harness.db'));
  old.exec(`${UNDO_SEARCH}; update schema_version set version = 1;
    drop table deleted_logs; drop table storage_totals; drop table storage_items`);
  old.close();
  const { use } = (await serveTenants({ dataDir })).as('acme');
  await expect.poll(async () => (await use()).fileBytes, patiently).toBeGreaterThan(900_000);
  expect(await use()).toMatchObject({ recordBytes, uploadBytes });
});

test('a clone that grows past the limit is stopped before it ends', async () => {
  // It sends 2 MB of a pack, and then nothing more.
  const packet = (text) => `${(text.length + 4).toString(16).padStart(4, '0')}${text}`;
  const refs = `${packet('# service=git-upload-pack\n')}0000${packet(`${'1'.repeat(40)} refs/heads/main\0\n`)}0000`;
  const [count, blobOf8Mb] = [Buffer.of(0, 0, 0, 2, 0, 0, 3, 232), Buffer.of(0xb0, 0x80, 0x80, 0x20)];
  const pack = [Buffer.from(`${packet('NAK\n')}PACK`), count, blobOf8Mb, deflateSync(randomBytes(8 * MB))];
  const server = createServer(({ method }, response) => {
    const kind = method === 'GET' ? 'advertisement' : 'result';
    response.setHeader('content-type', `application/x-git-upload-pack-${kind}`);
    if (method === 'GET') response.end(refs);
    else response.write(Buffer.concat(pack).subarray(0, 2 * MB));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());

  const operator = (await serveTenants({ tenantDefaults: { limits: { storageMb: 1 } } })).as('default');
  const workspace = { git: { url: `http://127.0.0.1:${server.address().port}/repo` } };
  await expect(operator.client.createConversation({ workspace })).rejects.toMatchObject(PAST_THE_LIMIT);
  expect(operator.conversationsOnDisk()).toEqual([]);
  expect((await operator.client.getStorage({ tenant: 'default' })).tenants).toMatchObject([{ usedBytes: 0 }]);
});
