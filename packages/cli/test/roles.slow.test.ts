import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { createClient } from '@harness-runtime/sdk';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { freePort, startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { ALLOW, patiently } from './durability/service.ts';
import { newUser } from './support.ts';

const PASSWORD = 'quince-4711';
const KEYS = { HARNESS_ADMIN_KEY: 'admin', HARNESS_ENCRYPTION_KEY: 'e'.repeat(32) };
const UNUSED = `postgres://harness:${PASSWORD}@127.0.0.1:${await freePort()}/db`;
const BLOBS = 'blobs: { directory: shared/blobs }';

test.each([
  [['--role', 'api'], '', '--role api needs a store that nodes share'],
  [[], BLOBS, 'is for PostgreSQL'],
  [['--store', UNUSED], 'store: { survives: power-loss }', 'is for SQLite'],
  [['--store', UNUSED, '--role', 'worker'], '', 'Set blobs.s3 or blobs.directory'],
  [['--store', UNUSED, '--role', 'api'], BLOBS, 'Set HARNESS_ADMIN_KEY'],
  [['--store', UNUSED.replace('postgres', 'mysql')], '', 'must be sqlite, memory, or a URL'],
  [['--store', `postgres://harness:1/${PASSWORD}@127.0.0.1/db`], '', '/ as %2F'],
  [[], 'blobs: { s3: { bucket: b, accessKeyIdEnv: ID } }', 'line 1: blobs.s3 needs both'],
  [[], `${BLOBS}\nworkspaces: { roots: [shared] }`, 'blobs.directory overlaps workspaces.roots'],
])('serve refuses what it cannot honour, and repeats no password: %#', async (args, config, message) => {
  const user = await newUser();
  const file = await user.write('c.yaml', config);
  const { code, stderr } = await user.harness(['serve', '--port', '0', '--config', file, ...args]);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain(PASSWORD);
  expect(code).toBe(2);
});

test('a database that does not answer ends the start, with no password shown', async () => {
  const user = await newUser();
  const { code, stderr } = await user.harness(['serve', '--port', '0'], { env: { HARNESS_STORE: UNUSED } });
  expect(stderr).toMatch(/PostgreSQL/);
  expect(stderr).not.toContain(PASSWORD);
  expect(code).toBe(1);
});

describe.skipIf(withoutPostgres)(withoutPostgres ?? 'on PostgreSQL', () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.stop());

  async function newCluster(config = '') {
    const user = await newUser();
    const url = (await postgres.createDatabase()).replace('harness@', `harness:${PASSWORD}@`);
    const env = {
      ...KEYS,
      HARNESS_STORE: url,
      HARNESS_CONFIG: await user.write('c.yaml', `${BLOBS}\n${config}`),
    };
    const place = (role) => ['--data-dir', join(user.root, role)];
    async function start(role) {
      const node = await user.serve(['--role', role, ...place(role)], { env });
      return { ...node, client: createClient({ baseUrl: node.url, apiKey: 'admin' }) };
    }
    return { user, start, on: (role, ...args) => user.harness([...args, ...place(role)], { env }) };
  }

  test('a worker serves no API, hides the store from agents, and finishes its turn on SIGTERM', async () => {
    const { user, start, on } = await newCluster(
      'sandbox: { mode: required, readable: [shared] }\nproviders: { terminal: { enabled: true } }',
    );
    await user.write('shared/blobs/of-another-tenant', '');
    await user.write('shared/toolchain', '');
    const [api, worker] = await Promise.all([start('api'), start('worker')]);
    expect(await worker.client.getReadiness()).toEqual({ status: 'ready' });
    expect((await worker.client.getMetrics()).status).toBe(200);
    await expect(worker.client.listExecutions()).rejects.toThrow('Call an API node');
    expect((await fetch(worker.url)).status).toBe(404);

    const [second, backup, doctor] = await Promise.all([
      on('worker', 'serve', '--port', '0', '--role', 'worker'),
      on('worker', 'backup', join(user.root, 'copy')),
      on('worker', 'doctor', '--json'),
    ]);
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('in use by another server') });
    expect(backup).toMatchObject({ code: 2, stderr: expect.stringContaining('pg_dump') });
    expect(JSON.parse(doctor.stdout).checks).toEqual(
      expect.arrayContaining(
        ['server', 'store'].map((name) => expect.objectContaining({ name, status: 'ok' })),
      ),
    );

    const shared = join(user.root, 'shared');
    const { id } = await api.client.startExecution({
      conversationId: (await api.client.createConversation()).id,
      providerId: 'terminal',
      input: `env; ls -R ${shared}; echo seen-$((6 * 7)); until [ -e ${shared}/go ]; do sleep 0.05; done`,
      config: ALLOW,
    });
    const log = async () => JSON.stringify(await api.client.listEvents(id));
    await expect.poll(log, patiently).toContain('seen-42');
    const stopped = worker.stop('SIGTERM');
    await worker.printed(/Stopping once running turns have finished/);
    await user.write('shared/go', '');
    const { code, stdout, stderr } = await stopped;
    expect([code, (await api.client.getExecution(id)).state]).toEqual([0, 'succeeded']);
    expect(await log()).toContain('toolchain');
    expect(await log()).not.toContain('of-another-tenant');
    const note = await readFile(join(user.root, 'worker/store.url'), 'utf8');
    expect([await log(), stdout, stderr, backup.stderr, doctor.stdout, note].join()).not.toContain(PASSWORD);
    expect(stdout).not.toContain('Console');
  });

  test('a first node that makes its own keys says that the others need them', async () => {
    const user = await newUser();
    const node = await user.serve([], { env: { HARNESS_STORE: await postgres.createDatabase() } });
    expect((await node.stop('SIGTERM')).stdout).toContain('Further nodes need these same keys');
  });

  test('an API node answers a request in flight at SIGTERM, and fails its readiness check meanwhile', async () => {
    const api = await (await newCluster()).start('api');
    const headers = {
      authorization: 'Bearer admin',
      'content-type': 'application/json',
      expect: '100-continue',
    };
    const slow = request(`${api.url}/v1/conversations`, { method: 'POST', headers });
    await once(slow, 'continue');
    const stopped = api.stop('SIGTERM');
    await api.printed(/Stopping/);
    expect((await fetch(`${api.url}/readyz`)).status).toBe(503);
    expect((await api.client.listConversations()).conversations).toEqual([]);

    const [reply] = await once(slow.end('{"metadata": {"late": true}}'), 'response');
    expect(await json(reply)).toMatchObject({ metadata: { late: true } });
    expect([reply.statusCode, reply.headers.connection, (await stopped).code]).toEqual([201, 'close', 0]);
  });
});
