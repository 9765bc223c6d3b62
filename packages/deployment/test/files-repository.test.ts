import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createMemoryStore } from '@harness-runtime/core';
import { openSandbox } from '@harness-runtime/host';
import { expect, onTestFinished, test, vi } from 'vitest';
import { UNPACED } from '../../core/src/ports/pace.ts';
import { keyOf } from '../../core/src/requests/idempotency.ts';
import { scratch, serve, sh } from './files-support.ts';

const REPOSITORY =
  'git init -q -b main; mkdir sub; echo top > top; echo text > sub/file; git add .; git commit -qm First';
const SHOW_TOP = 'git rev-parse --show-toplevel 2>/dev/null || echo none; cat ../top 2>/dev/null || true';

/** Serves a repository over plain http, to those whose password is `token-` and more. */
async function serveRepository() {
  const directory = scratch();
  sh(directory, `${REPOSITORY}; git update-server-info`);
  const server = createServer(async ({ url, headers }, response) => {
    if (!atob(headers.authorization?.slice('Basic '.length) ?? '').includes(':token-'))
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    const file = await readFile(join(directory, url.split('?')[0])).catch(() => undefined);
    response.writeHead(file ? 200 : 404).end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (token) => `http://me:${token}@127.0.0.1:${server.address().port}/.git`;
}

test('an admin clones from loopback by http, past any proxy, and a tenant only from a listed host', async () => {
  const url = (await serveRepository())('token-1');
  const { files, host, post, url: own } = await serve();
  // The server under test is no proxy, so a clone that went through it would fail.
  vi.stubEnv('http_proxy', own);
  onTestFinished(() => void vi.unstubAllEnvs());
  await files.createWorkspace('conv_1', { git: { url } }, { tenant: 'default', admin: true });
  const { path } = await host.workspaceOf('conv_1');
  expect(sh(path, 'cat top; grep -c token- .git/config || true')).toBe('top\n0\n');

  const request = { workspace: { git: { url } } };
  expect((await post('/v1/conversations', request)).status).toBe(403);
  expect((await (await serve({ gitHosts: ['127.0.0.1'] })).post('/v1/conversations', request)).status).toBe(
    201,
  );
});

test('a clone that is retried with a new token gives the original, and so does a key of the first release', async () => {
  const [urlWith, store] = [await serveRepository(), createMemoryStore()];
  const { post } = await serve({ store, gitHosts: ['127.0.0.1'] });
  const requestOf = (idempotencyKey, token, ref?) => ({
    idempotencyKey,
    workspace: { git: { url: urlWith(token), ...(ref && { ref }) } },
  });
  const create = (...args) => post('/v1/conversations', requestOf(...args));
  const first = await create('key', 'token-1');
  expect(first.status).toBe(201);
  expect(await create('key', 'token-2')).toEqual(first);
  expect(await create('key', 'token-2', 'other')).toMatchObject({
    status: 409,
    code: 'IDEMPOTENCY_CONFLICT',
  });

  const old = { id: 'conv_old', metadata: {}, createdAt: new Date().toISOString() };
  await store.createConversation('default', old, await keyOf(requestOf('old', 'token-1'), UNPACED));
  expect(await create('old', 'token-1')).toMatchObject({ status: 201, id: old.id });
});

test("a directory in place gets its repository only while all of that lies in the caller's roots", async ({
  skip,
}) => {
  const { sandbox, reason } = await openSandbox();
  skip(!sandbox, `no sandbox: ${reason}`);
  const root = scratch();
  const app = join(root, 'default/app');
  sh(
    app,
    `${REPOSITORY}; git config commit.gpgsign true; git worktree add -q ../linked; git worktree add -qb other ../../rival/linked`,
  );
  const server = await serve({ sandbox, roots: [join(root, '{tenant}')] });
  const id = await server.converse({ path: join(app, 'sub') });
  expect((await server.run(id, `git commit -q --allow-empty -m Second; ${SHOW_TOP}`)).finalOutput).toBe(
    `${app}\ntop\n`,
  );
  const linked = await server.converse({ path: join(root, 'default/linked') });
  expect((await server.run(linked, 'git branch --show-current')).finalOutput).toBe('linked\n');

  const workspace = { path: join(root, 'rival/linked/sub') };
  const rival = await server.post('/v1/conversations', { workspace }, { 'x-tenant': 'rival' });
  expect([rival.status, await server.host.boundRepository(rival.id)]).toEqual([201, undefined]);

  await server.close();
  const narrower = await serve({ sandbox, dataDir: server.dataDir, roots: [join(app, 'sub')] });
  for (const each of [id, await narrower.converse({ path: join(app, 'sub') })])
    expect((await narrower.run(each, SHOW_TOP)).finalOutput).toBe('none\n');
});
