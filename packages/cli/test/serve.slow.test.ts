import { execFile } from 'node:child_process';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { script } from '@harness-runtime/scripted-model';
import { createClient } from '@harness-runtime/sdk';
import { expect, test } from 'vitest';
import { newUser } from './support.ts';

const statusWith = async (url, key) =>
  (await fetch(`${url}/v1/runtime`, { headers: key ? { authorization: `Bearer ${key}` } : {} })).status;

test('the reference server answers three curl calls with no key', async () => {
  const { url } = await (await newUser()).serve([], { entry: 'dev.ts' });
  const curl = async (path, ...args) =>
    (await promisify(execFile)('curl', ['-sS', '--fail', '--noproxy', '*', ...args, url + path])).stdout;
  const post = async (path, body) =>
    JSON.parse(await curl(path, '-H', 'content-type: application/json', '-d', JSON.stringify(body)));

  const conversation = await post('/v1/conversations', { metadata: { source: 'readme' } });
  const execution = await post('/v1/executions', {
    conversationId: conversation.id,
    providerId: 'mock',
    input: 'hello runtime',
    idempotencyKey: 'readme-1',
  });
  const stream = await curl(
    `/v1/executions/${execution.id}/events?after=0`,
    '-N',
    '-H',
    'accept: text/event-stream',
  );
  expect(stream).toMatch(/event: output.text.done\ndata: .*hello runtime/);
  expect(stream.match(/^event: .*/gm).at(-1)).toBe('event: run.completed');
});

test('the admin key is made once, kept private, required and never printed', async () => {
  const user = await newUser();
  const file = join(user.home, '.local/share/harness-runtime/admin.key');
  const first = await user.serve();
  const key = (await readFile(file, 'utf8')).trim();
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  expect([await statusWith(first.url), await statusWith(first.url, key)]).toEqual([401, 200]);
  const { code, stdout, stderr } = await first.stop('SIGINT');
  expect(code).toBe(0);
  expect(stdout).toContain(file);
  expect(stdout + stderr).not.toContain(key);

  expect(await statusWith((await user.serve()).url, key)).toBe(200);
  const { url } = await user.serve(['--store', 'memory'], { env: { HARNESS_ADMIN_KEY: 'chosen' } });
  expect([await statusWith(url, key), await statusWith(url, 'chosen')]).toEqual([401, 200]);
});

test('a port in use is explained', async () => {
  const user = await newUser();
  const { port } = new URL((await user.serve(['--no-auth'])).url);
  const { code, stderr } = await user.harness(['serve', '--port', port]);
  expect(stderr).toContain(`Port ${port} on 127.0.0.1 is already in use`);
  expect(code).toBe(1);
});

test('configured limits hold, and SIGTERM ends an open stream with its terminal event', async () => {
  const user = await newUser();
  const server = await user.serve([
    '--no-auth',
    '--config',
    await user.write('c.yaml', 'limits: { concurrency: 1 }\nserver: { drainMs: 1 }'),
  ]);
  const client = createClient({ baseUrl: server.url });
  const begin = async () =>
    client.startExecution({
      conversationId: (await client.createConversation()).id,
      providerId: 'mock',
      input: 'wait',
      config: { recovery: 'never', options: { script: [{ sleepMs: 600_000 }] } },
    });
  const [first, second] = [await begin(), await begin()];
  let last: unknown;
  for await (const event of client.streamEvents(first.id)) {
    last = event;
    if (event.type !== 'run.started') continue;
    expect((await client.getExecution(second.id)).state).toBe('queued');
    void server.stop('SIGTERM');
  }
  expect(last).toMatchObject({ type: 'run.failed', data: { error: { code: 'INTERRUPTED' } } });
  expect((await server.ended).code).toBe(0);
});

test('one config file serves both real harnesses, and one string switches between them', async () => {
  const user = await newUser();
  const { model } = await user.withHarnesses();
  const config = await user.write(
    'harness.yaml',
    `endpoints:
  a: { api: anthropic, baseUrl: "${model.url}", apiKeyEnv: KEY_A }
  o: { api: openai, baseUrl: "${model.url}/v1", apiKeyEnv: KEY_O }
providers:
  claude-code: { endpoint: a, model: claude-sonnet-4-6, env: { FLAVOUR: from-claude-code } }
  reviewer: { type: codex, endpoint: o, env: { FLAVOUR: from-reviewer } }
`,
  );
  const dataDir = join(user.root, 'data');
  const env = { KEY_A: 'key-a', KEY_O: 'key-o', HARNESS_ADMIN_KEY: 'admin' };
  const { url } = await user.serve(['--config', config, '--data-dir', dataDir], { env });
  const client = createClient({ baseUrl: url, apiKey: 'admin' });
  const command = 'echo "$FLAVOUR$HARNESS_ADMIN_KEY$KEY_A$KEY_O" > made.txt';

  for (const providerId of ['claude-code', 'reviewer']) {
    const asked = [];
    const execution = await client.run({
      providerId,
      input: script({ run: command }, { say: 'All done.' }),
      onApproval: ({ payload }) => asked.push(payload.input.command) > 0,
    });
    expect(execution).toMatchObject({ state: 'succeeded', finalOutput: 'All done.' });
    expect(asked).toEqual([command]);
    const made = join(dataDir, 'conversations', execution.conversationId, 'workspace/made.txt');
    expect(await readFile(made, 'utf8')).toBe(`from-${providerId}\n`);
  }
  const lastOf = (api) => model.requests.findLast((request) => request.api === api);
  expect(lastOf('anthropic')).toMatchObject({
    model: 'claude-sonnet-4-6',
    headers: { 'x-api-key': 'key-a' },
  });
  expect(lastOf('openai').headers.authorization).toBe('Bearer key-o');
});
