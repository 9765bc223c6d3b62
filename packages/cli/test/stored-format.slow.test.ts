import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { installRelease } from '@harness-runtime/host';
import { script } from '@harness-runtime/scripted-model';
import { createClient } from '@harness-runtime/sdk';
import { openPostgresStore, openSqliteStore } from '@harness-runtime/store-sql';
import { expect, onTestFinished, test } from 'vitest';
import { sealSecrets } from '../../deployment/src/sealed-store.ts';
import { skipWithoutSandbox } from '../../host/test/sandbox-support.ts';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { findHarness } from '../src/harnesses.ts';
import { expectSameReplies, expectWorkGoesOn, SAMPLES, unpack } from './stored-samples.ts';
import { CACHE_DIR } from './support.ts';

// A tenant runs an agent here.
await skipWithoutSandbox();

const BLOBS = { blobs: { directory: 'blobs' } };
const samplesOn = (store) => readdirSync(SAMPLES).filter((name) => name.endsWith(`-${store}.tar.gz`));

/** Stands in for the sample's webhooks and saved endpoint. Until `open`, it answers nothing. */
async function startReceiver() {
  const requests = [];
  const opened = Promise.withResolvers();
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, headers: request.headers, body: await text(request) });
    await opened.promise;
    response.setHeader('content-type', 'application/json').end('{"data":[{"id":"listed"}]}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  return { port: server.address().port, requests, open: opened.resolve };
}

/** The sample names the port that its receiver had, which anything may have now. A server would call it as it starts. */
async function moveToPort(port, { sample, dataDir }, databaseUrl) {
  const moved = (value) =>
    JSON.parse(JSON.stringify(value).replaceAll(`127.0.0.1:${sample.port}`, `127.0.0.1:${port}`));
  const opening = databaseUrl
    ? openPostgresStore({ url: databaseUrl })
    : openSqliteStore({ path: join(dataDir, 'harness.db') });
  const store = await sealSecrets(await opening, sample.env.HARNESS_ENCRYPTION_KEY);
  const { values: owners } = await store.listDocuments(SYSTEM_TENANT, 'webhook-owners', { limit: 100 });
  for (const { tenant, id } of owners)
    await store.updateDocument(tenant, { collection: 'webhooks', id }, moved);
  await store.updateDocument(SYSTEM_TENANT, { collection: 'endpoints', id: 'saved' }, moved);
  await store.close();
  sample.replies = moved(sample.replies);
}

async function expectDeliveries(client, { webhooks, waitingId }, { requests }) {
  const { id, secret } = webhooks.owed;
  const owed = async () => (await client.listWebhookDeliveries(id)).deliveries;
  await expect.poll(owed, { timeout: 60_000 }).toEqual([]);
  const { headers, body } = requests.find(({ path }) => path === '/owed');
  expect(JSON.parse(body)).toMatchObject({
    type: 'action.required',
    data: { executionId: waitingId, action: { kind: 'approval' } },
  });
  const signature = createHmac('sha256', Buffer.from(secret.replace('whsec_', ''), 'base64'))
    .update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`)
    .digest('base64');
  expect(headers['webhook-signature']).toBe(`v1,${signature}`);
}

async function expectUhpGoesOn(url, { sample: { apiKey, uhp }, model }) {
  const input = script({ run: 'cat graded.txt' }, { say: '{{result}}' });
  const reply = await fetch(`${url}/uhp/v1/responses`, {
    method: 'POST',
    headers: { authorization: `Bearer ${apiKey}` },
    body: JSON.stringify({ input, previous_response_id: uhp.responseId }),
  });
  const response = await reply.json();
  expect(response).toMatchObject({ status: 'completed', metadata: { session_id: uhp.sessionId } });
  expect(response.output.at(-1).content[0].text).toContain('damson');
  const sent = JSON.stringify(model.requests.at(-1).body);
  for (const kept of ['Grade every damson.', 'Grades fruit.', 'tee graded.txt']) expect(sent).toContain(kept);
}

async function expectHarnessesResume(client, { sample, model }) {
  for (const [providerId, conversationId] of Object.entries(sample.native)) {
    const input = script({ run: 'cat native.txt' }, { say: '{{result}}' });
    const execution = await client.run({ conversationId, providerId, input, onApproval: () => true });
    expect(execution.finalOutput, providerId).toContain('medlar');
    // A history that the runtime retells is text, so only the harness's own has the call as a call.
    const blocks = model.requests.at(-1).body.messages.flatMap(({ content }) => content);
    const calls = blocks.filter(({ type }) => type === 'tool_use').map(({ input }) => input.command);
    expect(calls, providerId).toEqual(['echo medlar > native.txt', 'cat native.txt']);
  }
}

async function serveAndExpectWhole(stored, dataDir, variables) {
  const { user, sample, configArgs } = stored;
  for (const id of Object.keys(sample.native))
    await installRelease(findHarness(id).release, { cacheDir: CACHE_DIR });
  const receiver = await startReceiver();
  await moveToPort(receiver.port, stored, variables.HARNESS_STORE);
  const env = { ...sample.env, ...variables, HARNESS_CACHE_DIR: CACHE_DIR };
  const { url, stop } = await user.serve(['--data-dir', dataDir, ...configArgs], { env });
  onTestFinished(() => stop('SIGTERM'));
  await expectSameReplies(url, stored);
  receiver.open();

  const client = createClient({ baseUrl: url, apiKey: sample.apiKey });
  await expectWorkGoesOn(url, stored);
  await expectDeliveries(client, sample, receiver);
  await expectUhpGoesOn(url, stored);
  await expectHarnessesResume(client, stored);

  const admin = createClient({ baseUrl: url, apiKey: sample.env.HARNESS_ADMIN_KEY });
  expect((await admin.listEndpointModels('saved')).models).toMatchObject([{ id: 'listed' }]);
  const asked = receiver.requests.findLast(({ path }) => path.startsWith('/v1/models'));
  expect(asked.headers.authorization).toBe(`Bearer ${sample.endpointKey}`);
}

async function newDatabase(skip) {
  skip(withoutPostgres !== undefined, withoutPostgres);
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  return { postgres, url: await postgres.createDatabase() };
}

test.for(samplesOn('sqlite'))('the data directory in %s opens whole', async (name) => {
  const stored = await unpack(name);
  await serveAndExpectWhole(stored, stored.dataDir, {});
});

test.for(samplesOn('postgres'))('the database and blobs in %s open whole', async (name, { skip }) => {
  const { postgres, url } = await newDatabase(skip);
  const stored = await unpack(name, BLOBS);
  await postgres.query(url, readFileSync(join(stored.user.root, 'database.sql'), 'utf8'));
  await serveAndExpectWhole(stored, stored.dataDir, { HARNESS_STORE: url });
});

test('the first data directory opens whole after a move to PostgreSQL', async ({ skip }) => {
  const database = await newDatabase(skip);
  const stored = await unpack('0.1.0.tar.gz', BLOBS);
  const { user, dataDir, configArgs } = stored;
  const secret = (file) => readFileSync(join(dataDir, file), 'utf8').trim();
  const env = {
    HARNESS_STORE: database.url,
    HARNESS_ADMIN_KEY: secret('admin.key'),
    HARNESS_ENCRYPTION_KEY: secret('encryption.key'),
  };
  const moved = await user.harness(['migrate', '--data-dir', dataDir, ...configArgs], { env });
  expect(moved.code, moved.stderr).toBe(0);
  const { url } = await user.serve(['--data-dir', join(user.root, 'node'), ...configArgs], { env });
  await expectSameReplies(url, stored);
  await expectWorkGoesOn(url, stored);
});
