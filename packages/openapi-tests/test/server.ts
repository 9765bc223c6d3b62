import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createDeployment } from '@harness-runtime/deployment';
import { createLocalHost } from '@harness-runtime/host';
import { mock } from '@harness-runtime/provider-mock';
import { createApp, listen } from '@harness-runtime/server';
import { openPostgresStore, openSqliteStore } from '@harness-runtime/store-sql';
import { createUhp } from '@harness-runtime/uhp';
import { onTestFinished } from 'vitest';
import { scratch } from './scratch.ts';

export const ADMIN_KEY = 'admin-key-of-the-tests';

/** Stands for every address that a request names. It keeps the webhooks that it gets, and lists one model. */
async function startReceiver() {
  const deliveries = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray().catch(() => [])).toString();
    if (request.headers['webhook-id'] && body) deliveries.push({ headers: request.headers, body });
    response.end('{"data":[{"id":"model"}]}');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, deliveries };
}

function makeRepository(directory) {
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, 'notes.txt'), 'Notes\n');
  const git = (...args) => execFileSync('git', args, { cwd: directory, env: { PATH: process.env.PATH } });
  git('init', '-q', '-b', 'main');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Begin');
  return directory;
}

/** The whole deployment with UHP and only the mock provider, on SQLite unless a PostgreSQL URL is given. */
export async function serve(postgresUrl?) {
  const directory = scratch();
  const dataDir = join(directory, 'data');
  const repository = makeRepository(join(directory, 'roots', 'project'));
  const receiver = await startReceiver();
  const errors = [];
  const quiet = () => {};
  const host = createLocalHost({ dataDir, env: { PATH: process.env.PATH } });
  const deployment = await createDeployment({
    providers: [mock()],
    host,
    dataDir,
    roots: [join(directory, 'roots')],
    store: await (postgresUrl
      ? openPostgresStore({ url: postgresUrl })
      : openSqliteStore({ path: join(dataDir, 'store', 'test.db') })),
    adminKey: ADMIN_KEY,
    encryptionKey: 'an-encryption-key-that-only-tests-use',
    allowUnsandboxed: true,
    webhooks: { allowPrivateTargets: true },
    logger: {
      debug: quiet,
      info: quiet,
      warn: quiet,
      error: ({ err }, message) => errors.push(`${message}: ${err?.stack} ${err?.cause ?? ''}`.slice(0, 700)),
    },
  });
  const { runtime, authenticate, handlers } = deployment;
  const uhp = createUhp(deployment);
  const listener = await listen(
    createApp(runtime, { authenticate, handlers: [...handlers, ...uhp.handlers], dialects: [uhp.dialect] }),
  );
  onTestFinished(() => runtime.close().then(listener.close).then(host.close));
  return { url: listener.url, repository, receiver, errors };
}
