import { execFileSync } from 'node:child_process';
import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { createClient } from '@harness-runtime/sdk';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '../../deployment/test/webhooks-support.ts';
import { skipWithoutSandbox } from '../../host/test/sandbox-support.ts';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { ALLOW, patiently } from './durability/service.ts';
import { newUser } from './support.ts';

// A tenant runs an agent here.
await skipWithoutSandbox();

const LISTS = ['keys', 'tenants', 'usage', 'audit'];
const TENANT_LISTS = ['conversations', 'executions', 'actions', 'profiles', 'webhooks'];

/** Every file with its bytes. Any reader of SQLite may leave its side files, which hold nothing once it has closed. */
async function contentOf(directory) {
  const entries = await readdir(directory, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile() && !/^harness\.db-(shm|wal)$/.test(entry.name))
    .map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(
    await Promise.all(paths.map(async (path) => [path, await readFile(path, 'hex')])),
  );
}

test('a deployment reads the same after a move to PostgreSQL, and its pending work ends', async ({
  skip,
}) => {
  skip(withoutPostgres !== undefined, withoutPostgres);
  const [postgres, model, receiver] = await Promise.all([
    startPostgres(),
    startScriptedModel(),
    startReceiver(),
  ]);
  onTestFinished(() => Promise.all([postgres.stop(), model.close()]));
  const user = await newUser();
  const [source, repository] = ['old', 'repos/shop'].map((name) => join(user.root, name));
  await user.write('repos/shop/README.md', 'A shop.\n');
  const git = 'git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm Opened';
  execFileSync('/bin/sh', ['-c', git], { cwd: repository, env: user.env });
  const config = {
    endpoints: { main: { api: 'anthropic', baseUrl: model.url } },
    providers: { agent: { endpoint: 'main', model: 'claude-sonnet-4-6' } },
    workspaces: { roots: ['repos'] },
    tenants: { grants: { acme: { roots: ['repos'] } } },
    webhooks: { allowPrivateTargets: true },
  };
  const before = await user.write('before.yaml', JSON.stringify(config));
  const after = await user.write(
    'after.yaml',
    JSON.stringify({ ...config, blobs: { directory: 'shared/blobs' } }),
  );

  const old = await user.serve(['--data-dir', source, '--config', before]);
  const [adminKey, encryptionKey] = await Promise.all(
    ['admin.key', 'encryption.key'].map(async (name) => (await readFile(join(source, name), 'utf8')).trim()),
  );
  const admin = createClient({ baseUrl: old.url, apiKey: adminKey });
  await admin.saveTenant('acme', { budget: { maxCostUsd: 50, period: 'month' } });
  const { secret: apiKey } = await admin.createKey({ tenant: 'acme', name: 'backend' });
  let client = createClient({ baseUrl: old.url, apiKey });
  const mcpServers = {
    tickets: { url: 'https://tickets.test/mcp', headers: { authorization: 'Bearer of-the-profile' } },
  };
  await client.saveProfile('helper', { providerId: 'agent', config: { mcpServers } });
  const webhook = await client.createWebhook({ url: receiver.url });
  const upload = await client.uploadFile(new Blob(['pears\n']), { name: 'order.txt' });
  const { id: conversationId } = await client.createConversation({ workspace: { git: { url: repository } } });
  const task = (run) => ({
    conversationId,
    providerId: 'agent',
    input: script({ run }, { say: '{{result}}' }),
  });
  const done = await client.run({ ...task('echo quince > made.txt'), config: ALLOW });
  const asking = await client.startExecution(task('cat made.txt; git log --format=%s'));
  for await (const { type } of client.streamEvents(asking.id)) if (type === 'action.required') break;
  const { input, ...last } = task('cat order.txt');
  const queued = await client.startExecution({
    ...last,
    input: [
      { type: 'text', text: input },
      { type: 'file', fileId: upload.id },
    ],
    config: ALLOW,
  });

  async function readAll(url) {
    const ofTenant = [
      ...TENANT_LISTS,
      ...['events', 'artifacts', 'patch', 'files/made.txt'].map((part) => `executions/${done.id}/${part}`),
      `conversations/${conversationId}/files/README.md`,
    ];
    const read = async (path, key) => {
      const reply = await fetch(`${url}/v1/${path}`, { headers: { authorization: `Bearer ${key}` } });
      expect([path, reply.status]).toEqual([path, 200]);
      return [
        path,
        await (reply.headers.get('content-type') === 'application/json' ? reply.json() : reply.text()),
      ];
    };
    const reads = [
      ...LISTS.map((path) => read(path, adminKey)),
      ...ofTenant.map((path) => read(path, apiKey)),
    ];
    return Object.fromEntries(await Promise.all(reads));
  }

  const env = { HARNESS_STORE: await postgres.createDatabase() };
  const migrate = (more = {}) =>
    user.harness(['migrate', '--data-dir', source, '--config', after], { env: { ...env, ...more } });
  expect(await migrate()).toMatchObject({ code: 1, stderr: expect.stringContaining('in use') });
  await old.stop('SIGTERM');
  // A stop adds to the log of a waiting execution, so what is compared is read from the next server.
  const again = await user.serve(['--data-dir', source, '--config', before]);
  const expected = await readAll(again.url);
  expect(expected[`executions/${done.id}/files/made.txt`]).toBe('quince\n');
  expect(expected.executions.executions.map(({ state }) => state)).toEqual([
    'queued',
    'awaiting_approval',
    'succeeded',
  ]);
  await again.stop('SIGTERM');
  const untouched = await contentOf(source);

  expect((await migrate({ HARNESS_ENCRYPTION_KEY: 'n'.repeat(32) })).stderr).toContain('must keep its key');
  const obstacle = await user.write('shared', '');
  expect(await migrate()).toMatchObject({ code: 1, stderr: expect.stringContaining('same command again') });
  await rm(obstacle);
  const moved = await migrate();
  expect(moved).toMatchObject({ code: 0, stdout: expect.stringContaining('conversations 1, uploads 1') });
  expect(moved.stdout).not.toContain(encryptionKey);
  const inPlace = await user.harness(['serve', '--port', '0', '--data-dir', source, '--config', after], {
    env,
  });
  expect(inPlace).toMatchObject({ code: 2, stderr: expect.stringContaining('holds a SQLite deployment') });
  expect(await contentOf(source)).toEqual(untouched);
  await rename(source, join(user.root, 'gone'));

  const node = await user.serve(['--data-dir', join(user.root, 'new'), '--config', after], {
    env: { ...env, HARNESS_ADMIN_KEY: adminKey, HARNESS_ENCRYPTION_KEY: encryptionKey },
  });
  expect(await readAll(node.url)).toEqual(expected);
  client = createClient({ baseUrl: node.url, apiKey });
  await client.respondToAction(asking.id, expected.actions.actions[0].id, { approved: true });
  await Array.fromAsync(client.streamEvents(queued.id));
  expect(await Promise.all([asking, queued].map(({ id }) => client.getExecution(id)))).toMatchObject([
    { state: 'succeeded', finalOutput: expect.stringMatching(/quince\s+Opened/) },
    { state: 'succeeded', finalOutput: expect.stringContaining('pears') },
  ]);
  const announced = () =>
    receiver.requests.map(
      ({ body, headers }) => new Webhook(webhook.secret).verify(body, headers).data.executionId,
    );
  await expect.poll(announced, patiently).toContain(queued.id);
});
