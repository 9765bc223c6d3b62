import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createClient } from '@harness-runtime/sdk';
import { openPostgresStore, openSqliteStore } from '@harness-runtime/store-sql';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { BLOB_FOLDERS } from '../../deployment/src/blobs/blob-store.ts';
import { openBlobs } from '../../deployment/src/blobs/open.ts';
import { findCollection } from '../../deployment/src/collections.ts';
import { sealSecrets } from '../../deployment/src/sealed-store.ts';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { expectSameReplies, SAMPLES, unpack } from './stored-samples.ts';
import { newUser } from './support.ts';

const [OLD, NEW] = ['old', 'new'].map((name) => `the-${name}-key-of-the-tests-of-rotation`);
const starting = withoutPostgres ? undefined : startPostgres();
afterAll(async () => (await starting)?.stop());

async function newDatabase(skip) {
  skip(withoutPostgres !== undefined, withoutPostgres);
  const postgres = await starting;
  return { postgres, url: await postgres.createDatabase() };
}

/** Opens every secret document and every blob, and closes the store. */
async function readAll(opening, encryptionKey, blobOptions) {
  const store = await opening;
  try {
    const sealed = await sealSecrets(store, encryptionKey);
    const [plain, ciphertexts] = [[], []];
    for await (const { tenant, ...place } of store.allDocuments.places()) {
      if (!findCollection(place.collection)?.secret) continue;
      plain.push([tenant, place, await sealed.getDocument(tenant, place)]);
      ciphertexts.push((await store.getDocument(tenant, place)).slice(3, 40));
    }
    const blobs =
      store.cluster && (await openBlobs({ store, dataDir: '', blobs: blobOptions, encryptionKey }));
    for (const folder of blobs ? BLOB_FOLDERS : [])
      for (const name of (await blobs.list(folder)).sort())
        plain.push([name, (await buffer(await blobs.get(name))).toString('base64')]);
    return { plain, ciphertexts };
  } finally {
    await store.close();
  }
}

const foundIn = (directory, texts) =>
  readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .flatMap(({ name }) => {
      const content = readFileSync(join(directory, name));
      return texts.filter((text) => content.includes(text)).map(() => name);
    });

test('one machine gets a new key file, keeps the old one, and serves after a kill', async () => {
  const stored = await unpack('0.1.0.tar.gz');
  const { user, dataDir, configArgs } = stored;
  const keyIn = (name) => readFileSync(join(dataDir, name), 'utf8').trim();
  const keyFiles = () => readdirSync(dataDir).filter((name) => name.startsWith('encryption.key'));
  const old = keyIn('encryption.key');
  const args = ['rotate-key', '--data-dir', dataDir];

  const killed = user.start(args);
  await killed.printed(/Changing the encryption key/);
  await killed.stop('SIGKILL');
  const server = await user.serve(['--data-dir', dataDir, ...configArgs]);
  await expectSameReplies(server.url, stored);
  expect(await user.harness(args)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Stop the server'),
  });
  await server.stop('SIGTERM');

  const { code, stdout, stderr } = await user.harness(args);
  expect(code, stderr).toBe(0);
  const [current, ...kept] = keyFiles().sort();
  expect(kept.map(keyIn)).toContain(old);
  expect(stdout).toContain(`need the old key, which is in ${join(dataDir, kept.at(-1))}`);
  expect(statSync(join(dataDir, current)).mode & 0o777).toBe(0o600);
  for (const name of keyFiles()) expect(stdout + stderr).not.toContain(keyIn(name));
  const withOld = await user.harness(['serve', '--port', '0', '--data-dir', dataDir], {
    env: { HARNESS_ENCRYPTION_KEY: old },
  });
  expect(withOld.stderr).toContain('encrypted with another key');
  await expectSameReplies((await user.serve(['--data-dir', dataDir, ...configArgs])).url, stored);
});

test.for(readdirSync(SAMPLES).filter((name) => /-(sqlite|postgres)\./.test(name)))(
  'all of %s opens under a new key from the environment, and the old ciphertext has left the database',
  async (name, { skip }) => {
    const database = name.includes('postgres') ? await newDatabase(skip) : undefined;
    const { user, dataDir, sample, configArgs } = await unpack(
      name,
      database && { blobs: { directory: 'blobs' } },
    );
    await database?.postgres.query(database.url, readFileSync(join(user.root, 'database.sql'), 'utf8'));
    const read = (key) =>
      readAll(
        database ? openPostgresStore(database) : openSqliteStore({ path: join(dataDir, 'harness.db') }),
        key,
        { directory: join(user.root, 'blobs') },
      );
    async function filesOfDatabase() {
      if (!database) return dataDir;
      await database.postgres.query(database.url, 'checkpoint');
      const [{ oid }] = await database.postgres.query(
        database.url,
        'select oid from pg_database where datname = current_database()',
      );
      return join(database.postgres.data, 'base', String(oid));
    }
    const rotate = (env) =>
      user.harness(['rotate-key', '--json', '--data-dir', dataDir, ...configArgs], {
        env: { ...sample.env, HARNESS_STORE: database?.url, HARNESS_NEW_ENCRYPTION_KEY: NEW, ...env },
      });
    const before = await read(sample.env.HARNESS_ENCRYPTION_KEY);
    expect(foundIn(await filesOfDatabase(), before.ciphertexts)).not.toEqual([]);

    expect((await rotate({ HARNESS_ENCRYPTION_KEY: OLD })).stderr).toContain('encrypted with another key');
    const { code, stdout, stderr } = await rotate();
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout)).toEqual({
      documents: { rewritten: before.ciphertexts.length, damaged: [] },
      blobs: { rewritten: before.plain.length - before.ciphertexts.length, damaged: [] },
      isErased: true,
      keyIn: 'HARNESS_NEW_ENCRYPTION_KEY',
      oldKeyIn: 'HARNESS_ENCRYPTION_KEY',
    });
    expect(foundIn(await filesOfDatabase(), before.ciphertexts)).toEqual([]);
    expect((await read(NEW)).plain).toEqual(before.plain);
  },
);

test('a write under the old key holds off the start of a rotation until it has committed', async ({
  skip,
}) => {
  const { postgres, url } = await newDatabase(skip);
  const store = await openPostgresStore({ url });
  onTestFinished(() => store.close());
  const sealed = await sealSecrets(store, OLD);
  const blocker = await postgres.connect(url);
  onTestFinished(() => blocker.end());
  // The write has passed its check when it comes to wait for this row.
  const place = { collection: 'endpoints', id: 'main' };
  await sealed.saveDocument('acme', place, 'first');
  await blocker.query(`begin; select from documents where collection = 'endpoints' for update`);
  const writing = sealed.saveDocument('acme', place, 'second');
  await expect
    .poll(() => postgres.query(url, 'select from pg_locks where not granted'), { timeout: 10_000 })
    .not.toEqual([]);
  const change = `select from documents where collection = 'encryption' for no key update nowait`;
  await expect(postgres.query(url, change)).rejects.toThrow('could not obtain lock');
  await blocker.query('commit');
  await writing;
});

test('a cluster serves through a rotation that is killed, and loses no write', async ({ skip }) => {
  const [{ url }, user] = await Promise.all([newDatabase(skip), newUser()]);
  const blobs = { directory: join(user.root, 'blobs') };
  const config = ['--config', await user.write('config.json', JSON.stringify({ blobs }))];
  const env = { HARNESS_STORE: url, HARNESS_ADMIN_KEY: 'admin', HARNESS_ENCRYPTION_KEY: OLD };
  const both = { env: { ...env, HARNESS_NEW_ENCRYPTION_KEY: NEW } };
  const serve = (name, options) =>
    user.serve(['--role', 'api', '--data-dir', join(user.root, name), ...config], options);
  const [early, node] = await Promise.all([serve('early', { env }), serve('node', both)]);
  const client = createClient({ baseUrl: node.url, apiKey: 'admin' });
  let rounds = 0;
  async function write(content = `file ${rounds}`) {
    await client.saveEnvironment(`e${rounds}`, { setup: ['true'], secrets: { TOKEN: `secret ${rounds}` } });
    await client.uploadFile(new File([content], 'file.txt'));
    rounds++;
  }
  const large = randomBytes(9 * 2 ** 20);
  await write(large);

  const args = ['rotate-key', ...config];
  expect((await user.harness(args, both)).stderr).toContain(`(process ${early.pid})`);
  await early.stop('SIGTERM');
  async function writeDuring(command) {
    await command.printed(/Changing the encryption key|new key already/);
    for (let round = 0; round < 2; round++) await write();
  }
  const killed = user.start(args, both);
  await Promise.all([
    writeDuring(killed),
    killed.printed(/Checked blobs/).then(() => killed.stop('SIGKILL')),
  ]);
  const second = user.start(args, both);
  await writeDuring(second);
  const { code, stderr } = await second.ended;
  expect(code, stderr).toBe(0);
  await write();

  const { plain, ciphertexts } = await readAll(openPostgresStore({ url }), NEW, blobs);
  expect(ciphertexts).toHaveLength(rounds);
  expect(plain.filter(([name]) => name.startsWith('uploads/'))).toHaveLength(2 * rounds);
  expect(plain.some(([, content]) => content === large.toString('base64'))).toBe(true);
});
