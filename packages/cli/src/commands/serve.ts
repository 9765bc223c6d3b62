import { access, constants, mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { NoKeys } from '@harness-runtime/protocol/internal';
import { loopbackOnly } from '@harness-runtime/server';
import { isLoopbackHost } from '@harness-runtime/server/internal';
import { messageOf } from '@harness-runtime/util/internal';
import { describeBlobs } from '../config/blobs.ts';
import { loadSettings, type Settings } from '../config/settings.ts';
import { consolePages } from '../console-pages.ts';
import { ADDRESS_FILE, DATABASE_FILE, defaultDataDir } from '../defaults.ts';
import { UsageError } from '../exit.ts';
import { createLogger } from '../log.ts';
import { openStore } from '../open-store.ts';
import { checkFit, type Role } from '../roles.ts';
import {
  ADMIN_KEY,
  ENCRYPTION_KEY,
  findOrCreateSecret,
  findSecret,
  NEW_ENCRYPTION_KEY,
  requireSecret,
} from '../secrets.ts';
import { type Served, serveUntilStopped } from '../serving.ts';
import { parseStore, type StoreChoice } from '../store-choice.ts';
import { startTracing } from '../tracing.ts';
import { tuneV8 } from '../tune-v8.ts';
import { isolate, openDeployment } from '../wiring.ts';

const DAY_MS = 86_400_000;

export interface ServeOptions {
  host: string;
  port: number;
  dataDir?: string;
  config?: string;
  store: string;
  role: Role;
  auth: boolean;
  json?: boolean;
}

/** For a command that serves something of its own making. */
export interface Preset {
  settings: Settings;
  /** What harnesses inherit, in place of this process's environment. */
  env: NodeJS.ProcessEnv;
  notes: string[];
  onReady?(consoleUrl: string): void;
}

export async function serve(options: ServeOptions, preset?: Preset): Promise<void> {
  const { host, port, role, auth, json } = options;
  const store = parseStore(options.store);
  if (!auth && !isLoopbackHost(host)) {
    throw new UsageError(
      `--no-auth is refused on ${host}, where anyone who reaches it could run commands here. Drop --no-auth, or use the loopback address 127.0.0.1.`,
    );
  }
  tuneV8();
  const dataDir = resolve(options.dataDir ?? defaultDataDir());
  const settings =
    preset?.settings ?? (await loadSettings(options.config, dataDir, { survivesModules: true }));
  checkFit(role, store, settings);
  const { sandbox } = await isolate(settings);
  await prepareDataDir(dataDir);
  const secretOf = role === 'all' ? findOrCreateSecret : requireSecret;
  const key = auth ? await secretOf(ADMIN_KEY, dataDir) : undefined;
  const encryptionKey = await secretOf(ENCRYPTION_KEY, dataDir);
  const newKey = await findSecret(NEW_ENCRYPTION_KEY, dataDir);
  const { retentionDays, survives: _readByOpenStore, ...ofStore } = settings.store ?? {};
  const { logLevel, corsOrigins, drainMs, ...ofServer } = settings.server ?? {};
  ofStore satisfies NoKeys;
  ofServer satisfies NoKeys;
  const logger = createLogger(logLevel);
  for (const { provider, loadError: err } of settings.providers)
    if (err) logger.error({ providerId: provider.manifest.id, err }, 'a provider module did not load');
  const tracing = await startTracing();
  let linkPath: string | undefined;

  async function open(): Promise<Served> {
    const { createOperatorLink, ...served } = await openDeployment(
      settings,
      { dataDir, sandbox, usesLauncher: role !== 'api', ...(preset && { env: preset.env }) },
      {
        store: await openStore(store, { dataDir, settings, logger }),
        role: role === 'api' ? 'api' : 'all',
        blobs: settings.blobs,
        encryptionKey: encryptionKey.value,
        newEncryptionKey: newKey?.value,
        ...(key
          ? { adminKey: key.value }
          : { authenticate: loopbackOnly({ corsOrigins: corsOrigins ?? undefined }) }),
        retentionMs: retentionDays && Math.ceil(retentionDays * DAY_MS),
        logger,
      },
    );
    if (role === 'worker') return served;
    if (auth && isReadByPerson()) linkPath = (await createOperatorLink()).path;
    return { ...served, pages: consolePages() };
  }

  function onReady(url: string): void {
    if (role === 'worker') {
      if (json) console.log(JSON.stringify({ url, dataDir }));
      return;
    }
    const signInUrl = linkPath && url + linkPath;
    const consoleUrl = signInUrl ?? `${url}/`;
    const hint = signInUrl
      ? 'The link signs one browser in, within 15 minutes. `harness console` prints another.'
      : '`harness console` prints a link that signs a browser in.';
    if (json) console.log(JSON.stringify({ url, signInUrl, dataDir }));
    else console.log(`Console: ${consoleUrl}${auth ? `\n  ${hint}` : ''}`);
    preset?.onReady?.(consoleUrl);
  }

  await serveUntilStopped(open, {
    drainMs,
    addressFile: join(dataDir, ADDRESS_FILE),
    host,
    port,
    role,
    json,
    onReady,
    notes: preset?.notes ?? [
      key
        ? `Admin key: in ${key.source} (send it as "Authorization: Bearer <key>")`
        : 'Admin key: none, so any program on this machine, an agent included, can start and approve work',
      `Encryption key: in ${encryptionKey.source}`,
      ...(newKey
        ? [
            `New encryption key: in ${newKey.source}. Run \`harness rotate-key\` to finish changing to it, if you have not.`,
          ]
        : []),
      `Sandbox: ${sandbox ? `on, with the network ${settings.sandbox?.network ?? 'public'}` : 'OFF, so only the operator can run a harness'}`,
      `Providers: ${settings.providers.map(({ provider }) => provider.manifest.id).join(', ')}`,
      `Config: ${settings.file ?? 'none'}`,
      `Data: ${dataDir}`,
      `Store: ${describeStore(store, dataDir)}`,
      ...(store.kind === 'postgres' ? [`Blobs: ${describeBlobs(settings.blobs)}`, `Role: ${role}`] : []),
      ...(store.kind === 'postgres' && role === 'all'
        ? [`Further nodes need these same keys, in ${ADMIN_KEY.variable} and ${ENCRYPTION_KEY.variable}.`]
        : []),
    ],
  }).finally(() => tracing?.shutdown());
}

/** A file or a pipe may be a log. So is the terminal of a container's first process, and that of its child. */
function isReadByPerson(): boolean {
  return process.stdout.isTTY && process.pid !== 1 && process.ppid !== 1;
}

function describeStore(store: StoreChoice, dataDir: string): string {
  if (store.kind === 'postgres') return store.shown;
  return store.kind === 'sqlite'
    ? join(dataDir, DATABASE_FILE)
    : 'memory, so conversations end with this process';
}

async function prepareDataDir(path: string): Promise<void> {
  try {
    await mkdir(path, { recursive: true, mode: 0o700 });
    await access(path, constants.W_OK);
  } catch (cause) {
    throw new Error(
      `Cannot write to the data directory ${path} (${messageOf(cause)}). Choose another with --data-dir.`,
      { cause },
    );
  }
}
