import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { createClient } from '@harness-runtime/sdk';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { newUser } from './support.ts';

/** Written by scripts/stored-sample.ts. A failure here is mended with a migration, never with a new sample. */
const SAMPLES = join(import.meta.dirname, '../../../baseline/stored');

async function unpack(name, settings = {}) {
  const [user, model] = await Promise.all([newUser(), startScriptedModel()]);
  onTestFinished(() => model.close());
  execFileSync('tar', ['--no-same-owner', '-xzf', join(SAMPLES, name)], { cwd: user.root });
  const config = {
    endpoints: { main: { api: 'anthropic', baseUrl: model.url } },
    providers: { agent: { endpoint: 'main', model: 'claude-sonnet-4-6' } },
    ...settings,
  };
  return {
    user,
    model,
    sample: JSON.parse(readFileSync(join(user.root, 'sample.json'), 'utf8')),
    dataDir: join(user.root, 'data'),
    configArgs: ['--config', await user.write('config.json', JSON.stringify(config))],
  };
}

async function expectWhole(url, { sample, model }) {
  for (const { path, key, body } of sample.replies) {
    const reply = await fetch(`${url}/v1/${path}`, { headers: { authorization: `Bearer ${key}` } });
    const read = await (typeof body === 'string' ? reply.text() : reply.json());
    // A later release may add fields.
    expect({ status: reply.status, body: read }, path).toMatchObject({ status: 200, body });
  }

  const { apiKey, conversationId, waitingId, fileId } = sample;
  const client = createClient({ baseUrl: url, apiKey });
  const waiting = await client.getExecution(waitingId);
  const request = { conversationId, profileId: 'careful', input: waiting.input, idempotencyKey: 'once' };
  expect((await client.startExecution(request)).id).toBe(waitingId);

  await client.respondToAction(waitingId, waiting.pendingActions[0].id, { approved: true });
  await Array.fromAsync(client.streamEvents(waitingId));
  expect(await client.getExecution(waitingId)).toMatchObject({
    state: 'succeeded',
    finalOutput: expect.stringMatching(/quince\s+pears/),
  });
  expect(JSON.stringify(model.requests[0].body), 'the earlier turn').toContain('echo quince');

  const text = script({ run: 'cat order.txt' }, { say: '{{result}}' });
  const input = [
    { type: 'text', text },
    { type: 'file', fileId },
  ];
  expect(await client.run({ profileId: 'careful', input, onApproval: () => true })).toMatchObject({
    finalOutput: expect.stringContaining('pears'),
  });
}

describe.for(readdirSync(SAMPLES))('the data directory in %s', (name) => {
  test('reads as it did, and its work goes on', async () => {
    const stored = await unpack(name);
    const { url } = await stored.user.serve(['--data-dir', stored.dataDir, ...stored.configArgs]);
    await expectWhole(url, stored);
  });

  test('does so after a move to PostgreSQL', async ({ skip }) => {
    skip(withoutPostgres !== undefined, withoutPostgres);
    const postgres = await startPostgres();
    onTestFinished(() => postgres.stop());
    const stored = await unpack(name, { blobs: { directory: 'blobs' } });
    const { user, dataDir, configArgs } = stored;
    const secret = (file) => readFileSync(join(dataDir, file), 'utf8').trim();
    const env = {
      HARNESS_STORE: await postgres.createDatabase(),
      HARNESS_ADMIN_KEY: secret('admin.key'),
      HARNESS_ENCRYPTION_KEY: secret('encryption.key'),
    };
    const moved = await user.harness(['migrate', '--data-dir', dataDir, ...configArgs], { env });
    expect(moved.code, moved.stderr).toBe(0);
    const { url } = await user.serve(['--data-dir', join(user.root, 'node'), ...configArgs], { env });
    await expectWhole(url, stored);
  });
});
