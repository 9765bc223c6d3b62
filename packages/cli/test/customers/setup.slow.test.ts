import { spawnSync } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { openSandbox } from '@harness-runtime/host';
import { script } from '@harness-runtime/scripted-model';
import { expect, test } from 'vitest';
import { ALLOW, startService } from '../durability/service.ts';
import { newUser } from '../support.ts';

const { sandbox, reason } = await openSandbox();

test('without bubblewrap, auto warns, required refuses, and doctor and the manifests say so', async () => {
  const user = await newUser();
  await rm(join(user.env.PATH, 'bwrap'), { force: true });
  const service = await startService({}, { user });
  await service.server.printed(/WARNING: agents run with NO SANDBOX/);
  expect((await service.client.getProvider('codex')).capabilities['extension.sandbox']).toBeUndefined();

  const doctor = await user.harness(['doctor', '--json']);
  expect([doctor.code, JSON.parse(doctor.stdout).checks[0]]).toMatchObject([
    1,
    { name: 'sandbox', status: 'failed' },
  ]);
  const config = await user.write('required.yaml', 'sandbox: { mode: required }');
  expect(await user.harness(['serve', '--port', '0', '--config', config])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('sandbox.mode is required, but there is no sandbox'),
  });
});

test('doctor tries the sandbox, each harness and each endpoint', async ({ skip }) => {
  skip(!sandbox, `There is no sandbox: ${reason}`);
  const user = await newUser();
  const { anthropic } = await user.withHarnesses();
  const { code, stdout } = await user.harness(['doctor'], { env: anthropic });
  expect(stdout).toMatch(/sandbox +ok +bubblewrap/);
  expect(stdout).toMatch(
    /limit memory +ok +4096 MB, by .*\nlimit processes +ok +512, by .*\nlimit disk +ok +10240 MB/,
  );
  expect(stdout).toMatch(/provider claude-code +ok .*\nprovider codex +off +Set OPENAI_API_KEY/);
  expect(stdout).toMatch(/endpoint \S+ +ok +lists/);
  expect(code).toBe(0);
});

test('a saved endpoint serves a harness with no network, and its key is never on disk', async ({ skip }) => {
  skip(!sandbox, `There is no sandbox: ${reason}`);
  const user = await newUser();
  const { model } = await user.withHarnesses();
  const service = await startService({ sandbox: { mode: 'required', network: 'none' } }, { user });
  const task = { providerId: 'claude-code', input: script({ say: 'Hello.' }), config: ALLOW };
  await expect(service.submit(task)).rejects.toMatchObject({ code: 'PROVIDER_UNAVAILABLE' });

  await service.client.saveEndpoint('main', {
    api: 'anthropic',
    baseUrl: model.url,
    apiKey: 'saved-model-key',
  });
  await service.crashAndRestart();
  const execution = await service.complete({ ...task, requiredCapabilities: ['extension.sandbox'] });
  expect([execution.finalOutput, model.requests[0].apiKey]).toEqual(['Hello.', 'saved-model-key']);
  const mcpServers = { web: { url: `${model.url}/mcp` } };
  await expect(service.submit({ ...task, config: { mcpServers } })).rejects.toMatchObject({ status: 422 });
  await service.server.stop('SIGINT');
  expect(spawnSync('grep', ['-rlF', 'saved-model-key', service.dataDir]).status).toBe(1);

  await rm(join(service.dataDir, 'encryption.key'));
  expect((await service.launch().ended).stderr).toContain('encrypted with another key');
});
