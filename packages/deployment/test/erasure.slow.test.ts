import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { openPostgresStore, openSqliteStore } from '@harness-runtime/store-sql';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { farProvider } from './erasure-server.ts';
import {
  ASKS,
  erase,
  filesWith,
  fill,
  markOf,
  newTenant,
  patiently,
  serve,
  startPeer,
  untilErased,
} from './erasure-support.ts';
import { filesUnder, scratch, shellProvider } from './files-support.ts';
import { startGitServer } from './git-server.ts';

const NEIGHBOUR = 'acme-2';
const NAMES_ACME = /acme(?!-2)/;
/** The audit record, and the sums that keep a budget spent. */
const KEPT = ['documents erased-spending', 'documents erasures'];

async function setUp() {
  const [peer, remote, copies] = [await startPeer(), await startGitServer(), new Set()];
  onTestFinished(remote.close);
  const options = { endpoints: peer.endpoints, providers: [shellProvider([]), farProvider(copies)] };
  return { peer, remote, copies, options };
}

const openSqlite = (dataDir) => openSqliteStore({ path: join(dataDir, 'harness.db') });

async function sqliteRows(dataDir) {
  const database = new DatabaseSync(join(dataDir, 'harness.db'), { readOnly: true, readBigInts: true });
  const tables = database.prepare(`select name from sqlite_schema where type = 'table'`).all();
  const rows = tables.map(({ name }) => [name, database.prepare(`select * from ${name}`).all()]);
  database.close();
  return rows;
}

/** The tables, and for documents the collections, in which a row matches. */
function placesOf(pattern, tables) {
  const places = tables.flatMap(([name, rows]) =>
    rows
      .filter((row) => pattern.test(Object.values(row).join()))
      .map(({ collection }) => (collection ? `${name} ${collection}` : name)),
  );
  return [...new Set(places)].sort();
}

/** A table that names tenants, and that `fill` leaves empty, fails here until it is filled and erased too. */
function expectEveryTableFilled(tables) {
  const ofTenants = tables.filter(([name]) => name !== 'deleted_logs' && !name.includes('.'));
  for (const [name, rows] of ofTenants)
    if (rows.length === 0) expect(name).toMatch(/^(unerased|large_tables)$/);
  const named = ofTenants.filter(([, [row]]) => row && 'tenant' in row);
  expect(named.filter((table) => placesOf(NAMES_ACME, [table]).length === 0)).toEqual([]);
}

/** Leaves a turn, an approval, a queue, a model call, a webhook, a setup, a clone and an upload under way. */
async function keepBusy(server, { client, secret, start, until, mark }, { peer, remote }) {
  await client.createWebhook({ url: `${peer.url}/hang`, events: ['action.required'] });
  const asking = await start({ ...ASKS, input: mark });
  await until(asking, 'action.required');
  await start({ providerId: 'mock', input: mark }, asking.conversationId);
  await start({ providerId: 'caller', input: `hang ${mark}`, config: { endpoint: 'peer' } });
  await client.saveEnvironment('slow', { setup: [`echo ${mark} | tee begun; sleep 600`] });
  const { id } = await client.createConversation({ environmentId: 'slow' });
  await until(await start({ providerId: 'mock' }, id), 'setup.output.delta');

  remote.intercept = ({ url }) => url.includes('hang');
  const git = { url: `${remote.url}/hang-${mark}.git` };
  const clone = server.send(secret, 'POST /v1/conversations', JSON.stringify({ workspace: { git } }));
  const head = `--b\r\ncontent-disposition: form-data; name="file"; filename="half.txt"\r\n\r\n${mark.repeat(99)}`;
  const body = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from(head)) });
  const upload = server.send(secret, 'POST /v1/files', body, {
    'content-type': 'multipart/form-data; boundary=b',
  });
  await vi.waitFor(() => {
    const seen = JSON.stringify([peer.seen, remote.requests]);
    for (const part of ['"/hang"', `hang ${mark}`, `hang-${mark}`]) expect(seen).toContain(part);
    expect(filesWith(mark, server.dataDir).join()).toContain('drafts');
  }, patiently);
  return [clone, upload];
}

const namesIn = (directory) =>
  ['conversations', 'uploads', 'setup-cache'].map((name) => readdirSync(join(directory, name)).sort());

test('on SQLite, no byte of a busy tenant is left, and a neighbour is whole', async () => {
  const { options, copies, ...peers } = await setUp();
  const dataDir = scratch();
  const store = await openSqlite(dataDir);
  const server = await serve({ ...options, dataDir, store });
  const neighbour = await fill(server, NEIGHBOUR, { ...peers, store });
  const [before, folders] = [await neighbour.read(), namesIn(dataDir)];
  const acme = await fill(server, 'acme', { ...peers, store });
  const requests = await keepBusy(server, acme, peers);
  expectEveryTableFilled(await sqliteRows(dataDir));

  const erasure = await erase(server, 'acme');
  expect((await Promise.all(requests)).map(({ status }) => status)).toEqual([401, 401]);
  expect(erasure.spent.tokens).toBeGreaterThan(100);
  expect(filesWith(acme.mark, dataDir)).toEqual([]);
  expect([namesIn(dataDir), [...copies]]).toEqual([folders, [neighbour.mark]]);
  expect(await neighbour.read()).toEqual(before);
  expect(JSON.stringify(peers.peer.seen)).not.toContain('run.cancelled');
  await server.close();
  expect([placesOf(NAMES_ACME, await sqliteRows(dataDir)), server.errors]).toEqual([KEPT, []]);
}, 90_000);

test('an erasure finishes although its server is killed at one step after another', async () => {
  const { options, ...peers } = await setUp();
  const dataDir = scratch();
  const store = await openSqlite(dataDir);
  const first = await serve({ ...options, dataDir, store });
  const acme = await fill(first, 'acme', { ...peers, store });
  await acme.until(await acme.start(ASKS), 'action.required');
  await first.close();

  for (const step of [
    'on acceptance',
    'between records and files',
    'among the tables',
    'before the end is recorded',
  ]) {
    const args = [join(import.meta.dirname, 'erasure-victim.ts'), JSON.stringify({ dataDir, step })];
    const victim = spawn(process.execPath, args, { stdio: 'inherit' });
    onTestFinished(() => void victim.kill('SIGKILL'));
    expect(await once(victim, 'exit'), step).toEqual([null, 'SIGKILL']);
  }

  const last = await serve({ ...options, dataDir, store: await openSqlite(dataDir) });
  await expect(last.as(acme.secret).listConversations()).rejects.toMatchObject({ status: 401 });
  const { id } = await vi.waitFor(
    async () => (await last.admin.listErasures()).erasures[0] ?? expect.fail(),
    patiently,
  );
  expect((await untilErased(last.admin, id)).spent.tokens).toBe(100);
  expect([filesWith(acme.mark, dataDir), namesIn(dataDir).flat()]).toEqual([[], []]);
  expect(placesOf(NAMES_ACME, await sqliteRows(dataDir))).toEqual(KEPT);
}, 90_000);

test('on PostgreSQL, every node and the blob store are cleared, whichever node is asked', async ({
  skip,
}) => {
  skip(Boolean(withoutPostgres), withoutPostgres);
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const [url, blobs] = [await postgres.createDatabase(), scratch()];
  const { options, copies, ...peers } = await setUp();
  const stores = [await openPostgresStore({ url }), await openPostgresStore({ url })];
  const join = (store, role) => serve({ ...options, store, role, blobs: { directory: blobs } });
  const [worker, api] = [await join(stores[0], 'all'), await join(stores[1], 'api')];
  async function rows() {
    const names = `select replace(schemaname || '.', 'public.', '') || tablename as name from pg_tables
      where schemaname in ('public', 'pgboss')`;
    const tables = [];
    for (const { name } of await postgres.query(url, names))
      tables.push([name, await postgres.query(url, `select * from ${name}`)]);
    return tables;
  }
  const neighbour = await fill(worker, NEIGHBOUR, { ...peers, store: stores[0] });
  const [before, saved] = [await neighbour.read(), filesUnder(blobs).sort()];
  const acme = await fill(api, 'acme', { ...peers, store: stores[1] });
  await acme.read();
  const requests = await keepBusy(worker, acme, peers);
  expectEveryTableFilled(await rows());
  for (const { dataDir } of [worker, api]) expect(filesWith(acme.mark, dataDir)).not.toEqual([]);

  await erase(api, 'acme');
  expect((await Promise.all(requests)).map(({ status }) => status)).toEqual([401, 401]);
  expect(filesWith(acme.mark, worker.dataDir, api.dataDir)).toEqual([]);
  expect([filesUnder(blobs).sort(), [...copies]]).toEqual([saved, [neighbour.mark]]);
  expect(await neighbour.read()).toEqual(before);
  await vi.waitFor(async () => expect(placesOf(NAMES_ACME, await rows())).toEqual(KEPT), patiently);
  const again = await newTenant(worker, 'acme');
  await again.run({ providerId: 'mock' });
  expect([(await again.client.listConversations()).conversations.length, worker.errors, api.errors]).toEqual([
    1,
    [],
    [],
  ]);

  // The rewrite of the tables is paced, and a deletion is what makes a node look whether one is due.
  await vi.waitFor(async () => {
    await postgres.query(url, 'update next_erasure set time = now()');
    await stores[0].eraseTenant('nobody', []);
    await postgres.query(url, 'checkpoint');
    expect(filesWith(markOf('acme'), `${postgres.data}/base`)).toEqual([]);
  }, patiently);
}, 120_000);
