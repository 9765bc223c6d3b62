// Packs what the current code stores, on SQLite and on PostgreSQL, with what the server says of it, for
// packages/cli/test/stored-format.slow.test.ts to open in every later release.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { startScriptedModel } from '../packages/scripted-model/src/index.ts';
import { createClient } from '../packages/sdk/src/index.ts';
import { startPostgres } from '../packages/store-sql/test/postgres-server.ts';
import { CHECKOUT } from './release/libraries.ts';
import { addTenant, fill, record } from './stored-sample/contents.ts';
import { HARNESSES, runHarnesses, trimHarnessFiles } from './stored-sample/native.ts';
import { startReceiver } from './stored-sample/receiver.ts';

const [version] = process.argv.slice(2);
const archiveOf = (store: string): string => join(CHECKOUT, 'baseline/stored', `${version}-${store}.tar.gz`);
if (!version || ['sqlite', 'postgres'].map(archiveOf).some(existsSync)) {
  console.error(
    'Usage: node scripts/stored-sample.ts <version>, for a version that has no samples in baseline/stored.',
  );
  process.exit(2);
}

const MAIN = join(CHECKOUT, 'packages/cli/src/main.ts');
const CACHE_DIR = process.env.HARNESS_CACHE_DIR ?? join(homedir(), '.cache/harness-runtime');
const SECRETS = {
  HARNESS_ADMIN_KEY: 'the-admin-key-of-the-stored-sample',
  HARNESS_ENCRYPTION_KEY: 'the-encryption-key-of-the-stored-sample',
};

async function withServer<Result>(
  root: string,
  variables: Record<string, string>,
  work: (url: string) => Promise<Result>,
): Promise<Result> {
  const dataDir = variables.HARNESS_STORE ? 'node' : 'data';
  const args = [MAIN, 'serve', '--port', '0', '--json', '--data-dir', dataDir, '--config', 'config.json'];
  const env = { HOME: root, PATH: '/usr/bin:/bin', HARNESS_CACHE_DIR: CACHE_DIR, ...SECRETS, ...variables };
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

/** A harness notes the folder that it ran in, which is a throwaway one. Nothing else of this machine may be there. */
function assertPortable(root: string, packed: string[]): void {
  const patterns = packed.flatMap((name) => [name, `${name}/**/{*,.*}`, `${name}/**/.*/**/{*,.*}`]);
  for (const name of globSync(patterns, { cwd: root })) {
    const content = statSync(join(root, name)).isFile() ? readFileSync(join(root, name)) : Buffer.of();
    const local = [CHECKOUT, CACHE_DIR, `${homedir()}/`].find((text) => content.includes(text));
    if (local) throw new Error(`${name} holds ${local}, which means nothing on another machine.`);
  }
}

async function makeSample(store: string, databaseUrl?: string): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), 'stored-sample-'));
  const [model, receiver] = await Promise.all([startScriptedModel(), startReceiver()]);
  const provider = { endpoint: 'main', model: 'claude-sonnet-4-6' };
  const config = {
    endpoints: { main: { api: 'anthropic', baseUrl: model.url } },
    providers: Object.fromEntries(['agent', ...HARNESSES].map((id) => [id, provider])),
    webhooks: { allowPrivateTargets: true, retryDelaysMs: [1] },
  };
  const env: Record<string, string> = databaseUrl ? { HARNESS_STORE: databaseUrl } : {};
  try {
    writeFileSync(join(root, 'config.json'), JSON.stringify(config));
    const adminKey = SECRETS.HARNESS_ADMIN_KEY;
    // The harnesses always run on SQLite, where their files can be trimmed. Blobs are encrypted.
    const { apiKey, native } = await withServer(root, {}, async (baseUrl) => {
      const apiKey = await addTenant(baseUrl, adminKey);
      return { apiKey, native: await runHarnesses(createClient({ baseUrl, apiKey })) };
    });
    trimHarnessFiles(join(root, 'data'));
    assertPortable(root, ['data']);
    if (databaseUrl) {
      writeFileSync(join(root, 'config.json'), JSON.stringify({ ...config, blobs: { directory: 'blobs' } }));
      const args = [MAIN, 'migrate', '--data-dir', 'data', '--config', 'config.json'];
      execFileSync(process.execPath, args, { cwd: root, env: { HOME: root, ...SECRETS, ...env } });
    }
    const made = await withServer(root, env, (url) => fill(url, adminKey, apiKey, receiver.url));
    // A stop adds to the log of a waiting execution, so the replies come from the next server.
    const replies = await withServer(root, env, (url) => record(url, adminKey, made));
    const sample = { ...made, native, env: SECRETS, port: receiver.port, replies };
    writeFileSync(join(root, 'sample.json'), JSON.stringify(sample, null, 2));
    if (databaseUrl) {
      const dump = execFileSync('pg_dump', ['--inserts', '--no-owner', databaseUrl], { encoding: 'utf8' });
      // Without the commands of psql, any client can load it.
      writeFileSync(join(root, 'database.sql'), dump.replace(/^\\(un)?restrict .*$/gm, ''));
    }
    // A node's own data directory is only a cache.
    const packed = ['sample.json', ...(databaseUrl ? ['database.sql', 'blobs'] : ['data'])];
    assertPortable(root, packed);
    execFileSync('tar', ['--numeric-owner', '-czf', archiveOf(store), ...packed], { cwd: root });
    console.log(archiveOf(store));
  } finally {
    await Promise.all([model.close(), receiver.close()]);
    rmSync(root, { recursive: true, force: true });
  }
}

await makeSample('sqlite');
const postgres = await startPostgres();
try {
  await makeSample('postgres', await postgres.createDatabase());
} finally {
  await postgres.stop();
}
