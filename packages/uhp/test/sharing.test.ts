import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { openSandbox } from '@harness-runtime/host';
import { mock } from '@harness-runtime/provider-mock';
import { expect, test } from 'vitest';
import { complete, refusalOf, runScript, sessionPathOf, shell } from './sessions-support.ts';
import { serve } from './support.ts';

test('a link shows the session with no key, after a restart too, and gives no other right', async ({
  skip,
}) => {
  const { sandbox, reason } = await openSandbox();
  skip(!sandbox, `a tenant's harness needs a sandbox: ${reason}`);
  const logged = [];
  const log = (fields) => logged.push(fields);
  const before = await serve({ providers: [mock(), shell], sandbox });
  const owner = await before.asTenant('owner');
  const path = sessionPathOf(await runScript(owner, 'echo done > report.txt'));
  const [share, again] = await Promise.all([0, 1].map(() => owner.ok('POST', `${path}/share`)));
  expect(share).toMatchObject({ object: 'session.share', enabled: true });
  expect([again, await owner.ok('GET', `${path}/share`)]).toEqual([share, share]);
  const expected = {
    session: await owner.ok('GET', path),
    turns: (await owner.ok('GET', `${path}/turns`)).turns,
    files: (await owner.ok('GET', `${path}/files`)).files,
  };
  await before.close();

  const logger = { debug: log, info: log, warn: log, error: log };
  const server = await serve({ dataDir: before.dataDir, logger });
  const visitor = server.connect();
  const view = await visitor.ok('GET', share.url);
  expect(view).toEqual(expected);
  expect(view.files).toMatchObject([{ filename: 'report.txt' }]);
  expect(JSON.stringify(view)).not.toMatch(/"env":|owner/);

  for (const method of ['POST', 'PUT', 'PATCH', 'DELETE'])
    expect((await visitor.send(method, share.url)).status).toBe(404);
  expect(refusalOf(await server.connect(share.id).json('GET', path))).toEqual([401, 'invalid_credential']);
  expect(JSON.stringify(logged)).toContain('/uhp/v1/shared');
  expect(JSON.stringify(logged)).not.toContain(share.id);
});

test('a link ends for good when it is revoked, or its session is deleted on either API', async () => {
  const server = await serve();
  const visitor = server.connect();
  const endings = [
    (path) => server.ok('DELETE', `${path}/share`),
    (path) => server.ok('POST', `${path}/share`, { enabled: false }),
    (path) => server.ok('DELETE', path),
    (_, { conversationId }) => server.native.deleteConversation(conversationId),
  ];
  for (const end of endings) {
    const execution = await complete(server);
    const path = sessionPathOf(execution);
    const { url } = await server.ok('POST', `${path}/share`, { enabled: true });
    await visitor.ok('GET', url);
    await end(path, execution);
    expect((await server.send('GET', `${path}/share`)).status).toBe(404);
    await server.send('POST', `${path}/share`);
    expect(refusalOf(await visitor.json('GET', url))).toEqual([404, 'session_not_found']);
  }
  const neverShared = sessionPathOf(await complete(server));
  expect(await server.ok('DELETE', `${neverShared}/share`)).toMatchObject({ enabled: false });
});

test('a share leaves no document once its conversation is deleted or has expired', async () => {
  const server = await serve();
  const [deleted, expired] = [await complete(server), await complete(server)];
  for (const execution of [deleted, expired]) await server.ok('POST', `${sessionPathOf(execution)}/share`);
  const countsIn = (store) =>
    Promise.all(
      [
        ['default', 'uhp-shares'],
        [SYSTEM_TENANT, 'uhp-share-owners'],
        [SYSTEM_TENANT, 'uhp-share-tenants'],
      ].map(async ([tenant, name]) => (await store.listDocuments(tenant, name, { limit: 10 })).values.length),
    );

  await server.native.deleteConversation(deleted.conversationId);
  expect(await countsIn(server.store)).toEqual([1, 1, 1]);

  await server.close();
  const { promise: hasExpired, resolve } = Promise.withResolvers<void>();
  const info = (_, message) => message === 'conversation expired' && resolve();
  const logger = { info, error() {} };
  const later = await serve({ dataDir: server.dataDir, retentionMs: 1, logger });
  await hasExpired;
  expect(await countsIn(later.store)).toEqual([0, 0, 0]);
});

test('a link lists no file of a deleted response', async () => {
  const server = await serve({ providers: [shell] });
  const first = await runScript(server, 'echo 1 > private.txt');
  await runScript(server, 'echo 2 > public.txt', first);
  const { url } = await server.ok('POST', `${sessionPathOf(first)}/share`);
  await server.ok('DELETE', `/v1/responses/${first.id.replace('exec', 'resp')}`);
  expect((await server.connect().ok('GET', url)).files).toMatchObject([{ filename: 'public.txt' }]);
});
