import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { createMemoryStore } from '@harness-runtime/core';
import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { createLocalHost } from '@harness-runtime/host';
import { expect, onTestFinished, test } from 'vitest';
import { COLLECTIONS } from '../src/collections.ts';
import { faultOfDocument } from '../src/declared-store.ts';
import { createDeployment } from '../src/index.ts';
import { sealSecrets } from '../src/sealed-store.ts';

const SAMPLES = join(import.meta.dirname, '../../../baseline/stored');
const KEY = 'an-encryption-key-that-only-tests-use';
const DECLARED = Object.values(COLLECTIONS);

function newDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'collections-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

async function setUp() {
  const [dataDir, raw] = [newDirectory(), createMemoryStore()];
  const host = createLocalHost({ dataDir });
  const { runtime, store } = await createDeployment({
    providers: [],
    host,
    dataDir,
    store: raw,
    encryptionKey: KEY,
  });
  onTestFinished(() => runtime.close());
  const { id: conversationId } = await runtime.createConversation({});
  const submission = {
    conversationId,
    providerId: 'mock',
    input: 'hello',
    requiredCapabilities: [],
    effectiveConfig: {},
    metadata: {},
  };
  await raw.createExecution('default', 'exec_1', submission);
  const appendWith = (document) =>
    store.append('default', 'exec_1', [{ type: 'run.cancelled', data: {} }], {
      documentsFor: () => [document],
    });
  return { raw, store, appendWith };
}

test.each([
  ['no such collection is declared', 'default', 'notes', {}],
  ['belong to a conversation, not to a tenant', 'default', 'resume-tokens', 'token'],
  ['belong to a deployment, not to a tenant', 'default', 'leases', { nodeId: 'a', renewals: 1 }],
  ['belong to a tenant, not to a deployment', SYSTEM_TENANT, 'webhook-pending/hook', {}],
  ['value.renewals does not fit its schema', SYSTEM_TENANT, 'leases', { nodeId: 'a', renewals: 'one' }],
])('no kind of write departs from the list: %s', async (fault, tenant, collection, value) => {
  const { raw, store, appendWith } = await setUp();
  const place = { collection, id: 'id' };

  await expect(store.saveDocument(tenant, place, value)).rejects.toThrow(fault);
  await expect(store.updateDocument(tenant, place, () => value)).rejects.toThrow(fault);
  await expect(appendWith({ ...place, tenant, value })).rejects.toThrow(fault);
  expect(await raw.getDocument(tenant, place)).toBeUndefined();
  expect(await raw.getExecution('default', 'exec_1')).toMatchObject({ state: 'queued' });
});

test('a secret cannot be saved with an append, which would leave it in the clear', async () => {
  const { appendWith } = await setUp();
  const document = { tenant: 'default', collection: 'webhooks', id: 'id', value: { secret: 'whsec' } };
  await expect(appendWith(document)).rejects.toThrow('it is secret');
});

test('a schema strips nothing from a write, and refuses no read', async () => {
  const { raw, store } = await setUp();
  const place = { collection: 'leases', id: 'id' };
  const later = { nodeId: 'a', renewals: 1, since: 'a later release' };
  await store.saveDocument(SYSTEM_TENANT, place, later);
  expect(await raw.getDocument(SYSTEM_TENANT, place)).toEqual(later);

  await raw.saveDocument(SYSTEM_TENANT, place, ['an older form']);
  expect(await store.getDocument(SYSTEM_TENANT, place)).toEqual(['an older form']);
  expect(await store.updateDocument(SYSTEM_TENANT, place, (same) => same)).toEqual(['an older form']);
});

test('each name is declared once, and a collection is encrypted exactly if it is secret', async () => {
  expect(new Set(DECLARED.map(({ name }) => name)).size).toBe(DECLARED.length);
  const raw = createMemoryStore();
  const sealed = await sealSecrets(raw, KEY);
  for (const { name, secret } of DECLARED) {
    const place = { collection: name, id: 'id' };
    await sealed.saveDocument('acme', place, 'plain');
    expect((await raw.getDocument('acme', place)) !== 'plain', name).toBe(secret);
    expect(await sealed.getDocument('acme', place)).toBe('plain');
  }
});

test.each(readdirSync(SAMPLES).filter((name) => name.endsWith('-sqlite.tar.gz')))(
  'every document of %s is as its collection declares, so it can be written again',
  async (name) => {
    const cwd = newDirectory();
    execFileSync('tar', ['--no-same-owner', '-xzf', join(SAMPLES, name), 'sample.json', 'data/harness.db'], {
      cwd,
    });
    const { env } = JSON.parse(readFileSync(join(cwd, 'sample.json'), 'utf8'));
    const database = new DatabaseSync(join(cwd, 'data/harness.db'));
    const rows = database.prepare('select * from documents').all();
    database.close();
    const raw = createMemoryStore();
    const sealed = await sealSecrets(raw, env.HARNESS_ENCRYPTION_KEY);

    for (const { collection, id, record, conversation_id, ...row } of rows) {
      const tenant = JSON.parse(`"${row.tenant}"`);
      await raw.saveDocument(tenant, { collection, id }, JSON.parse(record));
      const value = await sealed.getDocument(tenant, { collection, id });
      const document = { tenant, collection, id, conversationId: conversation_id ?? undefined, value };
      expect(faultOfDocument(document), collection).toBeUndefined();
    }
    expect(new Set(rows.map(({ collection }) => collection)).size).toBeGreaterThan(10);
  },
);
