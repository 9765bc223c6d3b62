// Packs a small data directory as the current code writes it, with what the server says of it, for
// packages/cli/test/stored-format.test.ts to open in every later release.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { script, startScriptedModel } from '../packages/scripted-model/src/index.ts';
import { createClient } from '../packages/sdk/src/index.ts';
import { CHECKOUT } from './release/libraries.ts';

const [version] = process.argv.slice(2);
const archive = join(CHECKOUT, 'baseline/stored', `${version}.tar.gz`);
if (!version || existsSync(archive)) {
  console.error(
    'Usage: node scripts/stored-sample.ts <version>, for a version that has no sample in baseline/stored.',
  );
  process.exit(2);
}

const root = mkdtempSync(join(tmpdir(), 'stored-sample-'));
const dataDir = join(root, 'data');
const model = await startScriptedModel();

async function withServer<Result>(work: (url: string) => Promise<Result>): Promise<Result> {
  const main = join(CHECKOUT, 'packages/cli/src/main.ts');
  const args = [main, 'serve', '--port', '0', '--json', '--data-dir', dataDir, '--config', 'config.json'];
  const env = { HOME: root, PATH: '/usr/bin:/bin' };
  const server = spawn(process.execPath, args, { cwd: root, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'close');
  try {
    const [line] = await Promise.race([once(server.stdout, 'data'), ended]);
    return await work(JSON.parse(String(line)).url);
  } finally {
    server.kill('SIGTERM');
    await ended;
  }
}

function adminKey(): string {
  return readFileSync(join(dataDir, 'admin.key'), 'utf8').trim();
}

async function fill(
  baseUrl: string,
): Promise<Record<'apiKey' | 'conversationId' | 'doneId' | 'waitingId' | 'fileId', string>> {
  const admin = createClient({ baseUrl, apiKey: adminKey() });
  await admin.saveTenant('acme', { budget: { maxCostUsd: 50, period: 'month' } });
  const { secret: apiKey } = await admin.createKey({ tenant: 'acme', name: 'backend' });
  const client = createClient({ baseUrl, apiKey });
  await client.saveProfile('careful', {
    providerId: 'agent',
    config: { instructions: 'Count every quince.' },
  });
  await client.run({ providerId: 'mock', input: 'Hello', metadata: { ticket: 'A-1' } });

  const { id: fileId } = await client.uploadFile(new Blob(['pears\n']), { name: 'order.txt' });
  const { id: conversationId } = await client.createConversation({ metadata: { topic: 'fruit' } });
  const task = (run: string): string => script({ run }, { say: '{{result}}' });
  const done = await client.run({
    conversationId,
    profileId: 'careful',
    input: [
      { type: 'text', text: task('echo quince > made.txt') },
      { type: 'file', fileId },
    ],
    onApproval: () => true,
  });
  const input = task('cat made.txt order.txt');
  const waiting = await client.startExecution({
    conversationId,
    profileId: 'careful',
    input,
    idempotencyKey: 'once',
  });
  for await (const { type } of client.streamEvents(waiting.id)) if (type === 'action.required') break;
  return { apiKey, conversationId, doneId: done.id, waitingId: waiting.id, fileId };
}

async function record(url: string, key: string, paths: string[]): Promise<object[]> {
  const replies = paths.map(async (path) => {
    const reply = await fetch(`${url}/v1/${path}`, { headers: { authorization: `Bearer ${key}` } });
    if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${await reply.text()}`);
    const isJson = reply.headers.get('content-type') === 'application/json';
    return { path, key, body: await (isJson ? reply.json() : reply.text()) };
  });
  return Promise.all(replies);
}

try {
  const config = {
    endpoints: { main: { api: 'anthropic', baseUrl: model.url } },
    providers: { agent: { endpoint: 'main', model: 'claude-sonnet-4-6' } },
  };
  writeFileSync(join(root, 'config.json'), JSON.stringify(config));
  const day = (offset: number): string =>
    new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
  const made = await withServer(fill);
  // A stop adds to the log of a waiting execution, so the replies come from the next server.
  const replies = await withServer(async (url) => [
    ...(await record(url, adminKey(), ['keys', 'tenants/acme', `usage?from=${day(-1)}&to=${day(2)}`])),
    ...(await record(url, made.apiKey, [
      ...['conversations', 'executions', 'actions', 'profiles/careful'],
      ...['events', 'artifacts', 'patch', 'files/made.txt'].map(
        (part) => `executions/${made.doneId}/${part}`,
      ),
      `executions/${made.waitingId}/events`,
      `conversations/${made.conversationId}/files/order.txt`,
    ])),
  ]);
  writeFileSync(join(root, 'sample.json'), JSON.stringify({ ...made, replies }, null, 2));

  for (const name of globSync(['sample.json', 'data/**/{*,.*}'], { cwd: root })) {
    const content = statSync(join(root, name)).isFile() ? readFileSync(join(root, name)) : Buffer.of();
    const path = [root, CHECKOUT].find((local) => content.includes(local));
    if (path) throw new Error(`${name} holds the path ${path}, which means nothing on another machine.`);
  }
  mkdirSync(dirname(archive), { recursive: true });
  execFileSync('tar', ['--numeric-owner', '-czf', archive, 'sample.json', 'data'], { cwd: root });
  console.log(archive);
} finally {
  await model.close();
  rmSync(root, { recursive: true, force: true });
}
