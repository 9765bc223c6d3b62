import { openPostgresStore } from '@harness-runtime/store-sql';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { scratch } from './files-support.ts';
import { FLOOD, MB, PAST_THE_LIMIT, patiently, serveTenants } from './storage-support.ts';

test('nodes share one count, hold a tenant to it, and give the room back', async ({ skip }) => {
  skip(withoutPostgres !== undefined, withoutPostgres);
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const url = await postgres.createDatabase();
  const shared = { blobs: { directory: scratch() }, tenantDefaults: { limits: { storageMb: 4 } } };
  const node = async (role) =>
    (await serveTenants({ ...shared, role, store: await openPostgresStore({ url }) })).as('acme');
  const [api, worker] = [await node('api'), await node('all')];

  const { id: fileId } = await api.upload(MB / 2);
  const { id: conversationId } = await api.client.createConversation();
  const request = { conversationId, providerId: 'mock', input: [{ type: 'file', fileId }] };
  // A submit is refused until the API node has heard of the worker.
  await api.finish(await vi.waitFor(() => api.client.startExecution(request), patiently));
  // The input, the workspace and its snapshot are blobs of their own.
  await expect.poll(async () => (await api.use()).fileBytes, patiently).toBeGreaterThan(1.5 * MB);
  expect((await worker.use()).uploadBytes).toBeGreaterThan(MB / 2);

  const flood = await api.finish(await api.start(FLOOD, conversationId));
  expect(flood.error).toMatchObject({ code: 'LIMIT_EXCEEDED', details: { limit: 'storageMb' } });
  for (const each of [api, worker]) await expect(each.upload(1)).rejects.toMatchObject(PAST_THE_LIMIT);

  await api.client.deleteConversation(conversationId);
  await worker.client.deleteFile(fileId);
  await expect.poll(api.use, patiently).toMatchObject({ usedBytes: 0 });
  expect(await postgres.query(url, 'select from events union all select from deleted_logs')).toEqual([]);
});
